# The type of the functions in fastfill.numpy, each of which stands in for one of NumPy's.
#
# A stand-in first calls its fast path: a `def` with NumPy's parameters. That may decline the call
# by returning NotImplemented, or by raising before it has changed anything. NumPy's function then
# gets the arguments exactly as they came, and so reports any error in its own words. Where NumPy
# would crash, the fast path returns a ValueError, which is then raised.

cimport cython
from cpython.exc cimport PyErr_Clear, PyErr_SetObject
from cpython.object cimport Py_TYPE, PyObject
from cpython.ref cimport Py_CLEAR, Py_XDECREF
from cpython.type cimport PyType_Modified
from python_api cimport (
    PyExc_Exception, PyObject_Vectorcall, call_builtin, enable_vectorcall, error_matches, likely,
    unlikely, vectorcallfunc,
)

from types import MethodType

import numpy as np

from fastfill._tools import traced_call

STAND_INS = {}

# Whether `install()` has put the fast paths behind NumPy's own functions. A warning must then come
# from NumPy's own line, as it did before, so a fast path declines whatever might warn.
cdef bint is_installed = False


@cython.final
cdef class StandIn:
    cdef vectorcallfunc entry
    cdef vectorcallfunc numpys_entry  # saved by `install()`, which replaces it
    cdef readonly object fast_path
    cdef object original
    cdef dict __dict__
    cdef object __weakref__

    def __init__(self):
        raise TypeError("stand-ins cannot be created")

    def __eq__(self, other):
        return self.original == (other.__wrapped__ if type(other) is StandIn else other)

    def __hash__(self):
        return hash(self.original)

    def __get__(self, instance, _owner):
        binds = instance is not None and hasattr(type(self.original), "__get__")
        return MethodType(self, instance) if binds else self

    def __reduce__(self):
        return self.__name__

    def __repr__(self):
        return f"<function fastfill.numpy.{self.__name__}>"


# Python calls a stand-in through `entry`. Only tools that read a class look at this method.
(<dict>Py_TYPE(StandIn.__new__(StandIn)).tp_dict)["__call__"] = traced_call
PyType_Modified(StandIn)


cdef inline bint try_fast_path(PyObject *stand_in, PyObject *const *values, size_t count,
                               PyObject *keywords, PyObject **result) noexcept:
    """False if the call was declined."""
    result[0] = call_builtin(<PyObject *>(<StandIn>stand_in).fast_path, values, count, keywords)
    if likely(result[0] != NULL and result[0] != <PyObject *>NotImplemented):
        if unlikely(<PyObject *>result[0].ob_type == <PyObject *>ValueError):
            PyErr_SetObject(ValueError, <object>result[0])
            Py_CLEAR(result[0])
        return True
    if result[0] == NULL and not error_matches(PyExc_Exception):
        return True  # such as KeyboardInterrupt
    Py_XDECREF(result[0])
    PyErr_Clear()
    return False


cdef PyObject *call_stand_in(PyObject *self, PyObject *const *values, size_t count,
                             PyObject *keywords) noexcept:
    cdef PyObject *result
    if try_fast_path(self, values, count, keywords, &result):
        return result
    return PyObject_Vectorcall(<PyObject *>(<StandIn>self).original, values, count, keywords)


def stands_in(fast_path):
    """Decorates the function `fast_NAME`, and so puts NAME into fastfill.numpy."""
    cdef StandIn made = StandIn.__new__(StandIn)
    name = fast_path.__name__.removeprefix("fast_")
    made.entry, made.fast_path, made.original = call_stand_in, fast_path, getattr(np, name)
    enable_vectorcall(made, &made.entry)
    vars(made).update(
        __name__=name, __qualname__=name, __module__="fastfill.numpy", __wrapped__=made.original,
        __doc__=made.original.__doc__,
    )
    STAND_INS[name] = made
    return fast_path
