# cython: language_level=3, freethreading_compatible=True, auto_pickle=False, cdivision=True
# cython: binding=False
"""The compiled half of fastfill.

The included files share one namespace. So each has its own imports, and names the others that it
needs in a "Uses" comment. `.ci/layers.py` checks both, and that no use crosses the layers.
"""

cimport libfastfill as lib
cimport numpy as cnp

cnp.import_array()

if lib.fastfill_start() != NULL:
    raise ValueError(lib.fastfill_start().decode(errors="replace"))

include "arrays/options.pxi"
include "arrays/dtypes.pxi"
include "arrays/filling.pxi"
include "arrays/handlers.pxi"
include "arrays/request.pxi"
include "arrays/ownership.pxi"
include "arrays/walking.pxi"
include "arrays/scalars.pxi"
include "arrays/records.pxi"
include "arrays/values.pxi"
include "arrays/tiling.pxi"
include "arrays/cut_rows.pxi"
include "arrays/creation.pxi"
include "arrays/diagonals.pxi"
include "arrays/overlap.pxi"
include "arrays/masks.pxi"
include "arrays/in_place.pxi"

include "numpy/stand_in.pxi"
include "numpy/arguments.pxi"
include "numpy/creators.pxi"
include "numpy/matrices.pxi"
include "numpy/ranges.pxi"
include "numpy/repeats.pxi"
include "numpy/stack.pxi"
include "numpy/pad.pxi"
include "numpy/where.pxi"
include "numpy/masked.pxi"
include "numpy/hooks.pxi"

include "tensorflow/arguments.pxi"
include "tensorflow/dtypes.pxi"
include "tensorflow/inference.pxi"
include "tensorflow/constant.pxi"
include "tensorflow/creation.pxi"
include "tensorflow/batches.pxi"

include "memory.pxi"
include "c_api.pxi"
