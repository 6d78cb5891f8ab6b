# How weft's own tests, tutorials and benchmarks are built. None of this reaches a project that uses weft.

set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 20)
endif()

# weft_add_program(NAME sources...): an executable that uses weft, with the project's warnings on.
function(weft_add_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE weft::weft)
    target_compile_options(${name} PRIVATE
        "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wall;-Wextra;-Wconversion;-Wshadow;-Wpedantic>")
endfunction()
