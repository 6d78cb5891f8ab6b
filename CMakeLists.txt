cmake_minimum_required(VERSION 3.25)

file(STRINGS include/weft/core/version.hpp weft_version REGEX "^#define WEFT_VERSION_")
string(REGEX MATCHALL "[0-9]+" weft_version "${weft_version}")
list(JOIN weft_version . weft_version)

project(weft VERSION ${weft_version} LANGUAGES CXX
        DESCRIPTION "Fast tensor views, pooling, resizing, reductions and one-pass pipelines for xtensor")

option(WEFT_COMPILED "Add weft::compiled, whose kernels are built once and chosen at run time" OFF)
option(WEFT_BUILD_TESTS "Build weft's tests" OFF)
option(WEFT_BUILD_EXAMPLES "Build weft's tutorials" OFF)
option(WEFT_BUILD_BENCHMARKS "Build weft's benchmarks" OFF)
option(WEFT_INSTALL "Add weft to `cmake --install`" ${PROJECT_IS_TOP_LEVEL})

include(cmake/dependencies.cmake)

add_library(weft INTERFACE)
add_library(weft::weft ALIAS weft)
target_include_directories(weft INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(weft INTERFACE cxx_std_20)
target_link_libraries(weft INTERFACE xtensor xsimd)

# Whether -march can name x86's instruction sets. The compiler is asked, since a toolchain file need not say.
set(weft_is_x86 FALSE)
if(NOT MSVC AND (WEFT_COMPILED OR WEFT_BUILD_TESTS))
    include(CheckCXXSourceCompiles)
    block()
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
        check_cxx_source_compiles("#ifndef __x86_64__\n#error\n#endif\n" WEFT_TARGETS_X86_64)
    endblock()
    if(WEFT_TARGETS_X86_64)
        set(weft_is_x86 TRUE)
    endif()
endif()

# For the targets built here. On Windows g++ keeps wide vectors on a stack that it has not aligned for them.
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_compile_options(-Wa,-mbig-obj,-muse-unaligned-vector-move)
endif()

if(WEFT_COMPILED)
    include(cmake/compiled.cmake)
endif()

if(WEFT_INSTALL)
    include(cmake/install.cmake)
endif()

if(WEFT_BUILD_TESTS OR WEFT_BUILD_EXAMPLES OR WEFT_BUILD_BENCHMARKS)
    include(cmake/programs.cmake)
    enable_testing()
endif()
if(WEFT_BUILD_TESTS)
    add_subdirectory(tests)
endif()
if(WEFT_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(WEFT_BUILD_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
