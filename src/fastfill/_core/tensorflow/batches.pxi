# The arrays that a training batch is made of: `one_hot`, `sequence_mask` and `pad_sequences`.
# Uses: arrays/creation, arrays/cut_rows, arrays/dtypes, arrays/filling, arrays/options
# Uses: arrays/request, arrays/scalars, arrays/values, tensorflow/arguments, tensorflow/constant
# Uses: tensorflow/creation, tensorflow/dtypes

cimport family
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy
from numpy cimport npy_intp

from reprlib import repr as brief

import numpy as np

from fastfill import _batches, _tensors


cdef cnp.ndarray as_int64(values, str name):
    """A C-ordered array."""
    if not cnp.PyArray_CheckExact(values):
        _tensors.require(values, name)
        values = np.asarray(values)
    if not cnp.PyArray_ISINTEGER(values) and cnp.PyArray_SIZE(values):
        raise TypeError(f"{name} must be integers, not {values.dtype}")
    if cnp.PyArray_ISUNSIGNED(values) and cnp.PyArray_ITEMSIZE(values) == 8:
        values = np.minimum(values, 2**63 - 1)
    return cnp.PyArray_FROM_OTF(
        values, cnp.NPY_INT64, cnp.NPY_ARRAY_CARRAY_RO | cnp.NPY_ARRAY_FORCECAST
    )


cdef cnp.ndarray read_level(value, str name, cnp.dtype dtype):
    level = create_constant(value, dtype, None)
    if level.ndim:
        raise ValueError(f"{name} must be a scalar, but has shape {(<object>level).shape}")
    return level


cdef void scatter(char *to, const int64_t *indices, size_t count, size_t depth, size_t inner,
                  const char *element, size_t size) noexcept nogil:
    cdef size_t position, within = 0
    cdef uint64_t index
    for position in range(count):
        index = indices[position]
        if index < depth:
            store_element(to + (index * inner + within) * size, element, size)
        within += 1
        if within == inner:
            to, within = to + depth * inner * size, 0


def one_hot(indices=MISSING, depth=MISSING, on_value=None, off_value=None, axis=None, dtype=None,
            name=None, *, align=64, lazy=None):
    """one_hot(indices, depth, on_value=None, off_value=None, axis=None, dtype=None, name=None, \
*, align=64, lazy=None)\n--\n
    An array with a new axis of length `depth`, which holds `on_value` at each index and
    `off_value` elsewhere. An index that is out of range gives only `off_value`.

    >>> ff.one_hot([0, 2, -1], 3)
    array([[1., 0., 0.],
           [0., 0., 1.],
           [0., 0., 0.]], dtype=float32)
    """
    cdef Request request
    read_options(align, lazy, &request)
    cdef npy_intp length = read_size(depth, "depth"), along
    cdef cnp.dtype resolved = None if dtype is None else read_tensorflow_dtype(dtype)
    cdef cnp.ndarray on = None if on_value is None else read_level(on_value, "on_value", resolved)
    cdef cnp.ndarray off = (
        None if off_value is None else read_level(off_value, "off_value", resolved)
    )
    if on is not None and off is not None and on.descr != off.descr:
        raise TypeError(f"on_value is {on.descr}, but off_value is {off.descr}: pass dtype=")
    if resolved is None:
        resolved = on.descr if on is not None else off.descr if off is not None else FLOAT32
    if cnp.PyDataType_HASSUBARRAY(resolved):
        raise TypeError(f"dtype must not be a subarray: {resolved}")
    if on is None and not is_native_number(resolved):
        start_request(&request, request.align)
        on = create_tensor(&request, resolved, ONES, None)
        read_options(align, lazy, &request)
    position = -1 if axis is None else read_integer(axis, "axis")
    cdef cnp.ndarray chosen = as_int64(indices, "indices")
    if not -1 <= position <= chosen.ndim:
        raise ValueError(f"axis must be from -1 to {chosen.ndim}, not {position}")
    along = chosen.ndim if position == -1 else position
    cdef size_t count = cnp.PyArray_SIZE(chosen), size = resolved.itemsize
    cdef size_t inner = cnp.PyArray_MultiplyList(chosen.shape + along, chosen.ndim - <int>along)
    set_dims(&request, <int>along, chosen.shape)
    append_dim(&request, length)
    for index in range(along, chosen.ndim):
        append_dim(&request, chosen.shape[index])
    array = create_tensor(&request, resolved, ZEROS if off is None else VALUE, off)
    if not is_plain(resolved):
        _batches.scatter_objects(array, chosen, along, on)
        return array
    cdef const char *element = one_of(resolved) if on is None else on.data
    cdef char *to = array.data
    cdef const int64_t *data = <int64_t *>chosen.data
    thread = release_gil_for(count * sizeof(int64_t))
    scatter(to, data, count, length, inner, element, size)
    regain_gil(thread)
    return array


def sequence_mask(lengths=MISSING, maxlen=None, dtype=bool, name=None, *, align=64):
    """sequence_mask(lengths, maxlen=None, dtype='bool', name=None, *, align=64)\n--\n
    An array with a new last axis of length `maxlen`, whose first `lengths` elements are set.

    >>> ff.sequence_mask([1, 3], dtype=ff.int8)
    array([[1, 0, 0],
           [1, 1, 1]], dtype=int8)
    """
    cdef Request request
    cdef family.ff_cut_rows job
    cdef npy_intp index
    read_options(align, None, &request)
    resolved = BOOL if dtype is None else read_tensorflow_dtype(dtype)
    if not is_plain(resolved) or cnp.PyDataType_HASSUBARRAY(resolved):
        raise TypeError(f"a mask cannot have dtype {resolved}")
    cdef int64_t width = 0 if maxlen is None else read_size(maxlen, "maxlen")
    one = cast_one(resolved)
    zero = bytes(resolved.itemsize)
    cdef cnp.ndarray cuts = as_int64(lengths, "lengths")
    job.cuts, job.matrix_rows = <int64_t *>cuts.data, 0
    for index in range(cnp.PyArray_SIZE(cuts) if maxlen is None else 0):
        width = max(width, job.cuts[index])
    set_dims(&request, cuts.ndim, cuts.shape)
    append_dim(&request, <npy_intp>width)
    if count_elements(&request, resolved) == 0:
        return create(&request, resolved, ZEROS, None)
    job.left, job.right = family.ff_side(NULL, one.data), family.ff_side(NULL, zero)
    return create_cut_rows(&request, resolved, &job)


cdef bint copy_numbers(char *to, sequence, Py_ssize_t first, Py_ssize_t count,
                       cnp.dtype dtype) except -1:
    """Copies part of a flat sequence. False if that is for NumPy, perhaps after some writes."""
    cdef Element element
    cdef Py_ssize_t index, size = dtype.itemsize
    if is_list_or_tuple(sequence):
        for index in range(first, first + count):
            item = (<list>sequence)[index] if type(sequence) is list else (<tuple>sequence)[index]
            if not encode_scalar(item, dtype, &element):
                return False
            store_element(to + (index - first) * size, element.bytes, size)
        return True
    if not cnp.PyArray_CheckExact(sequence):
        return False
    cdef cnp.ndarray array = <cnp.ndarray>sequence
    if array.ndim != 1 or array.shape[0] < first + count or not cnp.PyArray_ISCARRAY_RO(array):
        return False
    if is_alike(array.descr, dtype):
        memcpy(to, array.data + first * size, count * size)
        return True
    if not (is_alike(array.descr, INT64) and is_alike(dtype, INT32)):  # the usual token arrays
        return False
    for index in range(count):
        (<int32_t *>to)[index] = <int32_t>(<int64_t *>array.data)[first + index]
    return True


cdef inline Py_ssize_t length_of(sequence) except -1:
    try:
        return len(sequence)
    except TypeError:
        raise ValueError(
            f"sequences must be a list of sequences, but {brief(sequence)} has no length"
        ) from None


cdef bint is_pre(side, str name) except -1:
    if not isinstance(side, str) or (side != "pre" and side != "post"):
        raise ValueError(f'{name} must be "pre" or "post", not {side!r}')
    return side == "pre"


def pad_sequences(sequences=MISSING, maxlen=None, dtype="int32", padding="pre", truncating="pre",
                  value=0.0, *, align=64):
    """pad_sequences(sequences, maxlen=None, dtype='int32', padding='pre', truncating='pre', \
value=0.0, *, align=64)\n--\n
    The sequences as the rows of one array, each padded or cut to `maxlen`, by default the longest.
    As in Keras, `dtype` has NumPy's meaning.

    >>> ff.pad_sequences([[1], [2, 3]])
    array([[0, 1],
           [2, 3]], dtype=int32)
    """
    cdef Request request
    read_options(align, None, &request)
    cdef bint pads_first = is_pre(padding, "padding"), cuts_first = is_pre(truncating, "truncating")
    if not is_list_or_tuple(sequences):
        _tensors.require(sequences, "sequences")
        length_of(sequences)
    cdef tuple rows = tuple(sequences)
    cdef Py_ssize_t index, length, kept, start, skipped, width = 0
    sample = None
    for row in rows:
        length = length_of(row)
        width = max(width, length)
        if sample is None and length:
            sample = row
    if maxlen is not None:
        width = read_size(maxlen, "maxlen")
    resolved = read_dtype(dtype)
    if isinstance(value, str) and not (is_text(resolved) or resolved.kind in b"OT"):
        raise ValueError(f"value={value!r} is text, which dtype {resolved} cannot hold")
    request.ndim, request.dims[0], request.dims[1] = 2, len(rows), width
    if sample is not None and not (is_list_or_tuple(sample) and is_python_scalar(sample[0])):
        for size in np.asarray(sample).shape[1:]:
            append_dim(&request, size)
    array = create(&request, resolved, VALUE, value)
    cdef bint is_flat = array.ndim == 2 and is_native_number(resolved)
    for index in range(len(rows)):
        row = rows[index]
        length = len(row)
        kept = min(length, width)
        start, skipped = (width - kept) * pads_first, (length - kept) * cuts_first
        if kept and not (is_flat and copy_numbers(
            array.data + (index * width + start) * resolved.itemsize, row, skipped, kept, resolved
        )):
            _batches.place_row(array, index, start, row[skipped:skipped + kept], resolved)
    return array
