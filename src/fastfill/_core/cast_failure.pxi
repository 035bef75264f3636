# Whether a cast may go straight to its target, or could go wrong there and needs a temporary.

from cpython.contextvars cimport get_value_no_default

import contextvars
import sys
import warnings


cdef tuple find_error_variables():
    context = contextvars.Context()
    context.run(np.seterr, all="warn")
    return tuple(context)


# NumPy keeps each `errstate` as an immutable object in a context variable. Remembering the verdict
# on that object spares `geterr`, which takes as long as casting 4000 elements.
cdef tuple error_variables = find_error_variables()
cdef dict known_states = {}
cdef enum:
    MAX_KNOWN_STATES = 16

cdef dict warnings_names = vars(warnings)
cdef bint filters_are_hidden = getattr(sys.flags, "context_aware_warnings", False)


cdef bint errstate_can_raise() except -1:
    if len(error_variables) != 1:
        return True
    state = get_value_no_default(error_variables[0])
    verdict = known_states.get(state)
    if verdict is None:
        if len(known_states) >= MAX_KNOWN_STATES:
            known_states.clear()
        verdict = known_states[state] = not {"warn", "ignore"}.issuperset(np.geterr().values())
    return verdict


cdef bint warning_can_raise() except -1:
    """True too if a program's own function would show the warning."""
    if filters_are_hidden or warnings_names["defaultaction"] == "error":
        return True
    cdef tuple rule
    for rule in warnings_names["filters"]:
        if rule[0] == "error" and issubclass(RuntimeWarning, rule[2]):
            return True
    return warnings_names["showwarning"] is not warnings_names.get("_showwarning_orig")


cdef inline char *bound_of(cnp.ndarray array, bint upper) noexcept:
    cdef char *bound = array.data + (array.descr.itemsize if upper else 0)
    for axis in range(array.ndim):
        if (array.strides[axis] > 0) == upper:
            bound += array.strides[axis] * (array.shape[axis] - 1)
    return bound


cdef inline bint may_overlap(cnp.ndarray one, cnp.ndarray other) noexcept:
    """As `numpy.may_share_memory`, which takes as long as a tiny copy. Neither is empty."""
    return bound_of(one, False) < bound_of(other, True) and (
        bound_of(other, False) < bound_of(one, True)
    )


cdef enum Risk:
    NO_RISK
    MAY_WARN  # once all is written
    NEEDS_TEMPORARY


cdef Risk risk_of_cast(source, cnp.ndarray target) except *:
    cdef cnp.dtype dtype = target.descr
    if dtype.type_num == cnp.NPY_OBJECT and is_python_scalar(source):
        return NO_RISK
    if not cnp.PyArray_CheckExact(source):
        return NEEDS_TEMPORARY
    cdef cnp.dtype own = (<cnp.ndarray>source).descr
    if not (is_number(own) and is_number(dtype)):
        return NO_RISK if cnp.PyArray_EquivTypes(own, dtype) else NEEDS_TEMPORARY
    if own.type_num == dtype.type_num:
        return NO_RISK
    if may_overlap(target, source):  # NumPy's own care for this assumes elements of one size
        return NEEDS_TEMPORARY
    if own.type_num == cnp.NPY_BOOL or (
        cnp.PyTypeNum_ISINTEGER(own.type_num) and dtype.type_num != NPY_HALF
    ):
        return NO_RISK
    if cnp.PyTypeNum_ISCOMPLEX(own.type_num) and not cnp.PyTypeNum_ISCOMPLEX(dtype.type_num):
        return NEEDS_TEMPORARY  # it also warns before it writes
    # What is left can overflow or meet a signalling NaN, even when it widens.
    return NEEDS_TEMPORARY if errstate_can_raise() or warning_can_raise() else MAY_WARN


@cython.unraisable_tracebacks(False)  # which would also call sys.excepthook
cdef void report_unraisable(error) noexcept:
    raise error


cdef int cast_without_raising(cnp.ndarray target, cnp.ndarray source) except -1:
    """For MAY_WARN. The warning can fail after all, if another thread has just made it an error or
    stderr is closed. The cast is complete by then, so the call succeeds."""
    try:
        PyArray_CopyInto(target, source)
    except MemoryError:
        raise
    except Exception as error:
        report_unraisable(error)
    return 0
