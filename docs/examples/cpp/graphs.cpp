#include <fastfill_api.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>

namespace nb = nanobind;

struct FreeBlock {
    void operator()(void *block) const { FastFill_Free(block); }
};

using Edges = nb::ndarray<const int64_t, nb::shape<-1, 2>, nb::device::cpu>;

// The number of an edge between each pair of nodes, or -1.
static nb::object edge_table(Edges edges, uint16_t nodes) {
    size_t cells = size_t{nodes} * nodes;
    std::unique_ptr<int32_t[], FreeBlock> table(
        static_cast<int32_t *>(FastFill_Allocate(cells * sizeof(int32_t), 0)));
    if (!table) throw std::bad_alloc();
    {
        nb::gil_scoped_release released; // blocks and fills need no GIL
        const int32_t none = -1;
        FastFill_Fill(table.get(), cells, &none, sizeof none);
        for (size_t edge = 0; edge < edges.shape(0); edge++) {
            uint64_t from = edges(edge, 0), to = edges(edge, 1);
            if (from >= nodes || to >= nodes) throw std::out_of_range("no such node");
            table[from * nodes + to] = static_cast<int32_t>(edge);
        }
    }
    Py_ssize_t dims[] = {nodes, nodes};
    nb::str dtype("int32");
    PyObject *array = FastFill_Wrap(table.release(), 2, dims, dtype.ptr()); // takes the block
    if (!array) throw nb::python_error();
    return nb::steal(array);
}

NB_MODULE(graphs, module) {
    if (FastFill_Import() < 0) throw nb::python_error();
    module.def("edge_table", edge_table, nb::arg("edges"), nb::arg("nodes"));
}
