#include <fastfill_api.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <numpy/ndarraytypes.h> /* types only, so import_array is not needed */

/* `points` holds a float32 row, column and depth for each point. */
PyObject *render(PyObject *module, PyObject *arguments) {
    (void)module;
    Py_buffer points;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y*n", &points, &size)) return NULL;

    Py_ssize_t dims[] = {size, size};
    PyObject *far = PyFloat_FromDouble(INFINITY);
    PyObject *image = FastFill_Full(2, dims, FastFill_Type(NPY_FLOAT32), far);
    Py_XDECREF(far);
    float point[3];
    for (size_t at = 0; image && at + sizeof point <= (size_t)points.len; at += sizeof point) {
        memcpy(point, (char *)points.buf + at, sizeof point);
        if (!(point[0] >= 0 && point[0] < size && point[1] >= 0 && point[1] < size)) continue;
        float *pixel = PyArray_DATA((PyArrayObject *)image);
        pixel += (Py_ssize_t)point[0] * size + (Py_ssize_t)point[1];
        if (point[2] < *pixel) *pixel = point[2];
    }
    PyBuffer_Release(&points);
    return image;
}
