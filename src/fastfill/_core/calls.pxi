# The hot functions are plain builtins with an argument binder of their own. Cython's binder takes
# a quarter of a tiny call, and loses the arguments as given, which duck arrays must receive.

import inspect
from sys import intern

from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE

ctypedef object (*Entry)(PyObject *self, PyObject **values, Py_ssize_t count, PyObject *keywords)


cdef extern from "Python.h":
    ctypedef void *PyCFunction
    ctypedef struct PyMethodDef:
        const char *ml_name
        PyCFunction ml_meth
        int ml_flags
        const char *ml_doc

    int METH_FASTCALL, METH_KEYWORDS
    object PyCFunction_NewEx(PyMethodDef *method, PyObject *self, object module)
    object PyObject_Vectorcall(object function, PyObject **values, size_t count, PyObject *keywords)


cdef struct Arguments:
    # Borrowed references; NULL for one that was not given.
    PyObject *first
    PyObject *value
    PyObject *dtype
    PyObject *order
    PyObject *subok
    PyObject *shape
    PyObject *device
    PyObject *like
    PyObject *layout
    PyObject *align
    PyObject *lazy
    PyObject *name


cdef Arguments NO_ARGUMENTS

# The parameters that each field after `first` receives.
cdef tuple FIELDS = (
    ("value", "fill_value", "init", "num_columns"), ("dtype",), ("order",), ("subok",),
    ("shape", "batch_shape"), ("device",), ("like",), ("layout",), ("align",), ("lazy",), ("name",),
)

cdef enum:
    MAX_PARAMETERS = 8


cdef struct Function:
    PyMethodDef method
    PyObject *builtin
    int parameters, positional
    bint needs_value
    PyObject *names[MAX_PARAMETERS]
    unsigned char fields[MAX_PARAMETERS]


cdef inline bint is_given(PyObject *argument) noexcept:
    return argument != NULL and argument != <PyObject *>None


cdef inline object or_none(PyObject *argument):
    return None if argument == NULL else <object>argument


cdef int find_parameter(const Function *function, PyObject *name) noexcept:
    cdef int index
    for index in range(function.parameters):
        if function.names[index] == name:
            return index
    for index in range(function.parameters):  # a name built at run time is not interned
        if <str>function.names[index] == <str>name:
            return index
    return -1


cdef inline bint bind(const Function *function, PyObject **values, Py_ssize_t count,
                      PyObject *keywords, Arguments *arguments) noexcept:
    """False if the call does not fit the signature."""
    cdef PyObject **fields = <PyObject **>arguments
    cdef Py_ssize_t index
    cdef int parameter
    arguments[0] = NO_ARGUMENTS  # a memset becomes a string store, which is slow to start
    if count > function.positional:
        return False
    for index in range(count):
        fields[function.fields[index]] = values[index]
    if keywords != NULL:
        for index in range(PyTuple_GET_SIZE(<object>keywords)):
            parameter = find_parameter(function, PyTuple_GET_ITEM(<object>keywords, index))
            if parameter < count:
                return False
            fields[function.fields[parameter]] = values[count + index]
    return arguments.first != NULL and (arguments.value != NULL or not function.needs_value)


cdef int refuse_call(const Function *function, Py_ssize_t count, PyObject *keywords) except -1:
    builtin = <object>function.builtin
    names = () if keywords == NULL else <tuple>keywords
    try:
        inspect.signature(builtin).bind(*range(count), **dict.fromkeys(names))
    except TypeError as error:
        raise TypeError(f"{builtin.__name__}(): {error}") from None
    raise TypeError(f"{builtin.__name__}(): an argument was given twice")


cdef object define(Function *function, Entry entry, str module, str signature, str doc):
    """A builtin that calls `entry`. `signature` is as `inspect` will show it."""
    name, _, parameters = signature.removesuffix(")").partition("(")
    function.parameters = 0
    function.positional = -1
    for parameter in parameters.split(", "):
        if parameter == "*":
            function.positional = function.parameters
        elif parameter != "/":
            keyword = intern(parameter.partition("=")[0])
            Py_INCREF(keyword)
            function.names[function.parameters] = <PyObject *>keyword
            function.fields[function.parameters] = 0
            for field, receives in enumerate(FIELDS, 1):
                if function.parameters and keyword in receives:
                    function.fields[function.parameters] = field
                    function.needs_value |= keyword == parameter
            function.parameters += 1
    if function.positional < 0:
        function.positional = function.parameters
    name_text, doc_text = name.encode(), f"{signature}\n--\n\n{doc}".encode()
    function.method = PyMethodDef(
        name_text, <PyCFunction><void (*)() noexcept>entry, METH_FASTCALL | METH_KEYWORDS, doc_text
    )
    builtin = PyCFunction_NewEx(&function.method, NULL, module)
    Py_INCREF((name_text, doc_text, builtin))  # the C structures point into these for ever
    function.builtin = <PyObject *>builtin
    return builtin
