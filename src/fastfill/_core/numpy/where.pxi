# `where` with three arguments.
# Uses: arrays/dtypes, arrays/filling, arrays/handlers, arrays/masks, arrays/ownership
# Uses: arrays/request, arrays/scalars, arrays/walking, numpy/arguments, numpy/stand_in

cimport family
cimport numpy as cnp
cimport numpy_api as npy
from cpython.object cimport PyObject
from numpy cimport npy_intp


cdef inline cnp.dtype own_dtype(side):
    """None for a Python number, whose dtype gives way to the other side's."""
    if cnp.PyArray_CheckExact(side):
        return (<cnp.ndarray>side).descr
    return cnp.PyArray_DescrFromScalar(side) if npy.is_numpy_scalar(side) else None


cdef inline cnp.dtype dtype_of_choice(x, y):
    """The result's dtype, or None if that is for NumPy to find."""
    cdef cnp.dtype first = own_dtype(x), second = own_dtype(y), wider
    if first is not None and second is not None:
        if is_alike(first, second):
            return first if is_movable(first) and is_movable(second) else None
        if not (is_native_number(first) and is_native_number(second)):
            return None
        wider = npy.PyArray_PromoteTypes(first, second)
        return wider if is_movable(first) and is_movable(second) else None
    if first is None and second is None:
        kind = max(python_kind(x), python_kind(y))
        return None if kind == NOT_PYTHON else (BOOL, INTP, FLOAT64, COMPLEX128)[kind]
    wider = second if first is None else first
    kind = python_kind(x if first is None else y)
    return wider if is_movable(wider) and is_number(wider) and kind <= number_kind(wider) else None


cdef inline char *read_choice(side, cnp.dtype dtype, Element *element) except? NULL:
    """The data of an array that needs no cast, or the encoded scalar; or NULL."""
    if cnp.PyArray_CheckExact(side):
        if is_alike((<cnp.ndarray>side).descr, dtype):
            return (<cnp.ndarray>side).data
        if (<cnp.ndarray>side).ndim:
            return NULL
        side = side[()]
    return element.bytes if encode_scalar(side, dtype, element) else NULL


cdef int lay_out_as_iterated(Request *request, tuple arrays, npy_intp itemsize) except -1:
    """The shape and strides that NumPy's iterator gives the result of an operation on these."""
    cdef void *operands[3]
    cdef cnp.npy_uint32[3] flags
    for index in range(3):
        operands[index], flags[index] = <PyObject *>arrays[index], npy.NPY_ITER_READONLY
    cdef npy.Iterator *iterator = npy.NpyIter_MultiNew(
        3, <void *>operands, npy.NPY_ITER_MULTI_INDEX | npy.NPY_ITER_DONT_NEGATE_STRIDES,
        cnp.NPY_KEEPORDER, cnp.NPY_NO_CASTING, flags, NULL,
    )
    request.ndim, request.order = npy.NpyIter_GetNDim(iterator), GIVEN_STRIDES
    npy.NpyIter_GetShape(iterator, request.dims)
    npy.NpyIter_CreateCompatibleStrides(iterator, itemsize, request.strides)
    return npy.NpyIter_Deallocate(iterator)


cdef void select_loop(char **data, const npy_intp *strides, npy_intp count,
                      const void *size) noexcept nogil:
    family.ff_select(data, <const ptrdiff_t *>strides, count, <size_t>size)


cdef inline bint has_axes(side) noexcept:
    return cnp.PyArray_CheckExact(side) and (<cnp.ndarray>side).ndim


@stands_in
def fast_where(condition, x=None, y=None, /):
    if x is None or y is None or not is_mask(condition) or not has_axes(condition):
        return NotImplemented
    cdef cnp.ndarray mask = <cnp.ndarray>condition, result
    cdef cnp.dtype dtype = dtype_of_choice(x, y)
    if dtype is None or cnp.PyArray_SIZE(mask) == 0:
        return NotImplemented
    cdef Request request
    cdef Element[2] elements
    cdef char *data[4]
    cdef size_t size = dtype.itemsize, count = cnp.PyArray_SIZE(mask)
    start_request(&request, HALF_LINE)
    data[2], data[3] = read_choice(x, dtype, &elements[0]), read_choice(y, dtype, &elements[1])
    if data[2] == NULL or data[3] == NULL:
        return NotImplemented
    cdef ptrdiff_t[4] steps = [size, 1, size * has_axes(x), size * has_axes(y)]
    if lie_alike(mask, <cnp.ndarray>x if steps[2] else mask) and (
        lie_alike(mask, <cnp.ndarray>y if steps[3] else mask)
    ):
        set_dims(&request, mask.ndim, mask.shape)
        result = create_to_write(&request, dtype)
        data[0], data[1] = result.data, mask.data
        thread = release_gil_for(count * size)
        family.ff_select(data, steps, count, size)
        regain_gil(thread)
        return result
    sources = (
        mask,
        x if steps[2] else as_scalar_array(data[2], dtype),
        y if steps[3] else as_scalar_array(data[3], dtype),
    )
    lay_out_as_iterated(&request, sources, size)
    result = create_to_write(&request, dtype)
    walk((result,) + sources, (dtype, BOOL, dtype, dtype), select_loop, <void *>size)
    return result
