# One program tests every optional header whose library is installed.
weft_add_test(weft_interop_tests UNOPTIMISED json.cpp npy.cpp)
set_target_properties(weft_interop_tests PROPERTIES UNITY_BUILD ON)
target_link_libraries(weft_interop_tests PRIVATE nlohmann_json::nlohmann_json)

function(weft_test_interop source library)
    if(TARGET ${library})
        target_sources(weft_interop_tests PRIVATE ${source})
        target_link_libraries(weft_interop_tests PRIVATE ${library})
    else()
        message(STATUS "weft: tests/interop/${source} is left out, as ${library} was not found")
    endif()
endfunction()

find_package(dlpack CONFIG QUIET)
find_package(mdspan CONFIG QUIET)
find_package(TBB CONFIG QUIET)

weft_test_interop(dlpack.cpp dlpack::dlpack)
weft_test_interop(mdspan.cpp std::mdspan)
weft_test_interop(openmp.cpp OpenMP::OpenMP_CXX)
weft_test_interop(tbb.cpp TBB::tbb)

# conda-forge's oneTBB needs a newer libstdc++ than the compiler may have. It finds its own when the program starts.
if(TARGET TBB::tbb AND LINUX)
    target_link_options(weft_interop_tests PRIVATE LINKER:--allow-shlib-undefined)
endif()
