"""Which bytes of an element hold its value. Records have gaps, and long doubles have padding."""

from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_LONG_DOUBLE_BYTES = np.dtype(np.longdouble).itemsize
# An x87 long double has 63 stored fraction bits, and takes 10 of its 12 or 16 bytes.
_LONG_DOUBLE_PADDING = _LONG_DOUBLE_BYTES - 10 if np.finfo(np.longdouble).nmant == 63 else 0


class Span(NamedTuple):
    """`size` bytes from `start`, which occur `times` times, `stride` bytes apart."""

    start: int
    size: int
    times: int = 1
    stride: int = 0


def _shifted(spans: list[Span], offset: int) -> list[Span]:
    return [span._replace(start=span.start + offset) for span in spans]


def _repeated(spans: list[Span], times: int, stride: int) -> list[Span]:
    """The spans of a subarray. Of two nested repetitions, the shorter is spelled out."""
    result = []
    for start, size, own_times, own_stride in spans:
        few, many = sorted([(own_times, own_stride), (times, stride)])
        result += [Span(start + step * few[1], size, *many) for step in range(few[0])]
    return result


def _joined(spans: list[Span]) -> list[Span]:
    """In order of address, with single spans that touch or overlap made one."""
    result: list[Span] = []
    for span in sorted(span for span in spans if span.size and span.times):
        last = result[-1] if result else None
        if last and last.times == span.times == 1 and span.start <= last.start + last.size:
            result[-1] = Span(last.start, max(last.size, span.start + span.size - last.start))
        else:
            result.append(span)
    return result


def _between(spans: list[Span], itemsize: int) -> list[Span]:
    singles = [Span(s.start + step * s.stride, s.size) for s in spans for step in range(s.times)]
    edges = [Span(0, 0), *_joined(singles), Span(itemsize, 0)]
    return [Span(a.start + a.size, b.start - a.start - a.size) for a, b in pairwise(edges)]


def _divide(dtype: np.dtype[Any], padding: int) -> tuple[list[Span], list[Span]]:
    """The spans that hold data, and the rest. A long double has `padding` unused bytes."""
    used: list[Span] = []
    unused: list[Span] = []
    if dtype.char in "gG" and padding:
        size, parts = _LONG_DOUBLE_BYTES - padding, dtype.itemsize // _LONG_DOUBLE_BYTES
        used = [Span(0 if dtype.isnative else padding, size, parts, _LONG_DOUBLE_BYTES)]
        unused = _between(used, dtype.itemsize)
    elif dtype.subdtype and dtype.itemsize:
        stride = dtype.base.itemsize
        used, unused = (
            _repeated(spans, dtype.itemsize // stride, stride)
            for spans in _divide(dtype.base, padding)
        )
    elif dtype.kind == "V" and dtype.fields is not None:
        fields = [dtype.fields[name][:2] for name in dtype.names or ()]
        for inner, offset in fields:
            inner_used, inner_unused = _divide(inner, padding)
            used += _shifted(inner_used, offset)
            unused += _shifted(inner_unused, offset)
        extents = [Span(offset, inner.itemsize) for inner, offset in fields]
        if unused and sum(s.size for s in _joined(extents)) < sum(s.size for s in extents):
            unused = _between(used, dtype.itemsize)  # one field may lie in another's gap
        else:
            unused += _between(extents, dtype.itemsize)
    unused = _joined(unused)
    return (_joined(used) if unused else [Span(0, dtype.itemsize)]), unused


def _as_table(spans: list[Span]) -> NDArray[np.intp]:
    return np.array(spans, np.intp).reshape(-1, len(Span._fields))


@lru_cache(64)
def field_spans(dtype: np.dtype[Any]) -> NDArray[np.intp] | None:
    """The spans that a record's fields take, or None if they take all of it."""
    used, unused = _divide(dtype, 0)
    return _as_table(used) if unused else None


@lru_cache(64)
def padding_spans(dtype: np.dtype[Any]) -> NDArray[np.intp] | None:
    """The spans that hold no data, or None if there are none."""
    unused = _divide(dtype, _LONG_DOUBLE_PADDING)[1]
    return _as_table(unused) if unused else None


def copy_fields(target: NDArray[Any], source: NDArray[Any], where: Any) -> None:
    """Copy records of one dtype without their gaps. Unlike spans, this suits references."""
    if target.dtype.names is None or field_spans(target.dtype) is None:
        np.copyto(target, source, where=where)
        return
    for name in target.dtype.names:
        subarray_axes = (np.newaxis,) * target.dtype[name].ndim
        copy_fields(target[name], source[name], np.asarray(where)[(..., *subarray_axes)])
