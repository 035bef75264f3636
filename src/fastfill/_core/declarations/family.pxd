# The core's work behind `where`, `arange`, `tile`, `pad` and their kin. family.h is the contract.

from libc.stdint cimport int64_t, uint64_t


cdef extern from "../family/family.h" nogil:
    void ff_copy_where(char **data, const ptrdiff_t *steps, size_t count, size_t size)
    void ff_select(char **data, const ptrdiff_t *steps, size_t count, size_t size)

    ctypedef enum ff_ramp_kind:
        FF_RAMP_OF_INTEGERS
        FF_RAMP_OF_FLOATS
        FF_RAMP_FUSED
        FF_RAMP_OF_DOUBLES
        FF_RAMP_FLOORED

    ctypedef struct ff_ramp:
        char *to
        size_t size
        ff_ramp_kind kind
        uint64_t integer_start, integer_step
        double start, step

    void ff_write_ramp(const ff_ramp *ramp, size_t count)

    void ff_write_tiled(char *to, const char *source, int ndim, const ptrdiff_t *shape,
                        const ptrdiff_t *times, size_t size)
    void ff_repeat_each(char *to, const char *source, size_t rows, size_t count,
                        const ptrdiff_t *times, size_t total, size_t size)

    void ff_copy_spaced(char *to, ptrdiff_t to_step, const char *source, ptrdiff_t source_step,
                        size_t count, size_t size)
    void ff_interleave(char *to, const char **sources, size_t count, size_t rows, size_t size)

    ctypedef struct ff_side:
        const char *array
        const char *element

    ctypedef struct ff_cut_rows:
        char *to
        size_t rows, columns, size
        const int64_t *cuts
        ptrdiff_t first_cut
        size_t matrix_rows
        ff_side left, right

    void ff_write_cut_rows(const ff_cut_rows *job)

    ctypedef struct ff_padded_axis:
        size_t before, length, after
        ptrdiff_t stride
        const char *values[2]

    ctypedef enum ff_margins:
        FF_CONSTANT_MARGINS
        FF_EDGE_MARGINS
        FF_MARGINS_AS_THEY_ARE

    void ff_pad(char *to, const char *source, int ndim, const ff_padded_axis *axes,
                ff_margins margins, size_t size)
