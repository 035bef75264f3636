# What a dtype argument means at the top level. Other libraries' dtypes are known by their
# attributes, so that none of those libraries is imported.

from importlib import import_module

cdef cnp.dtype STRING = OBJECT

# The names whose meaning is not NumPy's.
cdef dict TENSORFLOW_NAMES = {
    "float": "float32", "string": "object",
    "qint8": "int8", "quint8": "uint8", "qint16": "int16", "quint16": "uint16", "qint32": "int32",
}

# The values of TensorFlow's DataType enumeration, from 1. Those from 101 are reference types.
cdef tuple ENUMERATED_NAMES = tuple("""
    float32 float64 int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 bfloat16
    qint16 quint16 uint16 complex128 float16 resource variant uint32 uint64 float8_e5m2
    float8_e4m3fn float8_e4m3fnuz float8_e4m3b11fnuz float8_e5m2fnuz int4 uint4 int2 uint2
    float4_e2m1fn
""".split())

cdef tuple ML_PREFIXES = ("bfloat16", "float8_", "float6_", "float4_")
cdef tuple ML_INTEGERS = ("int4", "uint4", "int2", "uint2")

cdef tuple OBJECT_TYPES = (object, np.object_, np.dtypes.ObjectDType)

cdef Spellings TENSORFLOW_SPELLINGS

# The other names and types that have been used.
cdef dict known_spellings = {}
cdef enum:
    MAX_KNOWN_SPELLINGS = 256


cdef inline cnp.dtype read_tensorflow_dtype(PyObject *spelling):
    if not is_given(spelling):
        return FLOAT32
    if is_dtype(spelling):
        return canonical(<cnp.dtype>spelling)
    cdef PyObject *dtype = look_up(&TENSORFLOW_SPELLINGS, spelling)
    return resolve_once(<object>spelling) if dtype == NULL else <cnp.dtype>dtype


cdef cnp.dtype resolve_once(spelling):
    if type(spelling) is not type and type(spelling) is not str:
        return resolve(spelling)
    known = known_spellings.get(spelling)
    if known is None:
        if len(known_spellings) >= MAX_KNOWN_SPELLINGS:
            known_spellings.clear()
        known = known_spellings[spelling] = resolve(spelling)
    return <cnp.dtype>known


cdef inline cnp.dtype canonical(cnp.dtype dtype):
    """A NumPy dtype as TensorFlow takes it: native, and with every kind of text as `string`."""
    if is_number(dtype) and cnp.PyArray_ISNBO(dtype.byteorder):
        return dtype
    return canonical_uncommon(dtype)


cdef bint is_native(cnp.dtype dtype) except -1:
    """`dtype.isnative` overlooks subarrays."""
    if cnp.PyDataType_HASSUBARRAY(dtype):
        return is_native(dtype.base)
    if cnp.PyDataType_HASFIELDS(dtype):
        for field in (<dict>dtype.fields).values():
            if not is_native((<tuple>field)[0]):
                return False
    return cnp.PyArray_ISNBO(dtype.byteorder)


cdef cnp.dtype canonical_uncommon(cnp.dtype dtype):
    if dtype.type_num in (cnp.NPY_OBJECT, cnp.NPY_STRING, cnp.NPY_UNICODE, NPY_VSTRING):
        return STRING
    if cnp.PyDataType_HASFIELDS(dtype) and len(field_names(dtype)) == 1:
        name = field_names(dtype)[0]  # TensorFlow gives NumPy its quantized types as such records
        if name.startswith("q") and name in TENSORFLOW_NAMES:
            if dtype == np.dtype([(name, TENSORFLOW_NAMES[name])]):
                return dtype[0]
    return dtype if is_native(dtype) else dtype.newbyteorder("=")


cdef int refuse_dtype(given, cause) except -1:
    raise TypeError(f"dtype is not one that an array can have: {brief(given)}") from cause


cdef cnp.dtype from_numpy(spelling, given):
    try:
        return read_dtype(<PyObject *>spelling)
    except (TypeError, ValueError, SyntaxError) as error:
        refuse_dtype(given, error)


cdef cnp.dtype from_name(str name, given):
    name = name.removesuffix("_ref")
    if name.startswith(ML_PREFIXES) or name in ML_INTEGERS:
        try:
            import_module("ml_dtypes")  # which teaches NumPy the names
        except ImportError as error:
            raise ImportError(
                f"dtype {name} needs ml_dtypes: install fastfill's extra `ml`, "
                "or run `pip install ml_dtypes`"
            ) from error
    dtype = from_numpy(TENSORFLOW_NAMES.get(name, name), given)
    if dtype.type_num in (cnp.NPY_STRING, cnp.NPY_UNICODE) and dtype.itemsize:
        return dtype.newbyteorder("=")  # "S5" is no spelling of TensorFlow's, so it is NumPy's
    return canonical(dtype)


cdef cnp.dtype resolve(spelling):
    if type(spelling) is list:
        return canonical(from_numpy(spelling, spelling))
    if spelling is int or (isinstance(spelling, str) and spelling == "int"):
        raise TypeError(f"dtype={spelling!r} does not say how wide: use int32 or int64")
    if spelling is float:
        return FLOAT32
    if isinstance(spelling, str):
        return from_name(str(spelling), spelling)
    if type(spelling) is int and 0 < spelling < 200 and 0 < spelling % 100 <= len(ENUMERATED_NAMES):
        return from_name(ENUMERATED_NAMES[spelling % 100 - 1], spelling)
    if cnp.PyArray_Check(spelling):
        return canonical((<cnp.ndarray>spelling).descr)
    if hasattr(spelling, "as_datatype_enum"):
        return from_name(spelling.name, spelling)
    if type(spelling).__module__ == "torch" and type(spelling).__name__ == "dtype":
        return from_name(str(spelling).removeprefix("torch."), spelling)
    dtype = from_numpy(spelling, spelling)
    if dtype is OBJECT and isinstance(spelling, type) and spelling not in OBJECT_TYPES:
        refuse_dtype(spelling, None)  # NumPy takes any class that it does not know as `object`
    return canonical(dtype)


cpdef cnp.dtype as_dtype(type_value):
    """The NumPy dtype that a top-level `dtype` argument stands for.

    >>> ff.as_dtype(float)
    dtype('float32')
    """
    return read_tensorflow_dtype(<PyObject *>type_value)


learn_spellings(&TENSORFLOW_SPELLINGS, COMMON_SPELLINGS, as_dtype)
