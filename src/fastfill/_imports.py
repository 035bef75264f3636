"""Hooks in Python's import system."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType


class _AliasImporter:
    def __init__(self, alias: str, real: str) -> None:
        self._prefix = f"{alias}."
        self._real = real

    def _real_name(self, name: str) -> str:
        return f"{self._real}.{name.removeprefix(self._prefix)}"

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(self._prefix) or find_spec(self._real_name(name)) is None:
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]  # importlib.abc is slow to import

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # An import returns what sys.modules then holds. Returning the real module from
        # create_module instead would get its __spec__ overwritten.
        sys.modules[module.__name__] = import_module(self._real_name(module.__name__))


def alias_submodules(alias: str, real: str) -> None:
    """Make `import alias.x.y` give the module `real.x.y`, and not a second copy of it."""
    # First, or the usual finder would load a nested module again from its real parent's path.
    sys.meta_path.insert(0, _AliasImporter(alias, real))


class _Watcher:
    def __init__(self, name: str, callback: Callable[[ModuleType], None]) -> None:
        self._name = name
        self._callback = callback

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self._name:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        if spec is None or spec.loader is None:
            return spec
        execute = spec.loader.exec_module

        def execute_and_report(module: ModuleType) -> None:
            execute(module)
            if module.__name__ == name and self in sys.meta_path:  # a loader may serve many
                sys.meta_path.remove(self)
                self._callback(module)

        spec.loader.exec_module = execute_and_report  # type: ignore[method-assign]
        return spec


def when_imported(name: str, callback: Callable[[ModuleType], None]) -> None:
    """Pass a module to `callback` once the program has imported it, which may be now."""
    if (module := sys.modules.get(name)) is not None:
        callback(module)
    else:
        sys.meta_path.insert(0, _Watcher(name, callback))
