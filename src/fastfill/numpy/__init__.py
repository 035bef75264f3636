"""NumPy, with faster creation functions: `import fastfill.numpy as np`.

Every other name, and every submodule, is NumPy's own object.
"""

import numpy as _numpy

from fastfill import _core as _compiled  # NumPy has a `_core` too
from fastfill._aliases import alias_submodules as _alias_submodules

globals().update({name: value for name, value in vars(_numpy).items() if name[0] != "_"})

empty = _compiled.numpy_empty
empty_like = _compiled.numpy_empty_like
full = _compiled.numpy_full
full_like = _compiled.numpy_full_like
ones = _compiled.numpy_ones
ones_like = _compiled.numpy_ones_like
zeros = _compiled.numpy_zeros
zeros_like = _compiled.numpy_zeros_like
eye = _compiled.eye
identity = _compiled.identity

__all__ = _numpy.__all__
_alias_submodules(__name__, _numpy.__name__)


def __getattr__(name: str) -> object:
    return getattr(_numpy, name)


def __dir__() -> list[str]:
    return dir(_numpy)
