"""Calls with the results that TensorFlow 2.22.1 gave: dtype, shape, and C-order bytes or reprs."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import is_aligned

import fastfill as tf

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("tensorflow_cases.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=[case["call"] for case in CASES])
def test_gives_tensorflows_result(case):
    names = {"tf": tf, "np": np}
    if case["result"] == "raises":
        with pytest.raises((TypeError, ValueError)):
            eval(case["call"], names)
        return
    array = eval(case["call"], names)
    strings = array.dtype == object
    assert case["result"] == {
        "dtype": array.dtype.name,
        "shape": list(array.shape),
        "contents": [repr(item) for item in array.ravel()] if strings else array.tobytes().hex(),
    }
    assert type(array) is np.ndarray and array.dtype.isnative
    assert array.flags.c_contiguous and array.flags.writeable and array.flags.owndata
    assert strings or is_aligned(array)
