option(WEFT_BUILD_MATRIX_TESTS "Also compile each header alone, mix -march flags, and try every include order and default layout" OFF)

include_directories(${CMAKE_CURRENT_SOURCE_DIR})

file(CONFIGURE OUTPUT doctest_main.cpp CONTENT "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n#include \"support/stale_memory.hpp\"\n")
add_library(weft_doctest_main OBJECT ${CMAKE_CURRENT_BINARY_DIR}/doctest_main.cpp)
target_link_libraries(weft_doctest_main PUBLIC doctest::doctest PRIVATE weft::weft)
target_compile_options(weft_doctest_main PRIVATE ${weft_unoptimised})

# weft_add_test(NAME arguments...): a weft_add_program of doctest cases, which CTest runs.
function(weft_add_test name)
    weft_add_program(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE weft_doctest_main)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

# A test runs the widest compiled kernels that the processor has. These run the narrower ones, or are skipped.
function(weft_test_narrower_sets name)
    if(NOT WEFT_COMPILED OR NOT weft_is_x86)
        return()
    endif()
    add_test(NAME ${name}_sse2 COMMAND ${name})
    set_tests_properties(${name}_sse2 PROPERTIES ENVIRONMENT WEFT_ISA=sse2)
    set_tests_properties(${name} ${name}_sse2 PROPERTIES COST 20)  # the longest start first
    if(LINUX)
        add_test(NAME ${name}_avx2 COMMAND sh -c "grep -qw avx512bw /proc/cpuinfo || exit 77; \"$0\"" $<TARGET_FILE:${name}>)
        set_tests_properties(${name}_avx2 PROPERTIES ENVIRONMENT WEFT_ISA=avx2 SKIP_RETURN_CODE 77 COST 20)
    endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)

# These need g++'s options, or a 128-bit integer for their references.
if(MSVC)
    list(FILTER suites EXCLUDE REGEX "/(builds|fuzz|misuse|slow|strategies|support|unit)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
