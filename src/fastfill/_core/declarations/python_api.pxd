# The parts of CPython's C interface that Cython's own declarations leave out.

from cpython.object cimport PyObject
from libc.stdint cimport uintptr_t


cdef extern from "Python.h":
    """
    /* Reads a one-digit int in line, because the call is a twentieth of a tiny creation. */
    static inline long long read_long_long(PyObject *value, int *overflow) {
        *overflow = 0;
    #if PY_VERSION_HEX >= 0x030C0000
        if (PyLong_CheckExact(value) && PyUnstable_Long_IsCompact((PyLongObject *)value))
            return PyUnstable_Long_CompactValue((PyLongObject *)value);
    #else
        if (PyLong_CheckExact(value) && Py_SIZE(value) == 1)
            return ((PyLongObject *)value)->ob_digit[0];
    #endif
        return PyLong_AsLongLongAndOverflow(value, overflow);
    }

    /* Calls a builtin with one step fewer than PyObject_Vectorcall takes. */
    static inline PyObject *call_builtin(PyObject *builtin, PyObject *const *values, size_t count,
                                         PyObject *keywords) {
        typedef PyObject *(*entry)(PyObject *, PyObject *const *, Py_ssize_t, PyObject *);
        PyCFunctionObject *function = (PyCFunctionObject *)builtin;
        if (function->m_ml->ml_flags != (METH_FASTCALL | METH_KEYWORDS))
            return PyObject_Vectorcall(builtin, values, count, keywords);
        return ((entry)(void (*)(void))function->m_ml->ml_meth)(
            function->m_self, values, PyVectorcall_NARGS(count), keywords);
    }

    /* Has Python call the instances of a type through the function pointer in `field`. */
    static inline void enable_vectorcall(PyObject *instance, void *field) {
        PyTypeObject *type = Py_TYPE(instance);
        type->tp_vectorcall_offset = (char *)field - (char *)instance;
        type->tp_call = PyVectorcall_Call;
        type->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
    }
    """
    ctypedef PyObject *(*vectorcallfunc)(PyObject *, PyObject *const *, size_t, PyObject *)

    long long read_long_long(PyObject *value, int *overflow) except? -1
    PyObject *call_builtin(PyObject *builtin, PyObject *const *values, size_t count,
                           PyObject *keywords)
    void enable_vectorcall(object instance, void *field)
    PyObject *PyObject_Vectorcall(PyObject *function, PyObject *const *values, size_t count,
                                  PyObject *keywords)
    void *PyEval_SaveThread()
    void PyEval_RestoreThread(void *thread) nogil
    PyObject *PyExc_Exception
    bint error_matches "PyErr_ExceptionMatches"(PyObject *exception_class)
    int PyTraceMalloc_Track(unsigned int domain, uintptr_t address, size_t size)
    int PyTraceMalloc_Untrack(unsigned int domain, uintptr_t address)

    # Cython's own macros. Left to itself, GCC lays a tiny call out as the rare path.
    bint likely(bint condition) noexcept nogil
    bint unlikely(bint condition) noexcept nogil
