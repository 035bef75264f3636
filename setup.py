"""Builds the extension, and ships the core's sources for projects that compile them in."""

import os
import re
from pathlib import Path

import Cython
import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

CORE = Path("csrc")
HEADER = CORE / "include" / "fastfill.h"
API = Path("src/fastfill/include")
BINDING = Path("src/fastfill/_core")
VERSION = re.findall(r'#define FASTFILL_VERSION "(.+)"', HEADER.read_text())[0]
PKG_CONFIG = f"""Name: fastfill
Description: Headers for Python extensions that create and fill arrays with fastfill
Version: {VERSION}
Cflags: -I${{pcfiledir}}/include
"""
# The C that Cython writes compiles only against the NumPy whose declarations it read.
GENERATED = f"build/cython-numpy-{numpy.__version__}"
# Left to itself, GCC keeps calls in the tiny paths. Older Cythons mark recursive helpers as inline.
CAN_FORCE_INLINING = [int(part) for part in Cython.__version__.split(".")[:2]] >= [3, 3]
FORCED_INLINING = ["-DCYTHON_INLINE=inline __attribute__((always_inline))"] * CAN_FORCE_INLINING


class BuildExtension(build_ext):
    def build_extension(self, extension: Extension) -> None:
        if self.compiler.compiler_type == "msvc":
            extension.extra_compile_args = ["/std:c11", "/experimental:c11atomics"]
        else:
            extension.extra_compile_args = [
                "-O3",
                "-ffp-contract=off",  # a fused operation would change the last bit of a ramp
                *([] if "-g" in os.environ.get("CFLAGS", "").split() else ["-g0"]),
                "-fvisibility=hidden",
                "-fno-plt",
                *FORCED_INLINING,
                "-pthread",
            ]
            extension.extra_link_args = ["-pthread"]
        super().build_extension(extension)


class BuildWithCore(build_py):
    def run(self) -> None:
        super().run()
        package = Path(self.build_lib, "fastfill")
        for source in CORE.rglob("*.[ch]"):
            target = package / "include" / source.name if source == HEADER else package / source
            self.mkpath(str(target.parent))
            self.copy_file(str(source), str(target))
        (package / "fastfill.pc").write_text(PKG_CONFIG)


extension = Extension(
    "fastfill._core",
    sources=[path.as_posix() for path in [BINDING / "module.pyx", *sorted(CORE.rglob("*.c"))]],
    depends=[path.as_posix() for path in sorted([*CORE.rglob("*.h"), *API.glob("*.h")])],
    include_dirs=[str(HEADER.parent), str(API), numpy.get_include()],
    define_macros=[
        ("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION"),
        ("NPY_TARGET_VERSION", "NPY_2_0_API_VERSION"),
    ],
)

setup(
    version=VERSION,
    ext_modules=cythonize(
        [extension], include_path=[str(BINDING / "declarations")], build_dir=GENERATED
    ),
    cmdclass={"build_ext": BuildExtension, "build_py": BuildWithCore},
)
