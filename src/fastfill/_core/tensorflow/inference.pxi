# The shape and dtype that TensorFlow sees in a value. Tensors' data is never read.
# Uses: arrays/dtypes, arrays/request, arrays/scalars, arrays/values, tensorflow/arguments
# Uses: tensorflow/dtypes

cimport libfastfill as lib
cimport numpy as cnp
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.object cimport PyObject
from libc.math cimport fabs, isinf
from libc.stdint cimport INT32_MAX, INT32_MIN
from libc.string cimport strstr
from numpy cimport npy_intp
from numpy_api cimport NPY_HALF, NPY_USERDEF, is_integer, is_numpy_scalar
from python_api cimport read_long_long

from reprlib import repr as brief

import numpy as np

from fastfill import _tensors

# The least magnitudes that round to infinity.
cdef double FLOAT16_OVERFLOW = 65520, FLOAT32_OVERFLOW = 2.0 ** 128 - 2.0 ** 103


cdef enum Kind:
    NO_KIND
    BOOLEANS
    INTEGERS
    REALS
    COMPLEXES
    TEXT
    OTHER_KIND


cdef struct Survey:  # what has been seen of nested lists so far
    Request *shape  # the axes met so far
    bint at_full_depth  # whether an element, or an empty list, has fixed the rank
    Kind first, widest
    bint beyond_int32, beyond_int64
    double largest_real  # finite magnitude
    PyObject *whole  # borrowed, for messages
    PyObject *name
    PyObject *tensor_dtypes  # a borrowed list


cdef int refuse(Survey *survey, str reason) except -1:
    raise ValueError(f"{<str>survey.name} {reason}: {brief(<object>survey.whole)}")


cdef inline int note_axis(Survey *survey, int depth, npy_intp size) except -1:
    if depth == survey.shape.ndim and not survey.at_full_depth:
        if depth == lib.FASTFILL_MAX_DIMS:
            refuse(survey, f"has more than {lib.FASTFILL_MAX_DIMS} dimensions")
        append_dim(survey.shape, size)
    elif depth >= survey.shape.ndim or survey.shape.dims[depth] != size:
        refuse(survey, "is ragged")
    return 0


cdef inline int note_element(Survey *survey, int depth, Kind kind) except -1:
    if depth != survey.shape.ndim:
        refuse(survey, "is ragged")
    survey.at_full_depth = True
    if survey.first == NO_KIND:
        survey.first = survey.widest = kind
    elif kind != survey.widest and kind != NO_KIND:
        if max(kind, survey.widest) >= TEXT:
            refuse(survey, "mixes types that no dtype holds")
        survey.widest = max(kind, survey.widest)
    return 0


cdef inline int note_integer(Survey *survey, value) except -1:
    cdef int overflow
    cdef long long number = read_long_long(<PyObject *>value, &overflow)
    survey.beyond_int64 |= overflow != 0
    survey.beyond_int32 |= not INT32_MIN <= number <= INT32_MAX
    return 0


cdef inline void note_real(Survey *survey, double number) noexcept:
    if fabs(number) > survey.largest_real and not isinf(number):
        survey.largest_real = fabs(number)


cdef Kind kind_of(cnp.dtype dtype) noexcept:
    if dtype.type_num == cnp.NPY_OBJECT:
        return TEXT
    if dtype.kind == b"b":
        return BOOLEANS
    if dtype.kind == b"i" or dtype.kind == b"u":
        return INTEGERS
    if dtype.kind == b"c":
        return COMPLEXES
    if dtype.type_num >= NPY_USERDEF:  # ml_dtypes, most of which have the kind "V"
        if strstr(dtype.typeobj.tp_name, b"complex"):
            return COMPLEXES
        return INTEGERS if strstr(dtype.typeobj.tp_name, b"int") else REALS
    return REALS if dtype.kind == b"f" else OTHER_KIND


cdef inline cnp.dtype describe_array(cnp.ndarray array, Request *shape, str name, cnp.dtype wanted):
    set_dims(shape, array.ndim, array.shape)
    if wanted is not None:
        return wanted
    if array.descr.type_num == cnp.NPY_OBJECT and cnp.PyArray_SIZE(array):
        if not isinstance(array.item(0), (str, bytes)):
            raise ValueError(f"{name} is an object array of {type(array.item(0))}, not of strings")
    return canonical(array.descr)


cdef cnp.dtype describe_tensor(tensor, Request *shape, str name):
    _tensors.check_dense(tensor, name)
    read_shape(tensor.shape, shape, f"{name}'s shape")
    return read_tensorflow_dtype(tensor.dtype)


cdef cnp.dtype survey_array(Survey *survey, value, int depth):
    """An array, NumPy scalar or tensor in a list."""
    cdef Request inner
    cdef cnp.dtype dtype
    cdef bint is_numpy = cnp.PyArray_Check(value) or is_numpy_scalar(value)
    if is_numpy:
        array = <cnp.ndarray>cnp.PyArray_FROM_O(value)
        dtype = describe_array(array, &inner, <str>survey.name, None)
        if kind_of(dtype) == INTEGERS and dtype.itemsize >= 4 and cnp.PyArray_SIZE(array):
            if not cnp.PyArray_CanCastTo(dtype, INT32) and not (
                survey.beyond_int32 and dtype.kind == b"i"
            ):
                note_integer(survey, array.min())
                note_integer(survey, array.max())
    else:
        dtype = describe_tensor(value, &inner, <str>survey.name)
        (<list>survey.tensor_dtypes).append(dtype)
    for axis in range(inner.ndim):
        note_axis(survey, depth + axis, inner.dims[axis])
    note_element(survey, depth + inner.ndim, kind_of(dtype))
    return None if is_numpy and kind_of(dtype) in (INTEGERS, COMPLEXES) else dtype


cdef cnp.dtype survey_value(Survey *survey, value, int depth):
    """Returns the dtype that the value's first element insists on, if any."""
    if type(value) is float:
        note_real(survey, PyFloat_AS_DOUBLE(value))
        note_element(survey, depth, REALS)
    elif is_integer(value):
        note_integer(survey, value)
        note_element(survey, depth, INTEGERS)
    elif is_list_or_tuple(value):
        return survey_sequence(survey, value, depth)
    elif type(value) is bool:
        note_element(survey, depth, BOOLEANS)
    elif isinstance(value, (str, bytes)):
        note_element(survey, depth, TEXT)
    elif type(value) is FLOAT64_SCALAR:
        note_real(survey, PyFloat_AS_DOUBLE(value))
        note_element(survey, depth, REALS)
        return FLOAT64
    elif cnp.PyArray_Check(value) or is_numpy_scalar(value) or _tensors.is_tensor(value):
        return survey_array(survey, value, depth)
    elif isinstance(value, complex):
        note_element(survey, depth, COMPLEXES)
    elif isinstance(value, int):
        survey_value(survey, int(value), depth)
    elif isinstance(value, float):
        survey_value(survey, float(value), depth)
    elif hasattr(value, "__array__"):
        return survey_array(survey, np.asarray(value), depth)
    elif isinstance(value, memoryview):
        return survey_value(survey, np.asarray(value).tolist(), depth)
    elif _tensors.is_sequence(value) or isinstance(value, bytearray):
        return survey_sequence(survey, value, depth)
    else:
        _tensors.require(value, <str>survey.name)
        refuse(survey, f"holds a {type(value).__name__}, which no tensor can")
    return None


cdef cnp.dtype promote(Survey *survey, first, second):
    """For the dtypes that TensorFlow lacks, NumPy's rule holds: it loses no unit of time."""
    try:
        return np.promote_types(first, second)
    except TypeError:
        refuse(survey, "mixes types that no dtype holds")


cdef cnp.dtype survey_sequence(Survey *survey, values, int depth):
    cdef cnp.dtype insisted = None
    cdef bint is_first = True
    note_axis(survey, depth, len(values))
    for value in values:
        found = survey_value(survey, value, depth + 1)
        if is_first:
            insisted, is_first = found, False
        elif survey.widest == OTHER_KIND and found is not None and found != insisted:
            insisted = promote(survey, insisted, found)
    if is_first:
        note_element(survey, depth + 1, NO_KIND)
    return insisted


cdef inline cnp.dtype conclude(Survey *survey, cnp.dtype insisted):
    """The first tensor decides. Without one the first element does, except that integers make way
    for floats."""
    cdef Kind kind = survey.widest
    if <list>survey.tensor_dtypes:
        insisted = (<list>survey.tensor_dtypes)[0]
        survey.first = kind_of(insisted)
        if kind != survey.first:
            refuse(survey, "mixes types that its first tensor's dtype cannot hold")
    if kind != survey.first and not (survey.first == INTEGERS and kind == REALS):
        refuse(survey, "mixes types that its first element's dtype cannot hold")
    if insisted is not None and kind == survey.first:
        if insisted.type_num == NPY_HALF and survey.largest_real >= FLOAT16_OVERFLOW or (
            insisted.type_num == cnp.NPY_FLOAT and survey.largest_real >= FLOAT32_OVERFLOW
        ):
            refuse(survey, f"does not fit {insisted}")
        return insisted
    if kind == INTEGERS:
        if survey.beyond_int64:
            refuse(survey, "does not fit int64")
        return INT64 if survey.beyond_int32 else INT32
    if kind == REALS or kind == NO_KIND:
        if survey.largest_real >= FLOAT32_OVERFLOW:
            refuse(survey, "does not fit float32")
        return FLOAT32
    return BOOL if kind == BOOLEANS else COMPLEX128 if kind == COMPLEXES else OBJECT


cdef inline cnp.dtype describe(value, Request *shape, str name, cnp.dtype wanted, Kind *kind=NULL):
    """Puts the value's dimensions in `shape`. Returns `wanted`, or if that is None the value's
    dtype. `kind` receives the widest kind among Python values, and NO_KIND for a tensor."""
    cdef cnp.dtype dtype
    cdef Survey survey
    survey.widest = NO_KIND
    if cnp.PyArray_Check(value):
        dtype = describe_array(<cnp.ndarray>value, shape, name, wanted)
    elif is_python_scalar(value) or is_list_or_tuple(value) or not (
        is_numpy_scalar(value) or _tensors.is_tensor(value) or hasattr(value, "__array__")
    ):
        shape.ndim = 0
        tensor_dtypes = []
        survey = Survey(shape, False, NO_KIND, NO_KIND, False, False, 0,
                        <PyObject *>value, <PyObject *>name, <PyObject *>tensor_dtypes)
        dtype = survey_value(&survey, value, 0)
        if wanted is None:
            dtype = conclude(&survey, dtype)
    elif is_numpy_scalar(value):
        shape.ndim = 0
        dtype = canonical(cnp.PyArray_DescrFromScalar(value))
    elif _tensors.is_tensor(value):
        dtype = describe_tensor(value, shape, name)
    else:
        dtype = describe_array(np.asarray(value), shape, name, wanted)
    if kind != NULL:
        kind[0] = survey.widest
    return dtype if wanted is None else wanted
