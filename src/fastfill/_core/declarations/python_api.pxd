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

    /* The pointer through which Python calls an object, or NULL if it has none. */
    static inline vectorcallfunc find_entry(PyObject *callable) {
        return PyVectorcall_Function(callable);
    }

    static inline void set_entry(PyObject *callable, vectorcallfunc entry) {
    #if PY_VERSION_HEX >= 0x030C0000
        if (PyFunction_Check(callable)) { /* this also undoes calls that were specialised */
            PyFunction_SetVectorcall((PyFunctionObject *)callable, entry);
            return;
        }
    #endif
        *(vectorcallfunc *)((char *)callable + Py_TYPE(callable)->tp_vectorcall_offset) = entry;
    }

    static inline int is_traced(void) {
        PyThreadState *thread = PyThreadState_Get();
        return thread->c_tracefunc || thread->c_profilefunc;
    }

    /* The field that holds a context variable's default, if that is where it has always been. */
    static inline PyObject **find_default(PyObject *variable, PyObject *name, PyObject *value) {
        struct start { PyObject_HEAD PyObject *name, *value; } *fields = (struct start *)variable;
        return Py_TYPE(variable)->tp_basicsize >= (Py_ssize_t)sizeof *fields &&
            fields->name == name && fields->value == value ? &fields->value : NULL;
    }
    """
    ctypedef PyObject *(*vectorcallfunc)(PyObject *, PyObject *const *, size_t, PyObject *)

    long long read_long_long(PyObject *value, int *overflow) except? -1
    PyObject *call_builtin(PyObject *builtin, PyObject *const *values, size_t count,
                           PyObject *keywords)
    vectorcallfunc find_entry(object callable)
    void set_entry(object callable, vectorcallfunc entry)
    bint is_traced()
    PyObject **find_default(object variable, object name, object value)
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
