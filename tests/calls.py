"""A typical call of each replaced function, worked out from the names of its parameters.

A function that is added later is covered without new code if its required parameters are here.
"""

import inspect
import re

import numpy as np

import fastfill as ff

REPLACED = list(ff._core.STAND_INS)

# `x` is a 3 x 4 array of floats.
ARGUMENTS = {
    "shape": "(2, 3)", "fill_value": "2.5", "N": "3", "n": "3", "a": "x", "prototype": "x",
    "A": "x", "m": "x", "v": "x[0]", "array": "x", "arrays": "(x, x)", "xi": "x[0], x[1]",
    "start": "0.0", "stop": "2.0", "start_or_stop": "5", "pad_width": "1", "reps": "2",
    "repeats": "2", "condition": "x > 3, x, 0.0", "mask": "x > 3", "values": "7.0", "dst": "x",
    "src": "7.0",
}  # fmt: skip


def required(name):
    function = getattr(np, name)
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # older releases show a builtin's signature only in its docstring
        first = re.search(rf"{name}\(.*?[=[)]", function.__doc__)[0]
        return re.findall(r"(\w+)[,)]", first) or ["start_or_stop"]
    return [p.name for p in parameters if p.default is p.empty and p.kind != p.VAR_KEYWORD]


def source(name):
    """A module with `run(x)`, which calls the function as `xp.name`. It returns the result, with
    unspecified contents set; or `x`, for a function that works in place."""
    call = f"xp.{name}({', '.join(ARGUMENTS[parameter] for parameter in required(name))})"
    if eval(call, {"xp": np, "x": sample()}) is None:
        return f"def run(x):\n    {call}\n    return x\n"
    setting = "    result[...] = x[0, 0]\n" if name.startswith("empty") else ""
    return f"def run(x):\n    result = {call}\n{setting}    return result\n"


def sample():
    return np.arange(12.0).reshape(3, 4)


def function(name, module):
    names = {"xp": module}
    exec(source(name), names)
    return names["run"]
