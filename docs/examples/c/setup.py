import numpy
from setuptools import Extension, setup

import fastfill

setup(
    py_modules=[],
    ext_modules=[
        Extension(
            "histogram",
            ["module.c", "count.c"],
            include_dirs=[fastfill.get_include(), numpy.get_include()],
        )
    ],
)
