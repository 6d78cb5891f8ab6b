# Each tutorial checks its own results, so running it is a test.
function(weft_add_tutorial name)
    weft_add_program(weft_${name} UNOPTIMISED ${name}.cpp)
    target_link_libraries(weft_${name} PRIVATE ${ARGN})
    add_test(NAME weft_${name} COMMAND weft_${name})
endfunction()

weft_add_program(weft_demo 01_picture.cpp)
add_test(NAME weft_demo COMMAND weft_demo)

find_path(WEFT_GD_INCLUDE_DIR gd.h)
find_library(WEFT_GD_LIBRARY gd)
if(WEFT_GD_INCLUDE_DIR AND WEFT_GD_LIBRARY)
    target_sources(weft_demo PRIVATE support/picture_gd.cpp)
    target_include_directories(weft_demo SYSTEM PRIVATE ${WEFT_GD_INCLUDE_DIR})
    target_link_libraries(weft_demo PRIVATE ${WEFT_GD_LIBRARY})

    add_test(NAME weft_demo_reads_a_picture COMMAND weft_demo stages/3_pooled.png stages_again)
    set_tests_properties(weft_demo PROPERTIES FIXTURES_SETUP weft_demo_stages)
    set_tests_properties(weft_demo_reads_a_picture PROPERTIES FIXTURES_REQUIRED weft_demo_stages)
    add_test(NAME weft_demo_refuses_other_files COMMAND weft_demo ${CMAKE_CURRENT_LIST_FILE})
    set_tests_properties(weft_demo_refuses_other_files PROPERTIES
        PASS_REGULAR_EXPRESSION "^weft_demo: cannot read [^\n]*: not a complete PNG or JPEG picture\n$")
else()
    message(STATUS "weft: libgd was not found, so the demo runs only on its test card, and writes PPM files")
    target_sources(weft_demo PRIVATE support/picture_ppm.cpp)
endif()

weft_add_tutorial(02_views_and_expressions)
weft_add_tutorial(03_detector)
weft_add_tutorial(04_transformer)
weft_add_tutorial(05_graph)
weft_add_tutorial(06_pools_and_patches)
weft_add_tutorial(07_column_major)
weft_add_tutorial(08_runtime_types nlohmann_json::nlohmann_json)
weft_add_tutorial(10_pipelines)
weft_add_tutorial(11_own_operations)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
    weft_add_program(weft_09_sharded_pool UNOPTIMISED 09_sharded_pool.cpp)
    target_link_libraries(weft_09_sharded_pool PRIVATE MPI::MPI_CXX)
    add_test(NAME weft_09_sharded_pool
        COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:weft_09_sharded_pool>)
    set(open_mpi_settings
        # Stay on this machine, even if it has fewer cores than ranks.
        OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
        OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
        # Containers often have no user but root.
        OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
    set_tests_properties(weft_09_sharded_pool PROPERTIES ENVIRONMENT "${open_mpi_settings}" TIMEOUT 120)
else()
    message(STATUS "weft: the MPI tutorial is left out, as MPI was not found")
endif()
