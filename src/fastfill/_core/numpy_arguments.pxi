# Reading shapes, orders and prototypes as NumPy does.

cdef object C_NAME = intern("C"), K_NAME = intern("K")


cdef inline int read_numpy_shape(shape, Request *request) except -1:
    cdef cnp.PyArray_Dims dims
    if not read_plain_shape(shape, request):
        PyArray_IntpConverter(shape, &dims)
        set_dims(request, dims.len, dims.ptr)
        PyDimMem_FREE(dims.ptr)
    return 0


cdef inline int read_order(PyObject *order, Request *request) except -1:
    cdef cnp.NPY_ORDER converted = cnp.NPY_CORDER
    if order != NULL and order != <PyObject *>C_NAME:
        PyArray_OrderConverter(<object>order, &converted)
        if converted == cnp.NPY_FORTRANORDER:
            request.order = F_ORDER
        elif converted != cnp.NPY_CORDER:
            raise ValueError("only 'C' or 'F' order is permitted")
    return 0


cdef inline int read_order_like(PyObject *order, cnp.ndarray prototype, cnp.dtype dtype,
                                Request *request) except -1:
    cdef cnp.NPY_ORDER converted = cnp.NPY_KEEPORDER
    if order != NULL and order != <PyObject *>K_NAME:
        PyArray_OrderConverter(<object>order, &converted)
    if converted == cnp.NPY_FORTRANORDER or (
        converted == cnp.NPY_ANYORDER and cnp.PyArray_ISFORTRAN(prototype)
    ):
        request.order = F_ORDER
    elif (
        converted == cnp.NPY_KEEPORDER
        and not cnp.PyArray_IS_C_CONTIGUOUS(prototype)
        and request.ndim == prototype.ndim > 1
    ):
        if cnp.PyArray_IS_F_CONTIGUOUS(prototype):
            request.order = F_ORDER
        else:
            keep_stride_order(request, prototype, with_size(dtype).itemsize)
    return 0


cdef inline bint is_cpu(PyObject *device) except -1:
    return not is_given(device) or (type(<object>device) is str and <str>device == "cpu")


cdef inline bint wants_plain_array(PyObject *device, PyObject *like) except -1:
    if is_given(like) and (not cnp.PyArray_Check(<object>like) or overrides_numpy(<object>like)):
        return False
    return is_cpu(device)


cdef inline cnp.dtype infer_numpy_dtype(value):
    """The dtype of `numpy.asarray(value)` for a number, without making the array; else None."""
    cdef int overflow
    if type(value) is int:
        number = read_long_long(<PyObject *>value, &overflow)
        return INTP if not overflow and <npy_intp>number == number else None
    cdef PyObject *dtype = look_up(&NUMPY_SPELLINGS, <PyObject *>Py_TYPE(value))
    return None if dtype == NULL else <cnp.dtype>dtype
