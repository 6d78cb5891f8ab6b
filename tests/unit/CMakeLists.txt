# A kernel is compiled once in every translation unit that calls it, so files that call the same kernels are built as one.
set(support ${CMAKE_CURRENT_SOURCE_DIR}/../support)
set(moving_drivers ${support}/view_chain.cpp ${support}/drive_views.cpp ${support}/drive_assembly.cpp
                   ${support}/drive_gathers.cpp ${support}/drive_scatters.cpp)
set(pooling_drivers ${support}/drive_windows.cpp ${support}/drive_planning.cpp ${support}/drive_resizing.cpp)
set(reducing_drivers ${support}/drive_reductions.cpp ${support}/drive_scans.cpp)
set(modelling_drivers ${support}/drive_statistics.cpp ${support}/drive_ordering.cpp ${support}/drive_vision.cpp)

set(moving ${moving_drivers} checks.cpp views.cpp assembly.cpp gathers.cpp scatters.cpp depth.cpp spellings.cpp memory.cpp overlap.cpp
           short_axes.cpp widths.cpp)
set(pooling ${pooling_drivers} windows.cpp resizing.cpp planning.cpp refusals.cpp threads.cpp long_windows.cpp
            exceptions.cpp)
set(reducing ${reducing_drivers} reductions.cpp scans.cpp long_lines.cpp)
set(modelling ${modelling_drivers} statistics.cpp ordering.cpp vision.cpp)
set(computing core.cpp assignment.cpp maths.cpp portable.cpp xtensor.cpp)
set(piping ${support}/drive_pipelines.cpp pipelines.cpp plans.cpp scheduling.cpp lifetimes.cpp writes.cpp
           own_operations.cpp)
set(looping ${support}/drive_expressions.cpp masks.cpp conversions.cpp)
foreach(group moving pooling reducing modelling computing piping looping)
    set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()

# An expression's loops are compiled in the file that uses them, so the tests of those loops are never THIN.
weft_add_program(weft_loop_tests OBJECT ${looping})
weft_add_test(weft_tests THIN ${moving} ${pooling} ${reducing} ${modelling} ${computing} ${piping} operator_new.cpp)
target_link_libraries(weft_tests PRIVATE weft_loop_tests)

weft_test_narrower_sets(weft_tests)

weft_add_test(weft_column_major_reshape UNOPTIMISED column_major_reshape.cpp)

# For ThreadSanitizer, whose runtime does not let a program replace operator new.
weft_add_program(weft_thread_tests EXCLUDE_FROM_ALL ${moving_drivers} ${pooling_drivers} ${reducing_drivers}
                 ${modelling_drivers} ${support}/drive_expressions.cpp ${support}/drive_pipelines.cpp checks.cpp threads.cpp)
target_link_libraries(weft_thread_tests PRIVATE weft_doctest_main)

find_package(Threads REQUIRED)
foreach(program weft_tests weft_loop_tests weft_thread_tests)
    target_link_libraries(${program} PRIVATE weft_test_support doctest::doctest Threads::Threads)
    target_compile_definitions(${program} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
    set_target_properties(${program} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endforeach()
