from setuptools import Extension, setup

import fastfill

extension = Extension("primes", ["primes.cpp"], include_dirs=[fastfill.get_include()])
setup(py_modules=[], ext_modules=[extension])
