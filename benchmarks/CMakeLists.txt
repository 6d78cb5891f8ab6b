# run.py builds these sources itself, with the flags being measured (see README.md).
# The targets here hold them to the project's warnings, and give editors and clang-tidy their compile commands.
find_package(OpenMP REQUIRED COMPONENTS CXX)
weft_add_program(weft_benchmark_extras HEADER_ONLY
    extras/against_xtensor.cpp extras/heap.cpp extras/jobs.cpp extras/main.cpp extras/walking.cpp
    compile_time/three_operations.cpp compile_time/weft_included.cpp compile_time/xarray_only.cpp)
target_link_libraries(weft_benchmark_extras PRIVATE OpenMP::OpenMP_CXX)

weft_add_program(weft_accuracy accuracy.cpp)
weft_add_program(weft_small_calls small.cpp)

find_package(Threads REQUIRED)
weft_add_program(weft_pipelines pipelines.cpp extras/heap.cpp)
target_include_directories(weft_pipelines PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(weft_pipelines PRIVATE Threads::Threads)

function(weft_add_side name)
    add_library(weft_side_${name} MODULE sides/${name}.cpp)
    target_link_libraries(weft_side_${name} PRIVATE ${ARGN})
    target_compile_options(weft_side_${name} PRIVATE ${weft_warnings})
endfunction()

weft_add_side(weft weft::weft)
target_sources(weft_side_weft PRIVATE sides/weft_chains.cpp sides/weft_computing.cpp sides/weft_models.cpp)
weft_add_side(xtensor xtensor xsimd)
find_package(Eigen3 CONFIG QUIET)
if(Eigen3_FOUND)
    weft_add_side(eigen Eigen3::Eigen)
endif()
find_package(dnnl CONFIG QUIET)
if(dnnl_FOUND)
    weft_add_side(onednn DNNL::dnnl)
endif()
find_library(WEFT_XNNPACK XNNPACK)
if(WEFT_XNNPACK)
    weft_add_side(xnnpack ${WEFT_XNNPACK})
endif()
