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

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)

# These need g++'s options, or a 128-bit integer for their references.
if(MSVC)
    list(FILTER suites EXCLUDE REGEX "/(builds|fuzz|misuse|slow|strategies|support|unit)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
