"""What Numba, torch.compile and threadpoolctl need to know. None of them is imported here."""

from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any


def traced_call(self: Any, *args: object, **kwargs: object) -> Any:
    """A stand-in's `__call__`, which `torch.compile` traces to NumPy's function."""
    return self.__wrapped__(*args, **kwargs)


def teach_numba() -> None:
    """Numba calls this, through an entry point, before it first compiles."""
    from fastfill._core import StandIn

    def type_of(function: StandIn, _context: object) -> object:
        typing = import_module("numba.core.registry").cpu_target.typing_context
        with suppress(ValueError):  # Numba does not know NumPy's function either
            return typing.resolve_value_type(function.__wrapped__)
        return None

    import_module("numba.extending").typeof_impl.register(StandIn, type_of)


def teach_threadpoolctl(threadpoolctl: ModuleType) -> None:
    from fastfill import _core
    from fastfill._memory import configure

    if not hasattr(threadpoolctl, "register"):  # added in version 3.2
        return

    class Controller(threadpoolctl.LibController):  # type: ignore[name-defined,misc]
        user_api = internal_api = "fastfill"
        filename_prefixes = ("_core",)
        check_symbols = ("fastfill_python_extension",)

        def get_num_threads(self) -> int:
            return configure().threads

        def set_num_threads(self, num_threads: int) -> None:
            if num_threads != configure().threads:  # a change ends the helpers
                configure(threads=max(num_threads, 1))

        def get_version(self) -> str:
            return _core.VERSION

    threadpoolctl.register(Controller)
