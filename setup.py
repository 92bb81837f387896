"""Finds the packages and builds the native module. Metadata is in setup.cfg."""

import os
from pathlib import Path

from pybind11.setup_helpers import WIN, ParallelCompile, Pybind11Extension
from setuptools import find_packages, setup

# Without a compiler the install continues, and kotok uses its Python reference. Development builds
# set KOTOK_STRICT_BUILD=1, so that a failed build or a warning stops the install.
strict = os.environ.get("KOTOK_STRICT_BUILD") == "1"

if WIN:
    # The sources hold Korean text. By default, MSVC also departs from the standard, as in lambdas.
    compile_args, link_args = ["/utf-8", "/permissive-"], []
else:
    compile_args = ["-O3", "-pthread", "-Wall", "-Wextra"]
    link_args = ["-pthread"]
    if strict:
        compile_args.append("-Werror")


def cpp_files(pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in Path("kotok/cpp").glob(pattern))


ParallelCompile(max=8).install()
setup(
    packages=[*find_packages(include=["kotok", "kotok.*"]), "kotok.resources"],
    ext_modules=[
        Pybind11Extension(
            "kotok._native",
            cpp_files("*.cpp"),
            depends=cpp_files("*.h"),
            cxx_std=17,
            extra_compile_args=compile_args,
            extra_link_args=link_args,
            optional=not strict,
        )
    ],
)
