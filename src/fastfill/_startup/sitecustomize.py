"""Python imports this at start-up under `python -m fastfill run`, in child processes too.

fastfill is installed once the program imports NumPy, and no sooner, since a program may first set
variables that NumPy reads. Any Python may run this file, with or without fastfill.
"""

import os
import sys

_HERE = os.path.dirname(os.path.abspath(__file__))


def _import_fastfill(_numpy: object) -> None:
    if "fastfill" not in sys.modules:  # or else it is what is importing NumPy
        try:  # noqa: SIM105 - importing contextlib would slow every start
            __import__("fastfill")
        except ImportError:
            pass


def _watch_imports() -> None:
    from importlib.machinery import SourceFileLoader

    # Importing this module by its name would import the package, and so NumPy.
    hooks = type(sys)("fastfill._imports")
    SourceFileLoader(hooks.__name__, os.path.join(_HERE, os.pardir, "_imports.py")).exec_module(
        hooks
    )
    hooks.when_imported("fastfill", lambda fastfill: getattr(fastfill, "install", bool)())
    hooks.when_imported("numpy", _import_fastfill)


def _make_way() -> None:
    """Leave the path as it would have been, and run the `sitecustomize` that this one hid."""
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != _HERE]
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


if sys.version_info >= (3, 10):  # noqa: UP036
    _watch_imports()
_make_way()
