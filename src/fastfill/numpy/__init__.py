"""NumPy, with faster creation functions: `import fastfill.numpy as np`.

Every other name, and every submodule, is NumPy's own object.
"""

import numpy as _numpy

from fastfill import _core
from fastfill._aliases import alias_submodules as _alias_submodules

_REPLACED = (
    "empty", "empty_like", "eye", "full", "full_like", "identity", "ones", "ones_like", "zeros",
    "zeros_like",
)  # fmt: skip

globals().update({name: value for name, value in vars(_numpy).items() if name[0] != "_"})
for _name in _REPLACED:
    globals()[_name] = getattr(_core, _name)
    globals()[_name].__module__ = __name__

__all__ = _numpy.__all__
_alias_submodules(__name__, _numpy.__name__)


def __getattr__(name: str) -> object:
    return getattr(_numpy, name)


def __dir__() -> list[str]:
    return dir(_numpy)
