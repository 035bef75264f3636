# Turning values into arrays by TensorFlow's rules.


cdef cnp.ndarray as_strings(value, str name):
    """An object array of exact `bytes`. Text becomes UTF-8."""
    cdef cnp.ndarray strings
    if type(value) is str or type(value) is bytes:
        strings = cnp.PyArray_EMPTY(0, NULL, cnp.NPY_OBJECT, False)
        cnp.PyArray_SETITEM(strings, strings.data, value.encode() if type(value) is str else value)
        return strings
    strings = np.array(value, OBJECT, order="C")
    flat = strings.reshape(-1)
    for index, item in enumerate(flat):
        if cnp.PyArray_Check(item) or is_tensor(item):
            item = np.asarray(item).item()
        if not isinstance(item, (str, bytes)):
            raise TypeError(f"{name} must hold text or bytes for dtype string, not {brief(item)}")
        flat[index] = item.encode() if isinstance(item, str) else bytes(item)
    return strings


cdef cnp.ndarray EMPTY_STRING = as_strings(b"", "value")


cdef char *store_numbers(value, Request *shape, int depth, cnp.dtype dtype, char *at) except? NULL:
    """Encodes nested lists at `at`, and returns their end; NULL if they need NumPy."""
    cdef Element element
    cdef npy_intp index
    if depth == shape.ndim:
        if not encode_scalar(value, dtype, &element):
            return NULL
        store_element(at, element.bytes, dtype.itemsize)
        return at + dtype.itemsize
    if type(value) is not list and type(value) is not tuple:
        return NULL
    for index in range(shape.dims[depth]):
        item = (<list>value)[index] if type(value) is list else (<tuple>value)[index]
        at = store_numbers(item, shape, depth + 1, dtype, at)
        if at == NULL:
            break
    return at


cdef cnp.ndarray create_constant(value, wanted, shape):
    cdef Request own, request
    cdef Kind kind = NO_KIND
    cdef cnp.ndarray array
    start_request(&own)
    cdef cnp.dtype dtype = None if wanted is None else as_dtype(wanted)
    if dtype is not None and cnp.PyDataType_HASFIELDS(dtype):
        value = np.asarray(value, dtype)  # in which a tuple is a record, not an axis
    dtype = describe(value, &own, "value", dtype, &kind)
    if kind > kind_of(dtype):
        raise TypeError(f"value cannot be converted to dtype {dtype}: {brief(value)}")
    start_request(&request)
    if shape is None:
        set_dims(&request, own.ndim, own.dims)
    else:
        read_shape(shape, &request, "shape")
    cdef Py_ssize_t count = count_elements(&own, dtype)
    if count == count_elements(&request, dtype):
        if kind != NO_KIND and is_native_number(dtype):
            array = create(&request, dtype, EMPTY, NULL)
            if store_numbers(value, &own, 0, dtype, array.data) != NULL:
                return array
    elif count != 1:
        raise TypeError(
            f"value has {count} elements, which do not fill shape={shape_of(&request)}"
        )
    if dtype is STRING:
        source = as_strings(value, "value")
    elif cnp.PyArray_CheckExact(value):
        source = value
    else:
        source = np.asarray(value) if kind == NO_KIND else np.asarray(value, dtype)
    if shape is not None:
        source = source.reshape(() if count == 1 else shape_of(&request))
    return create(&request, dtype, VALUE, <PyObject *>source)
