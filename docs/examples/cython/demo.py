from timeit import repeat

import numpy as np
from tiles import framed


def with_numpy():
    tile = np.full((64, 64), 9.0)
    tile[1:-1, 1:-1] = 0.5
    return tile


assert np.array_equal(framed(64, 0.5, 9), with_numpy())
theirs, ours = (min(repeat(call, number=2000)) for call in (with_numpy, lambda: framed(64, 0.5, 9)))
print(f"A tile is made {theirs / ours:.1f} times as fast as with numpy.full.")
