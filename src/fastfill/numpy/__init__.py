"""NumPy, with faster creation functions: `import fastfill.numpy as np`.

The functions below are replaced. Every other name, and every submodule, is NumPy's own object.
"""

import sys as _sys

import numpy as _numpy

from fastfill._core import STAND_INS as _STAND_INS
from fastfill._imports import alias_submodules as _alias_submodules

globals().update({name: value for name, value in vars(_numpy).items() if name[0] != "_"})
globals().update(_STAND_INS)

__doc__ = f"{__doc__}\n" + "\n".join(f"    {name}" for name in sorted(_STAND_INS))
__all__ = _numpy.__all__
# Numba reads this before `__name__`. It parallelises, and tracks views through, only the calls of a
# module with NumPy's name.
_name = _numpy.__name__
_alias_submodules(__name__, _numpy.__name__)


def __getattr__(name: str) -> object:
    return getattr(_numpy, name)


def __dir__() -> list[str]:
    # help() would print NumPy's whole manual. It asks through inspect.getmembers.
    frame = _sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__") == "inspect":
        frame = frame.f_back
    return [] if frame.f_globals.get("__name__") == "pydoc" else dir(_numpy)
