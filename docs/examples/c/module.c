#include <fastfill_api.h>

PyObject *count_pairs(PyObject *module, PyObject *data);

static PyMethodDef methods[] = {
    {"count_pairs", count_pairs, METH_O, "How often each byte follows each other, as 256 x 256."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "histogram", .m_methods = methods};

PyMODINIT_FUNC PyInit_histogram(void) {
    if (FastFill_Import() < 0) return NULL; /* once, for every file of the extension */
    return PyModuleDef_Init(&module);
}
