# What find_package(weft) loads. It defines the target weft::weft, and weft::compiled if that was installed.

include(CMakeFindDependencyMacro)
find_dependency(xtensor 0.27.1)

# xsimd's package answers only for its own major version, and weft works with two of them.
find_dependency(xsimd)
if(xsimd_VERSION VERSION_LESS 13.2)
    set(weft_FOUND FALSE)
    set(weft_NOT_FOUND_MESSAGE "weft needs xsimd 13.2 or later, but ${xsimd_DIR} has ${xsimd_VERSION}")
    return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/weftTargets.cmake")
