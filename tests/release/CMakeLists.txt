# Programs and files made for a release keep working. These tests guard what its manual showed, and one changes only
# together with an upgrade step in CHANGELOG.md. Stored data files are never edited; a later release adds its own.
#
# The sources are built as one file without optimisation, since only names and results matter. They keep to float where
# they can, as each further element type compiles the kernels again.
weft_add_test(weft_release_tests UNOPTIMISED
    arguments.cpp interop.cpp maths.cpp models.cpp names.cpp options.cpp pipelines.cpp reductions.cpp resizing.cpp
    scans.cpp views.cpp)
set_target_properties(weft_release_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(weft_release_tests PRIVATE nlohmann_json::nlohmann_json)

# The folder of the JSON files that releases wrote.
target_compile_definitions(weft_release_tests PRIVATE WEFT_RELEASE_DATA="${CMAKE_CURRENT_SOURCE_DIR}")

macro(weft_guard_interop name package library)
    find_package(${package} QUIET)
    if(TARGET ${library})
        target_compile_definitions(weft_release_tests PRIVATE WEFT_HAS_${name})
        target_link_libraries(weft_release_tests PRIVATE ${library})
    else()
        message(STATUS "weft: tests/release leaves out ${package}, which was not found")
    endif()
endmacro()
weft_guard_interop(DLPACK dlpack dlpack::dlpack)
weft_guard_interop(MDSPAN mdspan std::mdspan)
weft_guard_interop(OPENMP OpenMP OpenMP::OpenMP_CXX)
weft_guard_interop(TBB TBB TBB::tbb)

# tests/interop gives the reason for this.
if(TARGET TBB::tbb AND LINUX)
    target_link_options(weft_release_tests PRIVATE LINKER:--allow-shlib-undefined)
endif()
