# Stands in for vcpkg's port of xtl, xsimd or xtensor with a package that is already installed.
# .ci/packages puts a copy of this file beside a manifest for each of the three. As in vcpkg, there is no xtensor.pc.
set(prefix "$ENV{STAND_IN_PREFIX}")
file(COPY "${prefix}/include/${PORT}" DESTINATION "${CURRENT_PACKAGES_DIR}/include")
file(COPY "${prefix}/share/cmake/${PORT}" DESTINATION "${CURRENT_PACKAGES_DIR}/share/cmake")
file(WRITE "${CURRENT_PACKAGES_DIR}/share/${PORT}/copyright" "A stand-in for tests.\n")
