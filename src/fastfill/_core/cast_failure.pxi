# Whether a cast can raise after it has written, and so has to go to a temporary first.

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
    return (
        warnings_names["showwarning"] is not warnings_names.get("_showwarning_orig")
        or warnings_names["formatwarning"] is not warnings_names.get("_formatwarning_orig")
    )


cdef bint cast_cannot_fail(source, cnp.dtype dtype) except -1:
    if dtype.type_num == cnp.NPY_OBJECT and is_python_scalar(source):
        return True
    if not cnp.PyArray_CheckExact(source):
        return False
    cdef cnp.dtype own = (<cnp.ndarray>source).descr
    if not (is_number(own) and is_number(dtype)):
        return cnp.PyArray_EquivTypes(own, dtype)
    if own.type_num == dtype.type_num or own.type_num == cnp.NPY_BOOL:
        return True
    if cnp.PyTypeNum_ISINTEGER(own.type_num) and dtype.type_num != NPY_HALF:
        return True
    # What is left can overflow or meet a signalling NaN, even when it widens.
    return not (errstate_can_raise() or warning_can_raise())
