# Installs the headers, and the compiled kernels if they are built, with a CMake package and a pkg-config file,
# both of which still work when the prefix is moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/weft)
set(pkgconfig_dir ${CMAKE_INSTALL_DATADIR}/pkgconfig)

install(DIRECTORY include/weft TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(FILES debug/gdb/printers.py DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/gdb)
install(FILES debug/weft.natvis DESTINATION ${CMAKE_INSTALL_DATADIR}/weft)
install(TARGETS weft EXPORT weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set(architecture ARCH_INDEPENDENT)
if(WEFT_COMPILED)
    set(architecture "")
    install(TARGETS weft_compiled EXPORT weft)
    file(RELATIVE_PATH pkgconfig_to_library ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR})
    configure_file(cmake/weft-compiled.pc.in weft-compiled.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/weft-compiled.pc DESTINATION ${pkgconfig_dir})
endif()
install(EXPORT weft NAMESPACE weft:: FILE weftTargets.cmake DESTINATION ${package_dir})

write_basic_package_version_file(weftConfigVersion.cmake COMPATIBILITY SameMinorVersion ${architecture})
install(FILES cmake/weftConfig.cmake ${PROJECT_BINARY_DIR}/weftConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pkgconfig_to_headers ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/weft.pc.in weft.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft.pc DESTINATION ${pkgconfig_dir})

# Dependencies from the build's own conda environment are installed too, as fetched ones are by their own rules, so
# that the package outlives the build folder.
foreach(package xtl xtensor xsimd)
    cmake_path(IS_PREFIX WEFT_ENVIRONMENT "${${package}_DIR}" from_environment)
    if(from_environment)
        install(DIRECTORY ${WEFT_ENVIRONMENT}/include/${package} TYPE INCLUDE)
        install(DIRECTORY ${${package}_DIR} DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake)
        install(FILES ${WEFT_ENVIRONMENT}/share/pkgconfig/${package}.pc DESTINATION ${pkgconfig_dir})
    endif()
endforeach()
