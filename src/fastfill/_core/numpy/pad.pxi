# `pad`, in the modes "constant" and "edge".
# Uses: arrays/cut_rows, arrays/filling, arrays/handlers, arrays/ownership, arrays/request
# Uses: arrays/scalars, arrays/values, numpy/arguments, numpy/stand_in

cimport family
cimport libfastfill as lib
cimport numpy as cnp
from cpython.object cimport PyObject
from libc.string cimport memcmp
from numpy cimport npy_intp
from numpy_api cimport is_integer, is_signed_scalar

import numpy as np

cdef bint TAKES_WIDTHS_BY_AXIS = np.lib.NumpyVersion(np.__version__) >= "2.4.0"

# Wider margins could overflow a sum. Larger values would be rounded in a list that holds a float.
cdef double MAX_WIDTH = 2.0 ** 30, MAX_INTEGER_VALUE = 2.0 ** 53


cdef tuple as_rows(pairs, int ndim):
    """Widths or values as one row for all axes, or one for each. A row has one entry for both
    sides, or two. None if they are not written so."""
    if cnp.PyArray_CheckExact(pairs) and cnp.PyArray_SIZE(pairs) <= 2 * ndim:
        pairs = pairs.tolist()
    if not is_list_or_tuple(pairs):
        return ((pairs,),)
    cdef tuple rows = tuple(pairs)
    if not (rows and is_list_or_tuple(rows[0])):
        return (rows,) if 1 <= len(rows) <= 2 else None
    cdef Py_ssize_t length = len(rows[0])
    if not (1 <= length <= 2 and (len(rows) == 1 or len(rows) == ndim)):
        return None
    for row in rows:
        if not is_list_or_tuple(row) or len(row) != length:
            return None
    return rows


cdef inline object entry_of(tuple rows, int axis, int side):
    row = rows[axis if len(rows) > 1 else 0]
    if type(row) is tuple:
        return (<tuple>row)[side if len(<tuple>row) > 1 else 0]
    return (<list?>row)[side if len(<list>row) > 1 else 0]


cdef list spell_out_widths(dict by_axis, int ndim):
    cdef list rows = [(0, 0)] * ndim
    for axis, width in by_axis.items():
        rows[axis] = width if type(width) is tuple and len(width) == 2 else (width, width)
        if type(rows[axis][0]) is not int or type(rows[axis][1]) is not int:
            return None
    return rows


cdef bint read_widths(widths, int ndim, family.ff_padded_axis *axes) except -1:
    cdef npy_intp[2] pair
    cdef int axis, side
    if type(widths) is int:
        if not read_plain_size(<PyObject *>widths, pair) or pair[0] >= MAX_WIDTH:
            return False
        for axis in range(ndim):
            axes[axis].before = axes[axis].after = pair[0]
        return True
    if type(widths) is dict and TAKES_WIDTHS_BY_AXIS:
        widths = spell_out_widths(widths, ndim)
    elif cnp.PyArray_CheckExact(widths) and not cnp.PyArray_ISSIGNED(widths):
        return False
    rows = as_rows(widths, ndim)
    if rows is None:
        return False
    for axis in range(ndim):
        for side in range(2):
            width = entry_of(rows, axis, side)
            if not (
                (type(width) is int or is_signed_scalar(width))
                and read_plain_size(<PyObject *>width, &pair[side])
                and pair[side] < MAX_WIDTH
            ):
                return False
        axes[axis].before, axes[axis].after = pair[0], pair[1]
    return True


cdef bint read_values(values, int ndim, cnp.dtype dtype, Element *elements) except -1:
    cdef npy_intp number
    cdef int index
    if encode_scalar(values, dtype, elements):
        for index in range(1, 2 * ndim):
            elements[index] = elements[0]
        return True
    if cnp.PyArray_CheckExact(values) and not cnp.PyArray_ISNUMBER(values):
        return False
    rows = as_rows(values, ndim)
    if rows is None:
        return False
    for index in range(2 * ndim):
        value = entry_of(rows, index // 2, index % 2)
        if not encode_scalar(value, dtype, &elements[index]) or (
            is_list_or_tuple(values)
            and is_integer(value)
            and not (read_index(value, &number) and abs(<double>number) < MAX_INTEGER_VALUE)
        ):
            return False
    return True


cdef object pad_source(cnp.ndarray source, cnp.dtype dtype, int ndim, family.ff_padded_axis *given,
                       Element *values):
    """`values` is NULL for the mode "edge"."""
    cdef Request request
    cdef family.ff_padded_axis[lib.FASTFILL_MAX_DIMS] axes
    cdef size_t size = dtype.itemsize
    cdef bint has_one_value = True
    cdef int axis, side
    start_request(&request, HALF_LINE)
    if source.descr is not dtype or source.ndim != ndim:  # reading the arguments ran Python
        return NotImplemented
    request.ndim = ndim
    if cnp.PyArray_ISFORTRAN(source):
        request.order = F_ORDER
    for axis in range(ndim):
        given[axis].length, given[axis].stride = source.shape[axis], source.strides[axis]
        request.dims[axis] = given[axis].before + given[axis].length + given[axis].after
        for side in range(2 if values != NULL else 0):
            given[axis].values[side] = values[2 * axis + side].bytes
            has_one_value &= memcmp(&values[2 * axis + side], values, size) == 0
        axes[ndim - 1 - axis if request.order == F_ORDER else axis] = given[axis]
    cdef size_t count = count_elements(&request, dtype), kept = cnp.PyArray_SIZE(source)
    if not count or (values == NULL and not kept):
        return NotImplemented
    if request.order == F_ORDER and not has_one_value:
        return NotImplemented  # with the axes reversed, the wrong one would decide the corners
    cdef family.ff_margins margins = (
        family.FF_EDGE_MARGINS if values == NULL else family.FF_CONSTANT_MARGINS
    )
    cdef const char *data = source.data
    cdef cnp.ndarray array
    cdef bint is_mostly_margin = kept < count // 8
    cdef bint has_large_margins = count * size >= LAZY_MARGINS_FROM and count - kept >= count // 8
    if values != NULL and has_one_value and is_zero(values.bytes, size) and (
        is_mostly_margin or has_large_margins
    ):
        array = create_repeating(&request, dtype, count * size, b"", 1)
        margins = family.FF_MARGINS_AS_THEY_ARE
    else:
        array = create_to_write(&request, dtype)
    cdef char *to = array.data
    thread = release_gil_for(count * size)
    family.ff_pad(to, data, ndim, axes, margins, size)
    regain_gil(thread)
    return array


# The other modes' keywords are listed, because declining by an exception is slow.
@stands_in
def fast_pad(array, pad_width, mode="constant", *, constant_values=ABSENT, end_values=ABSENT,
             reflect_type=ABSENT, stat_length=ABSENT):
    cdef family.ff_padded_axis[lib.FASTFILL_MAX_DIMS] axes
    cdef Element[2 * lib.FASTFILL_MAX_DIMS] values
    if not (
        end_values is reflect_type is stat_length is ABSENT
        and type(mode) is str
        and (<str>mode == "constant" or (<str>mode == "edge" and constant_values is ABSENT))
        and cnp.PyArray_CheckExact(array)
        and is_source(array)
    ):
        return NotImplemented
    cdef cnp.ndarray source = <cnp.ndarray>array
    cdef cnp.dtype dtype = source.descr
    cdef int ndim = source.ndim
    if not (ndim and read_widths(pad_width, ndim, axes)):
        return NotImplemented
    if <str>mode == "edge":
        return pad_source(source, dtype, ndim, axes, NULL)
    if not read_values(0 if constant_values is ABSENT else constant_values, ndim, dtype, values):
        return NotImplemented
    return pad_source(source, dtype, ndim, axes, values)
