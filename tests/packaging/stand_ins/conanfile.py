"""Stands in for Conan Center's xtensor or a dependency, by --name and --version, with headers already installed."""

import os
from pathlib import Path

from conan import ConanFile
from conan.tools.files import copy


class StandIn(ConanFile):
    package_type = "header-library"

    def requirements(self) -> None:
        if self.name == "xtensor":
            self.requires("xtl/0.8.0")
            self.requires("nlohmann_json/3.11.3")
            self.requires("xsimd/13.2.0")

    def package(self) -> None:
        headers = Path("include") / self.name.removesuffix("_json")
        copy(self, "*", os.environ["STAND_IN_PREFIX"] / headers, self.package_folder / headers)

    def package_info(self) -> None:
        if self.name != "nlohmann_json":
            self.cpp_info.set_property("cmake_target_name", self.name)
        if self.name == "xtensor":
            self.cpp_info.defines = ["XTENSOR_USE_XSIMD"]  # as Conan Center's does by default
