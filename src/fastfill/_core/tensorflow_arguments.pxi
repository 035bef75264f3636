# Reading shapes and options for the top-level functions.

from cpython.sequence cimport PySequence_Check
from reprlib import repr as brief


cdef inline int read_options(const Arguments *arguments, Request *request) except -1:
    start_request(request)
    if arguments.align != NULL:
        request.align = read_align(<object>arguments.align)
    if is_given(arguments.lazy):
        lazy = read_flag(<object>arguments.lazy, "lazy")
        request.paging = lib.FASTFILL_PAGING_LAZY if lazy else lib.FASTFILL_PAGING_EAGER
    return 0


cdef inline int read_shape(shape, Request *request, str name) except -1:
    if not read_plain_shape(shape, request):
        read_uncommon_shape(shape, request, name)
    return 0


cdef object as_python(value):
    """An array or tensor as Python numbers, which keep apart integers, floats and Booleans."""
    if type(value) is int or not hasattr(value, "dtype") or not hasattr(value, "shape"):
        return value
    if len(value.shape) > 1 or (len(value.shape) and value.shape[0] > lib.FASTFILL_MAX_DIMS):
        return value  # too large to be a shape; the caller refuses it unread
    array = value if hasattr(value, "tolist") else np.asarray(value)
    return value if getattr(array.dtype, "kind", "") in ("m", "M") else array.tolist()


cdef bint is_sequence(value) except -1:
    return (
        PySequence_Check(value)
        and not isinstance(value, (str, bytes, bytearray))
        and not hasattr(value, "keys")
    )


cdef npy_intp read_size(size, str name, whole) except -1:
    """One dimension of the argument `name`, whose value is `whole`."""
    size = as_python(size)
    if type(size) is not int:
        if size is None or (type(size) is float and isnan(size)):  # Dask's unknown size
            raise ValueError(f"{name} must be fully known, not {brief(whole)}")
        if is_sequence(size):
            raise ValueError(f"{name} has too many levels of nesting: {brief(whole)}")
        if type(size) is bool or not PyIndex_Check(size):
            raise TypeError(f"{name} must be made of integers, not {brief(whole)}")
        size = PyNumber_Index(size)
    if size < 0:
        raise ValueError(f"negative dimensions are not allowed: {name}={brief(whole)}")
    if size > PY_SSIZE_T_MAX:
        raise ValueError(f"array is too big: {name}={brief(whole)}")
    return size


cdef int read_uncommon_shape(shape, Request *request, str name) except -1:
    if cnp.PyArray_CheckExact(shape) and cnp.PyArray_SIZE(shape) <= lib.FASTFILL_MAX_DIMS:
        if cnp.PyArray_ISINTEGER(shape) and cnp.PyArray_NDIM(shape) <= 1:
            if read_plain_shape(cnp.PyArray_ToList(shape), request):
                return 0
    sizes = as_python(shape)
    if hasattr(sizes, "dtype") and len(getattr(sizes, "shape", ())) > 1:
        sizes = (sizes,)  # which read_size refuses, even if it has no rows
    if type(sizes) is not tuple and type(sizes) is not list and type(sizes) is not range:
        if not is_sequence(sizes):
            sizes = (sizes,)
        elif getattr(sizes, "rank", 0) is None:
            raise ValueError(f"{name} must be fully known, not {brief(shape)}")
    request.ndim = 0
    for size in sizes:
        if request.ndim == lib.FASTFILL_MAX_DIMS:
            raise ValueError(
                f"{name} has more than {lib.FASTFILL_MAX_DIMS} dimensions: {brief(shape)}"
            )
        append_dim(request, read_size(size, name, shape))
    return 0
