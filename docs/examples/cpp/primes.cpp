#include <fastfill_api.h>

#include <memory>

namespace {

struct FreeBlock {
    void operator()(void *block) const { FastFill_Free(block); }
};

template <typename T> using Block = std::unique_ptr<T[], FreeBlock>;

// Needs no GIL. Returns a null block if memory is short.
Block<int64_t> sieve(Py_ssize_t limit, Py_ssize_t &count) {
    Block<bool> composite(static_cast<bool *>(FastFill_AllocateZeroed(limit, 0)));
    if (!composite) return nullptr;
    const bool yes = true;
    for (ptrdiff_t n = 2; n <= (limit - 1) / n; n++) {
        ptrdiff_t multiples = (limit - 1) / n - n + 1;
        if (!composite[n]) FastFill_FillStrided(&composite[n * n], 1, &multiples, &n, &yes, 1);
    }
    for (Py_ssize_t n = 2; n < limit; n++) count += !composite[n];

    Block<int64_t> primes(static_cast<int64_t *>(FastFill_Allocate(count * sizeof(int64_t), 0)));
    for (Py_ssize_t n = 2, found = 0; primes && n < limit; n++) {
        if (!composite[n]) primes[found++] = n;
    }
    return primes;
}

PyObject *below(PyObject *, PyObject *argument) {
    Py_ssize_t limit = PyNumber_AsSsize_t(argument, PyExc_OverflowError), count = 0;
    if (limit == -1 && PyErr_Occurred()) return nullptr;
    PyThreadState *state = PyEval_SaveThread();
    Block<int64_t> primes = sieve(limit < 0 ? 0 : limit, count);
    PyEval_RestoreThread(state);
    if (!primes) return PyErr_NoMemory();

    PyObject *dtype = PyUnicode_FromString("int64");
    PyObject *result = FastFill_Wrap(primes.release(), 1, &count, dtype); // takes the block
    Py_XDECREF(dtype);
    return result;
}

PyMethodDef methods[] = {{"below", below, METH_O, "The primes below a limit."}, {}};
PyModuleDef definition = {PyModuleDef_HEAD_INIT, "primes", nullptr, 0, methods, {}, {}, {}, {}};

} // namespace

PyMODINIT_FUNC PyInit_primes() {
    return FastFill_Import() < 0 ? nullptr : PyModuleDef_Init(&definition);
}
