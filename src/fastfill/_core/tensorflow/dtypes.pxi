# What a dtype argument means at the top level. `_dtype_names.py` has the names.
# Uses: arrays/dtypes

cimport numpy as cnp
from cpython.object cimport PyObject
from numpy_api cimport NPY_VSTRING

from fastfill._dtype_names import refuse_dtype, translate, translate_hashable, unquantize

cdef Spellings TENSORFLOW_SPELLINGS


cdef inline bint is_string(cnp.dtype dtype) noexcept:
    """TensorFlow's `string` is an object array of bytes."""
    return dtype.type_num == cnp.NPY_OBJECT


cdef inline cnp.dtype read_tensorflow_dtype(spelling):
    if is_dtype(spelling):
        return canonical(<cnp.dtype>spelling)
    cdef PyObject *dtype = look_up(&TENSORFLOW_SPELLINGS, spelling)
    return resolve(spelling) if dtype == NULL else <cnp.dtype>dtype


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
    if is_string(dtype) or is_text(dtype) or dtype.type_num == NPY_VSTRING:
        return OBJECT
    if cnp.PyDataType_HASFIELDS(dtype) and len(<dict>dtype.fields) == 1:
        dtype = unquantize(dtype)
    return dtype if is_native(dtype) else dtype.newbyteorder("=")


cdef cnp.dtype resolve(spelling):
    # Only the translation is remembered. NumPy reads the result each time, since it may warn.
    if type(spelling) is str or type(spelling) is type:
        translated = translate_hashable(spelling)
    else:
        translated = spelling if type(spelling) is list else translate(spelling)
    try:
        dtype = read_dtype(translated)
    except (TypeError, ValueError, SyntaxError) as error:
        raise refuse_dtype(spelling) from error
    if isinstance(spelling, str) and is_text(dtype) and dtype.itemsize:
        # "S5" is no spelling of TensorFlow's, so it has NumPy's meaning.
        return dtype if cnp.PyArray_ISNBO(dtype.byteorder) else dtype.newbyteorder("=")
    return canonical(dtype)


def as_dtype(type_value):
    """as_dtype(type_value)\n--\n
    The NumPy dtype that a top-level `dtype` argument stands for.

    >>> ff.as_dtype(float)
    dtype('float32')
    """
    return read_tensorflow_dtype(type_value)


learn_spellings(&TENSORFLOW_SPELLINGS, COMMON_SPELLINGS, as_dtype)
