weft_add_program(weft_no_exceptions no_exceptions.cpp)
target_compile_options(weft_no_exceptions PRIVATE -fno-exceptions -fno-rtti)
add_test(NAME weft_no_exceptions_own_handler COMMAND weft_no_exceptions)
add_test(NAME weft_no_exceptions_default_handler COMMAND weft_no_exceptions default)
set_tests_properties(weft_no_exceptions_default_handler PROPERTIES PASS_REGULAR_EXPRESSION "weft::take: index 2 is outside.*aborted")

option(WEFT_BUILD_MATRIX_TESTS "Test xtensor's functions on views in both include orders and both default layouts" OFF)

# doctest's main program has no xtensor in it, so it can serve either layout.
function(weft_add_xtensor_variant name)
    weft_add_test(weft_xtensor_${name} xtensor_functions.cpp)
    target_compile_options(weft_xtensor_${name} PRIVATE -O0)
    target_compile_definitions(weft_xtensor_${name} PRIVATE ${ARGN})
endfunction()

weft_add_xtensor_variant(weft_last)
if(WEFT_BUILD_MATRIX_TESTS)
    weft_add_xtensor_variant(weft_first WEFT_FIRST)
    weft_add_xtensor_variant(weft_last_by_columns WEFT_BY_COLUMNS)
    weft_add_xtensor_variant(weft_first_by_columns WEFT_FIRST WEFT_BY_COLUMNS)
endif()

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    return()
endif()

weft_add_test(weft_instruction_sets instruction_sets.cpp)

function(weft_add_side name march)
    add_library(weft_side_${name} OBJECT instruction_sets_side.cpp)
    target_link_libraries(weft_side_${name} PRIVATE weft::weft)
    target_compile_options(weft_side_${name} PRIVATE -march=${march})
    target_compile_definitions(weft_side_${name} PRIVATE WEFT_SIDE=run_${name})
    target_link_libraries(weft_instruction_sets PRIVATE weft_side_${name})
endfunction()

# The baseline comes first, so that the linker keeps its copies of the code that is not weft's, such as std::vector's.
weft_add_side(baseline x86-64)
weft_add_side(avx2 x86-64-v3)
