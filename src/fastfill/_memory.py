"""Watching and steering the pool."""

from typing import NamedTuple

from fastfill import _core


class Stats(NamedTuple):
    """The pool's counters, for the whole process."""

    live_bytes: int  # requested and not yet freed
    cached_bytes: int  # freed and kept for reuse
    peak_bytes: int  # the highest live_bytes
    hits: int  # allocations served from the cache
    misses: int  # allocations served by the system


class Settings(NamedTuple):
    """The settings in force."""

    threads: int
    cache_bytes: int
    poison: bool


def stats() -> Stats:
    """The pool's counters.

    >>> before = ff.stats().live_bytes
    >>> array = ff.ones(1000, ff.uint8)
    >>> ff.stats().live_bytes - before
    1000
    """
    return Stats(**_core.get_stats())


def trim() -> int:
    """Give all cached memory back now, and return the byte count.

    >>> _ = ff.trim()
    >>> ff.stats().cached_bytes
    0
    """
    return _core.trim()


def configure(
    threads: int | None = None, cache_bytes: int | None = None, poison: bool | None = None
) -> Settings:
    """Set what is given, for the whole process, and return the settings in force.

    `threads` is the most that one fill uses; it is lowered to what the CPUs allow. `cache_bytes`
    bounds the memory kept for reuse, and 0 turns caching off. With `poison`, `empty` returns
    0xFF bytes, which exposes reads of data that was never set.

    >>> before = ff.configure()
    >>> ff.configure(threads=1).threads
    1
    >>> ff.configure(*before) == before
    True
    """
    return Settings(*_core.configure(threads, cache_bytes, poison))
