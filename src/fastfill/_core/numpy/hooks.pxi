# For `install()`: putting the fast paths behind NumPy's own function objects.
#
# Python calls most such objects through a pointer that they hold, their entry. Replacing it keeps
# the object and adds no frame. Where the interpreter bypasses the entry, NumPy's code simply runs.
# Uses: arrays/dtypes, arrays/handlers, numpy/stand_in

from cpython.object cimport PyObject
from python_api cimport find_entry, is_traced, set_entry, vectorcallfunc

import sys

cdef Spellings STAND_INS_BY_ORIGINAL
learn_spellings(
    &STAND_INS_BY_ORIGINAL,
    [hooked.__wrapped__ for hooked in STAND_INS.values()],
    {hooked: hooked for hooked in STAND_INS.values()}.get,
)

# From Python 3.12, debuggers and profilers register here, under these numbers.
cdef object get_tool = sys.monitoring.get_tool if hasattr(sys, "monitoring") else None
cdef object DEBUGGER = 0, PROFILER = 2


cdef inline bint may_take_over() except -1:
    """Not while a tool watches NumPy's Python code, or under another library's memory handler."""
    if is_traced() or (get_tool is not None and (get_tool(DEBUGGER) or get_tool(PROFILER))):
        return False
    return current_align() != 0


cdef PyObject *call_hooked(PyObject *original, PyObject *const *values, size_t count,
                           PyObject *keywords) noexcept:
    cdef PyObject *stand_in = look_up(&STAND_INS_BY_ORIGINAL, <object>original)
    cdef PyObject *result
    if may_take_over() and try_fast_path(stand_in, values, count, keywords, &result):
        return result
    return (<StandIn>stand_in).numpys_entry(original, values, count, keywords)


def set_hooks(bint wanted):
    """Returns how many of NumPy's functions now lead to a fast path."""
    global is_installed
    cdef StandIn stand_in
    cdef vectorcallfunc current
    cdef int hooks = 0
    is_installed |= wanted
    for stand_in in STAND_INS.values():
        current = find_entry(stand_in.original)
        if wanted and current != NULL and (
            stand_in.numpys_entry == NULL or current == stand_in.numpys_entry
        ):
            stand_in.numpys_entry = current
            set_entry(stand_in.original, call_hooked)
        elif not wanted and current == call_hooked:
            set_entry(stand_in.original, stand_in.numpys_entry)
        hooks += find_entry(stand_in.original) == call_hooked
    is_installed = wanted
    return hooks
