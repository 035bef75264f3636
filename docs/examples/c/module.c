#include <fastfill_api.h>

PyObject *render(PyObject *module, PyObject *arguments);

static PyMethodDef methods[] = {
    {"render", render, METH_VARARGS, "render(points, size): the nearest depth at each pixel."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "depth", .m_methods = methods};

PyMODINIT_FUNC PyInit_depth(void) {
    if (FastFill_Import() < 0) return NULL; /* once, for every file of the extension */
    return PyModuleDef_Init(&module);
}
