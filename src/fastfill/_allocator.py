"""Having NumPy's own arrays use the pool, within a block or a function."""

import inspect
import sys
from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import Context, ContextVar, Token
from functools import wraps
from typing import Any, NamedTuple, SupportsIndex, TypeVar, cast

import numpy as np

from fastfill import _core

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _find_handler_variable() -> ContextVar[object]:
    context = Context()
    context.run(_core.set_handler, _core.default_handler())
    return next(iter(context))


# NumPy keeps the current memory handler in this variable.
HANDLER = _find_handler_variable()


class _State(NamedTuple):
    """Generators can leave their blocks in any order, so a context keeps a list of them."""

    entered: tuple["allocator", ...] = ()
    before: Token[object] | None = None  # restores the handler from before the first


_state: ContextVar[_State] = ContextVar("fastfill.allocator", default=_State())  # noqa: B039


def _switch_to(entered: tuple["allocator", ...]) -> None:
    before = _state.get().before
    if entered:
        # Once a context has any variable, each ufunc searches it for NumPy's error state, and
        # remembers only a search that succeeds. Setting that state to itself saves the search.
        np.seterr()
        token = HANDLER.set(_core.pool_handler(entered[-1].align))
        _state.set(_State(entered, before or token))
    elif before:
        _state.set(_State())
        try:
            HANDLER.reset(before)
        except (ValueError, RuntimeError):  # this context is a copy of the one that set it
            is_set = before.old_value is not Token.MISSING
            HANDLER.set(before.old_value if is_set else Context().run(HANDLER.get))


class _Body:
    """The blocks that a generator is inside. They hold only while it runs, not between steps."""

    def __init__(self, outermost: "allocator") -> None:
        self._entered: tuple[allocator, ...] = (outermost,)

    @contextmanager
    def running(self) -> Iterator[None]:
        callers = _state.get().entered
        _switch_to(self._entered)
        try:
            yield
        finally:
            self._entered = _state.get().entered
            _switch_to(callers)

    def drive(self, steps: Any) -> Generator[Any, Any, Any]:
        """Passes everything to and from a generator, or the iterator of an awaitable."""
        resume, argument = steps.send, None
        while True:
            try:
                with self.running():
                    box = [resume(argument)]  # emptied below, so that we keep no item alive
            except StopIteration as stop:
                return stop.value
            try:
                resume, argument = steps.send, (yield box.pop())
            except BaseException as error:
                resume, argument = steps.throw, error


class _Awaited:
    def __init__(self, body: _Body, awaitable: Any) -> None:
        self._steps = body.drive(awaitable.__await__())

    def __await__(self) -> Generator[Any, Any, Any]:
        return self._steps


def _start_unregistered(steps: AsyncGenerator[Any, Any]) -> Any:
    """The event loop closes the wrapper, which closes `steps`. It must not close both."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(None, lambda _: None)
    try:
        return steps.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)


class allocator:
    """Have every array that NumPy makes in this context use the pool, temporaries included.

    The arrays start at a multiple of `align`, and may outlive the block. A new thread may not
    inherit the context. To cover a plain, generator or async function wherever it runs, decorate
    it with `@allocator()`.

    >>> with ff.allocator():
    ...     squares = np.arange(5) ** 2
    >>> squares.ctypes.data % 64
    0
    """

    __module__ = "fastfill"

    def __init__(self, align: SupportsIndex = 64) -> None:
        self.align = _core.read_align(align)

    def __repr__(self) -> str:
        return f"allocator(align={self.align})"

    def __enter__(self) -> None:
        _switch_to((*_state.get().entered, self))

    def __exit__(self, *_: object) -> None:
        entered = _state.get().entered
        if self in entered:
            index = len(entered) - 1 - entered[::-1].index(self)
            _switch_to(entered[:index] + entered[index + 1 :])

    def __call__(self, function: _Function) -> _Function:
        def plain(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        def generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            return (yield from _Body(self).drive(function(*args, **kwargs)))

        async def coroutine(*args: Any, **kwargs: Any) -> Any:
            return await _Awaited(_Body(self), function(*args, **kwargs))

        async def async_generator(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
            body, steps = _Body(self), function(*args, **kwargs)
            step = _start_unregistered(steps)
            while True:
                try:
                    box = [await _Awaited(body, step)]
                except StopAsyncIteration:
                    return
                try:
                    step = steps.asend((yield box.pop()))
                except BaseException as error:
                    step = steps.athrow(error)

        wrapper: Callable[..., Any] = plain
        if inspect.isgeneratorfunction(function):
            wrapper = generator
        elif inspect.iscoroutinefunction(function):
            wrapper = coroutine
        elif inspect.isasyncgenfunction(function):
            wrapper = async_generator
        return cast(_Function, wraps(function)(wrapper))
