option(WEFT_BUILD_SLOW_TESTS "Build the tests on tensors past 2^32 elements, which need 9 GiB of memory" OFF)
if(WEFT_BUILD_SLOW_TESTS)
    weft_add_test(weft_slow_tests past_32_bits.cpp)
endif()
