# Provides the targets xtensor and xsimd, and for tests and tutorials doctest::doctest and nlohmann_json::nlohmann_json.
# Installed packages come first, then environment.yml through a conda client, then FetchContent.

set(WEFT_ENVIRONMENT "${PROJECT_BINARY_DIR}/environment" CACHE PATH "Replaced by an installation of environment.yml when needed")

# Appends to weft_missing unless `target` exists or one of the versions that follow is installed.
macro(weft_find package target)
    set(weft_hint "${${package}_DIR}") # a search for the wrong major version would forget it
    foreach(version ${ARGN})
        if(NOT TARGET ${target})
            find_package(${package} ${version} CONFIG QUIET HINTS "${weft_hint}")
        endif()
    endforeach()
    if(NOT TARGET ${target})
        list(APPEND weft_missing ${package})
    endif()
endmacro()

# weftConfig.cmake and weft.pc.in ask for the same versions.
macro(weft_find_installed)
    set(weft_missing "")
    weft_find(xsimd xsimd 14 13.2)
    weft_find(xtl xtl 0.8)
    if(NOT TARGET xsimd)
        set(CMAKE_DISABLE_FIND_PACKAGE_xsimd TRUE) # xtensor's package would load an xsimd of any version
    endif()
    weft_find(xtensor xtensor 0.27)
    unset(CMAKE_DISABLE_FIND_PACKAGE_xsimd)
    if(WEFT_BUILD_TESTS)
        weft_find(doctest doctest::doctest 2.5)
    endif()
    if(WEFT_BUILD_TESTS OR WEFT_BUILD_EXAMPLES)
        weft_find(nlohmann_json nlohmann_json::nlohmann_json 3.11)
    endif()
endmacro()

# The copy of environment.yml that is left in the environment says what it was made from.
function(weft_create_environment)
    set(wanted "${PROJECT_SOURCE_DIR}/environment.yml")
    set(installed "${WEFT_ENVIRONMENT}/environment.yml")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${wanted}")
    execute_process(COMMAND ${CMAKE_COMMAND} -E compare_files "${wanted}" "${installed}" RESULT_VARIABLE differ)
    if(differ)
        message(STATUS "weft: installing environment.yml in ${WEFT_ENVIRONMENT}")
        execute_process(COMMAND "${WEFT_CONDA}" env create --yes --quiet --prefix "${WEFT_ENVIRONMENT}" --file "${wanted}"
                        COMMAND_ERROR_IS_FATAL ANY)
        file(COPY_FILE "${wanted}" "${installed}")
    endif()
endfunction()

function(weft_fetch package repository tag)
    if(package IN_LIST weft_missing)
        message(STATUS "weft: fetching ${package} ${tag}")
        # These projects have options with common names, which a parent project may have set for itself.
        set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
        foreach(option BUILD_TESTS BUILD_EXAMPLES BUILD_BENCHMARK DOCTEST_WITH_MAIN_IN_STATIC_LIB)
            set(${option} OFF)
        endforeach()
        set(DOCTEST_NO_INSTALL ON)
        include(FetchContent)
        FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM)
        FetchContent_MakeAvailable(${package})
        if(NOT TARGET ${package} AND NOT TARGET ${package}::${package}) # as with FETCHCONTENT_FULLY_DISCONNECTED
            message(FATAL_ERROR "weft: ${package} ${tag} is not installed, and was not fetched")
        endif()
    endif()
endfunction()

weft_find_installed()
if(WEFT_BUILD_EXAMPLES)
    find_path(WEFT_GD_INCLUDE_DIR gd.h NO_CACHE)
    if(NOT WEFT_GD_INCLUDE_DIR)
        list(APPEND weft_missing libgd) # the demo's image library
    endif()
endif()

# Once made, the environment stays in use: the cache then finds its packages as if they were installed.
if(PROJECT_IS_TOP_LEVEL AND (weft_missing OR EXISTS "${WEFT_ENVIRONMENT}"))
    find_program(WEFT_CONDA NAMES micromamba mamba conda DOC "The conda client; OFF to use FetchContent instead")
    if(WEFT_CONDA)
        weft_create_environment()
        list(APPEND CMAKE_PREFIX_PATH "${WEFT_ENVIRONMENT}")
        weft_find_installed()
        # A program that uses the environment's libraries also loads its OpenMP run time, so it should link to that one.
        find_library(OpenMP_gomp_LIBRARY gomp PATHS "${WEFT_ENVIRONMENT}/lib" NO_DEFAULT_PATH)
    endif()
endif()

weft_fetch(xsimd xtensor-stack/xsimd 13.2.0)
weft_fetch(xtl xtensor-stack/xtl 0.8.2)
weft_fetch(xtensor xtensor-stack/xtensor 0.27.1)
weft_fetch(doctest doctest/doctest v2.5.2)
weft_fetch(nlohmann_json nlohmann/json v3.11.3)
