"""NumPy, with faster creation functions: `import fastfill.numpy as np`.

Every other name, and every submodule, is NumPy's own object.
"""

import numpy as _numpy

from fastfill import _core
from fastfill._aliases import alias_submodules as _alias_submodules

globals().update({name: value for name, value in vars(_numpy).items() if name[0] != "_"})

empty = _core.numpy_empty
empty_like = _core.numpy_empty_like
full = _core.numpy_full
full_like = _core.numpy_full_like
ones = _core.numpy_ones
ones_like = _core.numpy_ones_like
zeros = _core.numpy_zeros
zeros_like = _core.numpy_zeros_like
eye = _core.eye
identity = _core.identity

__all__ = _numpy.__all__
_alias_submodules(__name__, _numpy.__name__)


def __getattr__(name: str) -> object:
    return getattr(_numpy, name)


def __dir__() -> list[str]:
    return dir(_numpy)
