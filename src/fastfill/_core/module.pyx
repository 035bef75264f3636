# cython: language_level=3, freethreading_compatible=True, auto_pickle=False, cdivision=True
"""The compiled half of fastfill. Each included file uses only the files above it."""

cimport cython
cimport numpy as cnp
from numpy cimport npy_intp

cimport libfastfill as lib

import numpy as np

cnp.import_array()

if lib.fastfill_start() != NULL:
    raise ValueError(lib.fastfill_start().decode(errors="replace"))

include "numpy_api.pxi"
include "calls.pxi"
include "dtypes.pxi"
include "shapes.pxi"
include "options.pxi"
include "filling.pxi"
include "ownership.pxi"
include "padding.pxi"
include "scalars.pxi"
include "values.pxi"
include "creation.pxi"
include "cast_failure.pxi"
include "in_place.pxi"
include "memory.pxi"
include "numpy_arguments.pxi"
include "numpy_style.pxi"
include "numpy_eye.pxi"
include "tensorflow_arguments.pxi"
include "tensorflow_dtypes.pxi"
include "tensorflow_inference.pxi"
include "tensorflow_constant.pxi"
include "tensorflow_creation.pxi"
include "tensorflow_style.pxi"
include "c_api.pxi"
