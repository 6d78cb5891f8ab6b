"""The Conan 2 recipe, for the checkout that it is part of or a release that a conandata.yml beside it names."""

import re
from pathlib import Path
from typing import Any, ClassVar

from conan import ConanFile
from conan.errors import ConanException, ConanInvalidConfiguration
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, get, load

required_conan_version = ">=2.1"

# Conan's names for such targets. A universal binary has several, with bars between them.
SIXTY_FOUR_BITS = r"((\w*64\w*|armv8|armv8\.3|sparcv9|s390x|e2k-v\d)\|?)+"


class WeftConan(ConanFile):
    name = "weft"
    description = "Fast tensor views, pooling, resizing, reductions and one-pass pipelines for xtensor"
    license = "BSD-3-Clause"
    topics = ("tensor", "simd", "xtensor", "pooling", "header-only")
    # Conan replaces these two with objects of its own.
    settings: Any = "os", "arch", "compiler", "build_type"
    options: Any = {"compiled": [True, False]}  # noqa: RUF012
    default_options: ClassVar[dict[str, bool]] = {"compiled": False}
    no_copy_source = True

    def archives(self) -> dict[str, dict[str, str]]:
        """The URL and the hash of each release, by version. A checkout has none."""
        return (self.conan_data or {}).get("sources", {})

    def set_version(self) -> None:
        if not self.archives():
            header = load(self, Path(self.recipe_folder).parent / "include/weft/core/version.hpp")
            self.version = ".".join(re.findall(r"^#define WEFT_VERSION_\w+ (\d+)", header, re.MULTILINE))
        elif self.version not in self.archives():
            raise ConanException(f"--version must be one that conandata.yml lists: {', '.join(self.archives())}")

    def export_sources(self) -> None:
        if not self.archives():
            for pattern in ("LICENSE", "CMakeLists.txt", "cmake/*", "debug/*", "include/*"):
                copy(self, pattern, Path(self.recipe_folder).parent, self.export_sources_folder, excludes="build/*")

    def source(self) -> None:
        if self.archives():
            get(self, **self.archives()[self.version], strip_root=True)

    def configure(self) -> None:
        self.package_type = "static-library" if self.options.compiled else "header-library"

    def package_id(self) -> None:
        if not self.info.options.compiled:
            self.info.clear()

    def layout(self) -> None:
        cmake_layout(self)

    def requirements(self) -> None:
        self.requires("xtensor/0.27.1", transitive_headers=True)
        self.requires("xsimd/13.2.0", transitive_headers=True)

    def validate(self) -> None:
        check_min_cppstd(self, 20)
        arch = str(self.settings.arch)
        if not re.fullmatch(SIXTY_FOUR_BITS, arch):
            raise ConanInvalidConfiguration(f"weft needs a 64-bit target, and {arch} is not one")

    def generate(self) -> None:
        if self.options.compiled:
            toolchain = CMakeToolchain(self)
            toolchain.cache_variables.update(
                WEFT_COMPILED=True, WEFT_INSTALL=False, WEFT_CONDA=False, FETCHCONTENT_FULLY_DISCONNECTED=True
            )
            toolchain.generate()
            CMakeDeps(self).generate()

    def build(self) -> None:
        if self.options.compiled:
            cmake = CMake(self)
            cmake.configure()
            cmake.build()

    def package(self) -> None:
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses")
        copy(self, "include/*", self.source_folder, self.package_folder)
        copy(self, "*", Path(self.source_folder) / "debug", Path(self.package_folder) / "res")
        for library in ("*libweft.a", "*weft.lib"):
            copy(self, library, self.build_folder, Path(self.package_folder) / "lib", keep_path=False)

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        if not self.options.compiled:
            self.cpp_info.libdirs = []
            return
        self.cpp_info.set_property("cmake_target_name", "weft::all")  # weft::weft stays header-only
        headers = self.cpp_info.components["headers"]
        headers.set_property("cmake_target_name", "weft::weft")
        headers.requires = ["xtensor::xtensor", "xsimd::xsimd"]
        headers.libdirs = []
        compiled = self.cpp_info.components["compiled"]
        compiled.requires = ["headers"]
        compiled.libs = ["weft"]
        compiled.defines = ["WEFT_COMPILED"]
