#include <fastfill_api.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <numpy/ndarraytypes.h> /* types only, so import_array is not needed */

PyObject *count_pairs(PyObject *module, PyObject *data) {
    (void)module;
    Py_buffer view;
    if (PyObject_GetBuffer(data, &view, PyBUF_SIMPLE) < 0) return NULL;

    Py_ssize_t dims[] = {256, 256};
    PyObject *result = FastFill_Zeros(2, dims, FastFill_Type(NPY_INT64));
    if (result) {
        int64_t *counts = PyArray_DATA((PyArrayObject *)result);
        const unsigned char *bytes = view.buf;
        for (Py_ssize_t i = 1; i < view.len; i++) counts[bytes[i - 1] * 256 + bytes[i]]++;
    }
    PyBuffer_Release(&view);
    return result;
}
