# Header-only, these are built as one file, to compile the kernels once.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weft_add_test(weft_strategy_tests THIN ${sources})
target_link_libraries(weft_strategy_tests PRIVATE weft_test_support)
set_target_properties(weft_strategy_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
weft_test_narrower_sets(weft_strategy_tests)
