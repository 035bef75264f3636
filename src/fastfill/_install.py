"""Speeding up a whole process, with no change to its code."""

import os
import re
from contextvars import Context

from fastfill import _core
from fastfill._allocator import HANDLER

_HALF_LINE = 32  # the alignment of what stands in for NumPy

# Setting any of these turns off glibc's own choice of thresholds.
_HEAP_SETTINGS = "mmap_threshold|trim_threshold|top_pad|mmap_max"


def _has_user_tuned_heap() -> bool:
    return bool(re.search(_HEAP_SETTINGS, os.environ.get("GLIBC_TUNABLES", ""))) or any(
        f"MALLOC_{name.upper()}_" in os.environ for name in _HEAP_SETTINGS.split("|")
    )


def _replace_handler(old: object, new: object) -> None:
    # A context that has chosen no handler, such as a new thread's, gets the variable's default.
    if Context().run(HANDLER.get) is old:
        _core.replace_default(HANDLER, old, new)
    # Where that cannot be changed, this context and its copies are still covered.
    if HANDLER.get() is old:
        HANDLER.set(new)


def install() -> None:
    """Speed up NumPy in the whole process, for every library and thread.

    NumPy's arrays then come from the pool, and its creation functions take fastfill's fast paths.
    Results, warnings and the function objects stay as they were. A second call does nothing.

    >>> ff.install()
    >>> (np.arange(5) ** 2).ctypes.data % 64
    32
    >>> ff.uninstall()
    """
    _replace_handler(_core.default_handler(), _core.pool_handler(_HALF_LINE))
    _core.set_hooks(True)
    _core.tune_heap(not _has_user_tuned_heap())


def uninstall() -> None:
    """Undo `install()`. The arrays that were made meanwhile stay valid."""
    _core.tune_heap(False)
    _core.set_hooks(False)
    _replace_handler(_core.pool_handler(_HALF_LINE), _core.default_handler())
