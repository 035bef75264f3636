"""The lint that keeps the binding's layers apart."""

import shutil
import sys

import pytest
from support import ROOT, run

pytestmark = pytest.mark.slow
LINT = ROOT / ".ci" / "layers.py"


@pytest.mark.parametrize(
    ("file", "body", "complaint"),
    [
        ("arrays/overlap", "return C_NAME", "may not use C_NAME from numpy/arguments"),
        ("tensorflow/dtypes", "return C_NAME", "in another layer"),
        ("c_api", "return MISSING", "in another layer"),
        ("arrays/overlap", "return FLOAT64", "Uses comment does not name"),
        ("arrays/overlap", "return np.ones(3)", "uses np without importing it"),
        ("arrays/overlap", "cdef npy_intp size", "uses npy_intp without importing it"),
        ("arrays/dtypes", "return HALF_LINE", "includes later"),
    ],
)
def test_planted_use_is_caught(file, body, complaint, tmp_path):
    folder = shutil.copytree(ROOT / "src/fastfill/_core", tmp_path / "_core")
    with open(folder / f"{file}.pxi", "a") as source:
        source.write(f"\n\ncdef object planted():\n    {body}\n")
    result = run([sys.executable, LINT, folder], check=False)
    assert result.returncode == 1 and complaint in result.stderr
    assert len(result.stderr.splitlines()) == 1
