# References, layouts and trials. They call none of weft's operations, so they compile without xtensor.
add_library(weft_test_support OBJECT EXCLUDE_FROM_ALL
    arguments.cpp placed.cpp tensor.cpp trial_arguments.cpp trial_checks.cpp
    reference_assembly.cpp reference_indexing.cpp reference_reductions.cpp reference_resizing.cpp
    reference_scans.cpp reference_statistics.cpp reference_views.cpp reference_vision.cpp reference_windows.cpp)
find_package(Threads REQUIRED)
target_link_libraries(weft_test_support PUBLIC weft::weft Threads::Threads)
target_compile_options(weft_test_support PRIVATE ${weft_warnings})
set_target_properties(weft_test_support PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
