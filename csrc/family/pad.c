#include "parts.h"

/* A slab of an axis is the part of the destination at one index on it. */
typedef struct plan {
    const ff_padded_axis *axes;
    int last; /* later axes have no margins and no gaps, so its slabs are copied whole */
    ff_margins margins;
    size_t size;
    size_t slab_bytes[FASTFILL_MAX_DIMS];
} plan;

typedef struct job {
    const plan *shape;
    int axis;
    char *to; /* the start of the margin before the axis */
    const char *from;
} job;

static inline void write_margins(const plan *shape, int axis, char *to);

/* `count` slabs of an axis that hold one value, apart from the margins of later axes. */
static void fill_slabs(const plan *shape, int axis, char *to, size_t count, const char *value) {
    size_t slab = shape->slab_bytes[axis];
    if (!count) return;
    if (axis == shape->last) {
        ff_copy_often(to, value, shape->size,
                      slab == shape->size ? count : count * slab / shape->size);
        return;
    }
    const ff_padded_axis *inner = &shape->axes[axis + 1];
    fill_slabs(shape, axis + 1, to + inner->before * shape->slab_bytes[axis + 1], inner->length,
               value);
    write_margins(shape, axis + 1, to);
    ff_copy_often(to + slab, to, slab, count - 1);
}

static inline void write_margins(const plan *shape, int axis, char *to) {
    const ff_padded_axis *own = &shape->axes[axis];
    size_t slab = shape->slab_bytes[axis];
    char *inside = to + own->before * slab, *after = inside + own->length * slab;
    if (shape->margins == FF_CONSTANT_MARGINS && slab == shape->size && axis == shape->last) {
        ff_copy_often(to, own->values[0], slab, own->before); /* the commonest case, in line */
        ff_copy_often(after, own->values[1], slab, own->after);
    } else if (shape->margins == FF_CONSTANT_MARGINS) {
        fill_slabs(shape, axis, to, own->before, own->values[0]);
        fill_slabs(shape, axis, after, own->after, own->values[1]);
    } else if (shape->margins == FF_EDGE_MARGINS) {
        ff_copy_often(to, inside, slab, own->before);
        ff_copy_often(after, after - slab, slab, own->after);
    }
}

static size_t padded_length(const ff_padded_axis *axis) {
    return axis->before + axis->length + axis->after;
}

/* A row has two margins to start on, and a batch must hold many slabs. */
static bool has_tiny_slabs(const plan *shape, int axis) {
    return shape->slab_bytes[axis] <= FF_BATCH_BYTES / 32 && ff_fits_word(shape->size) &&
           shape->slab_bytes[shape->last] == shape->size &&
           padded_length(&shape->axes[shape->last]) <= 2 * FF_TINY_SIDE;
}

/* Writes the element at one place in each of `count` slabs, for which `first` has the first's
 * start. */
static void write_place(const job *first, size_t place, size_t count) {
    const plan *shape = first->shape;
    char *to = first->to + place * shape->size;
    const char *from = first->from;
    ptrdiff_t step = shape->axes[first->axis - 1].stride;
    for (int axis = shape->last; axis >= first->axis; axis--) {
        const ff_padded_axis *own = &shape->axes[axis];
        size_t index = place % padded_length(own);
        bool is_before = index < own->before, is_after = index >= own->before + own->length;
        if ((is_before || is_after) && shape->margins != FF_EDGE_MARGINS) {
            if (shape->margins == FF_MARGINS_AS_THEY_ARE) return;
            from = own->values[is_after], step = 0;
            break;
        }
        from += (ptrdiff_t)(is_before  ? 0
                            : is_after ? own->length - 1
                                       : index - own->before) *
                own->stride;
        place /= padded_length(own);
    }
    ff_copy_spaced(to, (ptrdiff_t)shape->slab_bytes[first->axis - 1], from, step, count,
                   shape->size);
}

/* Writes the slabs that come from the source's indices `first` to `end`. */
static void copy_slabs(const void *context, size_t first, size_t end) {
    const job *outer = context;
    const ff_padded_axis *own = &outer->shape->axes[outer->axis];
    size_t slab = outer->shape->slab_bytes[outer->axis];
    job inner = {outer->shape, outer->axis + 1, outer->to + (own->before + first) * slab,
                 outer->from + (ptrdiff_t)first * own->stride};
    if (outer->axis == outer->shape->last) {
        ff_copy_spaced(inner.to, (ptrdiff_t)slab, inner.from, own->stride, end - first, slab);
        return;
    }
    if (end - first >= FF_MANY_ROWS && slab && has_tiny_slabs(inner.shape, outer->axis)) {
        for (size_t count; first < end; first += count) {
            count = ff_min(FF_BATCH_BYTES / slab, end - first);
            for (size_t place = 0; place < slab / inner.shape->size; place++)
                write_place(&inner, place, count);
            inner.to += count * slab, inner.from += (ptrdiff_t)count * own->stride;
        }
        return;
    }
    for (; first < end; first++, inner.to += slab, inner.from += own->stride) {
        size_t item = inner.shape->slab_bytes[inner.axis];
        if (inner.axis == inner.shape->last && own[1].stride == (ptrdiff_t)item)
            ff_copy(inner.to + own[1].before * item, inner.from, own[1].length * item);
        else
            copy_slabs(&inner, 0, own[1].length);
        write_margins(inner.shape, inner.axis, inner.to);
    }
}

void ff_pad(char *to, const char *from, int ndim, const ff_padded_axis *axes, ff_margins margins,
            size_t size) {
    plan shape;
    shape.axes = axes, shape.last = ndim - 1, shape.margins = margins, shape.size = size;
    size_t bytes = size;
    for (int axis = ndim - 1; axis >= 0; axis--) {
        const ff_padded_axis *own = &axes[axis];
        if (axis && axis == shape.last && !own->before && !own->after &&
            (own->stride == (ptrdiff_t)bytes || own->length == 1))
            shape.last--;
        shape.slab_bytes[axis] = bytes;
        bytes *= padded_length(own);
    }
    job whole = {&shape, 0, to, from};
    ff_share_items(copy_slabs, &whole, axes->length, 2 * axes->length * shape.slab_bytes[0]);
    write_margins(&shape, 0, to);
}
