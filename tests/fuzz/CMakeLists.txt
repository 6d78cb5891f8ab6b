option(WEFT_BUILD_FUZZER "Build weft_fuzz, which needs clang's libFuzzer" OFF)
if(NOT WEFT_BUILD_FUZZER)
    return()
endif()

# Files that call the same kernels are built as one.
set(moving ../support/view_chain.cpp ../support/drive_views.cpp ../support/drive_assembly.cpp ../support/drive_gathers.cpp
           ../support/drive_scatters.cpp)
set(pooling ../support/drive_windows.cpp ../support/drive_planning.cpp ../support/drive_resizing.cpp fuzz.cpp)
set(reducing ../support/drive_reductions.cpp ../support/drive_scans.cpp)
set(modelling ../support/drive_statistics.cpp ../support/drive_ordering.cpp ../support/drive_vision.cpp)
foreach(group moving pooling reducing modelling)
    set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()

weft_add_program(weft_fuzz HEADER_ONLY ${moving} ${pooling} ${reducing} ${modelling} ../support/drive_expressions.cpp
                 ../support/drive_pipelines.cpp)
target_link_libraries(weft_fuzz PRIVATE weft_test_support nlohmann_json::nlohmann_json)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(weft_fuzz PRIVATE ${sanitizers})
target_link_options(weft_fuzz PRIVATE ${sanitizers})
set_target_properties(weft_fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
