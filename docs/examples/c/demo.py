from timeit import repeat

import numpy as np
from depth import render

points = np.random.default_rng(0).random((1000, 3), np.float32) * 4000


def with_numpy():
    image = np.full((4000, 4000), np.inf, np.float32)
    np.minimum.at(image, tuple(points[:, :2].T.astype(int)), points[:, 2])
    return image


assert np.array_equal(render(points, 4000), with_numpy())
theirs, ours = (min(repeat(call, number=5)) for call in (with_numpy, lambda: render(points, 4000)))
print(f"A depth image is rendered {theirs / ours:.1f} times as fast as with numpy.full.")
