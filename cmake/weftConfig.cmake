# What find_package(weft) loads. It defines the target weft::weft, and weft::compiled if that was installed.

# xsimd's package answers only for its own major version, and weft works with two of them. It comes before xtensor,
# whose package would load any xsimd that it sees.
set(weft_hint "${xsimd_DIR}") # a search for the wrong major version would forget it
foreach(weft_wanted 14 13.2)
    if(NOT TARGET xsimd)
        find_package(xsimd ${weft_wanted} CONFIG QUIET HINTS "${weft_hint}")
    endif()
endforeach()
if(NOT TARGET xsimd)
    set(weft_FOUND FALSE)
    set(weft_NOT_FOUND_MESSAGE "weft needs xsimd 13.2 or 14. Versions found: [${xsimd_CONSIDERED_VERSIONS}]")
    return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(xtensor 0.27)

include("${CMAKE_CURRENT_LIST_DIR}/weftTargets.cmake")
