# These call the families' fronts, so they need the kernels' source. They are built as one file, to compile that once.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weft_add_test(weft_strategy_tests HEADER_ONLY ${sources})
target_link_libraries(weft_strategy_tests PRIVATE weft_test_support)
set_target_properties(weft_strategy_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
