# How weft's own tests, tutorials and benchmarks are built. None of this reaches a project that uses weft.

set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 20)
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set(weft_is_x86 TRUE)
endif()

# weft_add_program(NAME [HEADER_ONLY] sources...): an executable that uses weft, with the project's warnings on. Unless
# it is HEADER_ONLY, it takes the compiled kernels if they are built, and is then built as for any processor.
function(weft_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg HEADER_ONLY "" "")
    add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
    if(WEFT_COMPILED AND NOT arg_HEADER_ONLY)
        target_link_libraries(${name} PRIVATE weft::compiled)
        target_compile_options(${name} PRIVATE $<$<BOOL:${weft_is_x86}>:-march=x86-64>)
    else()
        target_link_libraries(${name} PRIVATE weft::weft)
    endif()
    target_compile_options(${name} PRIVATE
        "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wall;-Wextra;-Wconversion;-Wshadow;-Wpedantic>")
endfunction()
