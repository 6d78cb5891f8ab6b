weft_add_program(weft_no_exceptions no_exceptions.cpp)
target_compile_options(weft_no_exceptions PRIVATE -fno-exceptions -fno-rtti)
add_test(NAME weft_no_exceptions_own_handler COMMAND weft_no_exceptions)
add_test(NAME weft_no_exceptions_default_handler COMMAND weft_no_exceptions default)
set_tests_properties(weft_no_exceptions_default_handler PROPERTIES PASS_REGULAR_EXPRESSION "weft::take: index 2 is outside.*aborted")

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
