from Cython.Build import cythonize
from setuptools import Extension, setup

import fastfill

extension = Extension("tiles", ["tiles.pyx"], include_dirs=[fastfill.get_include()])
setup(py_modules=[], ext_modules=cythonize([extension], build_dir="build"))
