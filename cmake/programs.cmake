# How weft's own tests, tutorials and benchmarks are built. None of this reaches a project that uses weft.

set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 20)
endif()

if(MSVC)
    add_compile_options(/bigobj /utf-8)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
    set(weft_warnings -Wall -Wextra -Wconversion -Wshadow -Wpedantic)
    set(weft_unoptimised -O0)
    set(weft_thin -Og)
endif()
if(WEFT_COMPILED)
    target_compile_options(weft_compiled PRIVATE ${weft_warnings})
endif()

# On Linux, OpenMP is linked by its flag and not by its path: a conda environment has an OpenMP library too, and CMake
# would warn that one hides the other. Apple's clang has no such flag, and must be given libomp.
find_package(OpenMP QUIET COMPONENTS CXX)
if(TARGET OpenMP::OpenMP_CXX AND LINUX AND OpenMP_CXX_FLAGS)
    set_target_properties(OpenMP::OpenMP_CXX PROPERTIES INTERFACE_LINK_LIBRARIES "${OpenMP_CXX_FLAGS}")
endif()

# weft_add_program(NAME [OBJECT] [HEADER_ONLY] [UNOPTIMISED | THIN] sources...): an executable that uses weft, or with
# OBJECT a part of one, with the project's warnings on. Unless it is HEADER_ONLY, it takes the compiled kernels if they
# are built, and is then built as for any processor. The last two words save about half of its compile time:
#   UNOPTIMISED  for a program that is about names and interfaces, not loops;
#   THIN         for one whose loops are in the kernels, and so needs little optimisation if those are compiled.
function(weft_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "OBJECT;HEADER_ONLY;UNOPTIMISED;THIN" "" "")
    if(arg_OBJECT)
        add_library(${name} OBJECT ${arg_UNPARSED_ARGUMENTS})
    else()
        add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
    endif()
    target_compile_options(${name} PRIVATE ${weft_warnings} $<$<BOOL:${arg_UNOPTIMISED}>:${weft_unoptimised}>)
    if(WEFT_COMPILED AND NOT arg_HEADER_ONLY)
        target_link_libraries(${name} PRIVATE weft::compiled)
        target_compile_options(${name} PRIVATE $<$<BOOL:${weft_is_x86}>:-march=x86-64> $<$<BOOL:${arg_THIN}>:${weft_thin}>)
    else()
        target_link_libraries(${name} PRIVATE weft::weft)
    endif()
endfunction()
