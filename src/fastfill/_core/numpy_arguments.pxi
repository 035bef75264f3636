# Reading shapes, orders and prototypes as NumPy does, and handing rare calls back to it.


cdef inline int read_numpy_shape(shape, Request *request) except -1:
    cdef cnp.PyArray_Dims dims
    if not read_plain_shape(shape, request):
        PyArray_IntpConverter(shape, &dims)
        set_dims(request, dims.len, dims.ptr)
        PyDimMem_FREE(dims.ptr)
    return 0


cdef inline int read_order(order, Request *request) except -1:
    cdef cnp.NPY_ORDER converted = cnp.NPY_CORDER
    if order is not "C":
        PyArray_OrderConverter(order, &converted)
        if converted == cnp.NPY_FORTRANORDER:
            request.order = F_ORDER
        elif converted != cnp.NPY_CORDER:
            raise ValueError("only 'C' or 'F' order is permitted")
    return 0


cdef inline int read_order_like(order, cnp.ndarray prototype, cnp.dtype dtype,
                                Request *request) except -1:
    cdef cnp.NPY_ORDER converted = cnp.NPY_KEEPORDER
    if order is not "K":
        PyArray_OrderConverter(order, &converted)
    if converted == cnp.NPY_FORTRANORDER or (
        converted == cnp.NPY_ANYORDER and cnp.PyArray_ISFORTRAN(prototype)
    ):
        request.order = F_ORDER
    elif (
        converted == cnp.NPY_KEEPORDER
        and request.ndim == prototype.ndim > 1
        and not cnp.PyArray_IS_C_CONTIGUOUS(prototype)
    ):
        if cnp.PyArray_IS_F_CONTIGUOUS(prototype):
            request.order = F_ORDER
        else:
            keep_stride_order(request, prototype, with_size(dtype).itemsize)
    return 0


cdef inline bint is_cpu(device) except -1:
    return device is None or (type(device) is str and device == "cpu")


cdef inline bint wants_plain_array(device, like) except -1:
    return (like is None or cnp.PyArray_CheckExact(like)) and is_cpu(device)


cdef cnp.dtype infer_numpy_dtype(value):
    """The dtype of `numpy.asarray(value)` for a number, without making the array; else None."""
    cdef int overflow
    if type(value) is float:
        return FLOAT64
    if type(value) is int:
        number = PyLong_AsLongLongAndOverflow(value, &overflow)
        return INTP if not overflow and <npy_intp>number == number else None
    if type(value) is bool:
        return BOOL
    if type(value) is complex:
        return COMPLEX128
    return <cnp.dtype>COMMON_DTYPES.get(type(value)) if is_numpy_scalar(value) else None


cdef object forward(function, tuple arguments, dtype, order, default_order, device, dict keywords):
    """Calls NumPy's function. Defaults are left out, as a duck array may not know them all."""
    if dtype is not None:
        keywords["dtype"] = dtype
    if order is not default_order:
        keywords["order"] = order
    if device is not None:
        keywords["device"] = device
    return function(*arguments, **keywords)
