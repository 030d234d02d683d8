"""Builds the wheel, which is the Python package with the library, the command and the rulesets."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py
from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).parent.resolve()
# tools/build has "build" to itself.
BUILD = ROOT / "build-wheel"


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        native = Path(self.build_lib).resolve() / "muster" / "_native"
        folder = BUILD / "cmake"
        options = ["-DMUSTER_TESTS=OFF", "-DCMAKE_INSTALL_LIBDIR=lib"]
        options += shlex.split(os.environ.get("CMAKE_ARGS", ""))
        for command in (
            ["-S", str(ROOT), "-B", str(folder), *options],
            ["--build", str(folder), "--parallel", str(len(os.sched_getaffinity(0)))],
            ["--install", str(folder), "--prefix", str(native), "--component", "runtime"],
        ):
            subprocess.run(["cmake", *command], check=True)
        # A wheel cannot hold a link, and would have the library twice.
        library = native / "lib" / "libmuster.so.1"
        library.resolve().replace(library)


class WheelForAnyPython(bdist_wheel):  # type: ignore[misc]
    """The library is loaded by ctypes, and so is tied to the platform alone."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class WithMachineCode(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


BUILD.mkdir(exist_ok=True)
setup(
    version=re.findall(r"Muster VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    distclass=WithMachineCode,
    cmdclass={"build_py": BuildWithLibrary, "bdist_wheel": WheelForAnyPython},
    options={"build": {"build_base": BUILD.name}, "egg_info": {"egg_base": BUILD.name}},
)
