# The kernels are optimised in every build type. Only Microsoft's linker needs a library of its own for debug builds.
if(NOT (VCPKG_TARGET_IS_WINDOWS AND "compiled" IN_LIST FEATURES))
    set(VCPKG_BUILD_TYPE release)
    set(VCPKG_POLICY_MISMATCHED_NUMBER_OF_BINARIES enabled)
endif()
set(VCPKG_LIBRARY_LINKAGE static)
vcpkg_check_features(OUT_FEATURE_OPTIONS FEATURE_OPTIONS FEATURES compiled WEFT_COMPILED)

if(EXISTS "${CURRENT_PORT_DIR}/archive.cmake")
    include("${CURRENT_PORT_DIR}/archive.cmake") # sets WEFT_URL and WEFT_SHA512
    vcpkg_download_distfile(archive URLS "${WEFT_URL}" FILENAME "weft-${VERSION}.tar.gz" SHA512 "${WEFT_SHA512}")
    vcpkg_extract_source_archive(SOURCE_PATH ARCHIVE "${archive}")
else()
    get_filename_component(SOURCE_PATH "${CURRENT_PORT_DIR}/../.." ABSOLUTE)
endif()

# Everything comes from vcpkg: a missing dependency is an error here, not a reason to download it.
vcpkg_cmake_configure(
    SOURCE_PATH "${SOURCE_PATH}"
    OPTIONS ${FEATURE_OPTIONS} -DWEFT_CONDA=OFF -DFETCHCONTENT_FULLY_DISCONNECTED=ON
    MAYBE_UNUSED_VARIABLES WEFT_CONDA FETCHCONTENT_FULLY_DISCONNECTED
)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH share/cmake/weft)

# vcpkg's xtensor has no pkg-config file. Its headers, and the other dependencies', are beside weft's.
file(READ "${CURRENT_PACKAGES_DIR}/share/pkgconfig/weft.pc" description)
string(REGEX REPLACE "Requires:[^\n]*\n" "" description "${description}")
file(WRITE "${CURRENT_PACKAGES_DIR}/share/pkgconfig/weft.pc" "${description}")

# vcpkg wants a library's pkg-config file under lib/. The path in it holds from there too.
if("compiled" IN_LIST FEATURES)
    file(MAKE_DIRECTORY "${CURRENT_PACKAGES_DIR}/lib/pkgconfig")
    file(RENAME "${CURRENT_PACKAGES_DIR}/share/pkgconfig/weft-compiled.pc"
                "${CURRENT_PACKAGES_DIR}/lib/pkgconfig/weft-compiled.pc")
endif()

file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/share/doc" "${CURRENT_PACKAGES_DIR}/debug/include"
                    "${CURRENT_PACKAGES_DIR}/debug/share")
file(INSTALL "${CURRENT_PORT_DIR}/usage" DESTINATION "${CURRENT_PACKAGES_DIR}/share/${PORT}")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
