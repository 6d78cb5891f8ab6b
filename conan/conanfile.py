"""The Conan 2 recipe. `conan create conan` packages the checkout that it is part of."""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy, load
from conan.tools.layout import basic_layout

required_conan_version = ">=2.1"


class WeftConan(ConanFile):
    name = "weft"
    description = "Tensor views, indexing, pooling and patches for xtensor"
    license = "BSD-3-Clause"
    topics = ("tensor", "simd", "xtensor", "pooling", "header-only")
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    implements = ("auto_header_only",)
    no_copy_source = True

    def set_version(self) -> None:
        header = load(self, Path(self.recipe_folder).parent / "include/weft/core/version.hpp")
        self.version = ".".join(re.findall(r"^#define WEFT_VERSION_\w+ (\d+)", header, re.MULTILINE))

    def export_sources(self) -> None:
        for pattern in ("LICENSE", "include/*"):
            copy(self, pattern, Path(self.recipe_folder).parent, self.export_sources_folder, excludes="build/*")

    def layout(self) -> None:
        basic_layout(self)

    def requirements(self) -> None:
        self.requires("xtensor/0.27.1")
        self.requires("xsimd/13.2.0")

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def package(self) -> None:
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses")
        copy(self, "include/*", self.source_folder, self.package_folder)

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
