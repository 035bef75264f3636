#include "view.h"

static void insert_by_stride(ff_view *view, ff_axis axis) {
    int at = view->ndim++;
    for (; at > 0 && view->axes[at - 1].stride > axis.stride; at--)
        view->axes[at] = view->axes[at - 1];
    view->axes[at] = axis;
}

/* Folds each axis that continues the one below it into that one, or into the run. */
static void merge_axes(ff_view *view) {
    int kept = 0;
    for (int i = 0; i < view->ndim; i++) {
        ff_axis axis = view->axes[i], *below = kept ? &view->axes[kept - 1] : NULL;
        if (!below && axis.stride == view->run)
            view->run *= axis.count;
        else if (below && axis.stride == below->stride * below->count)
            below->count *= axis.count;
        else
            view->axes[kept++] = axis;
    }
    view->ndim = kept;
}

static fastfill_status check_overlap(ff_view *view, size_t element_size) {
    size_t extent = view->run;
    for (int i = 0; i < view->ndim; i++) {
        if (view->axes[i].stride < extent) view->disjoint = false;
        extent += (view->axes[i].count - 1) * view->axes[i].stride;
        if (!ff_multiply(view->runs, view->axes[i].count, &view->runs)) return FASTFILL_INVALID;
    }
    /* Elements that coincide exactly, as in a sliding window, are merely written twice. */
    for (int i = 0; !view->disjoint && i < view->ndim; i++) {
        if (view->axes[i].stride % element_size) return FASTFILL_OVERLAP;
    }
    return FASTFILL_OK;
}

fastfill_status ff_view_init(ff_view *view, char *origin, int ndim, const ptrdiff_t *shape,
                             const ptrdiff_t *strides, size_t element_size) {
    view->first = origin;
    view->run = element_size;
    view->runs = 1;
    view->disjoint = true;
    view->ndim = 0;
    if (element_size > FF_MAX_SIZE) return FASTFILL_INVALID;
    for (int i = 0; i < ndim; i++) {
        if (shape[i] < 0) return FASTFILL_INVALID;
        if (shape[i] == 0) view->run = 0;
    }
    if (!view->run) return FASTFILL_OK;

    size_t extent = element_size, below_origin = 0;
    for (int i = 0; i < ndim; i++) {
        if (shape[i] == 1 || strides[i] == 0) continue;
        size_t reach, stride = strides[i] < 0 ? 0 - (size_t)strides[i] : (size_t)strides[i];
        if (!ff_multiply((size_t)shape[i] - 1, stride, &reach) || reach > FF_MAX_SIZE - extent)
            return FASTFILL_INVALID;
        extent += reach;
        if (strides[i] < 0) below_origin += reach;
        insert_by_stride(view, (ff_axis){(size_t)shape[i], stride});
    }
    view->first -= below_origin;
    merge_axes(view);
    return check_overlap(view, element_size);
}
