"""Five small whole programs. Each takes the module to use as `np`, and returns a checksum."""

from collections.abc import Callable
from types import ModuleType

import numpy


def augment_images(np: ModuleType) -> float:
    """Pastes flipped crops on coloured canvases of varying size."""
    random = np.random.default_rng(0)
    photo = random.integers(0, 256, (480, 640, 3), np.uint8)
    total = 0
    for _ in range(150):
        height, width = (int(side * random.uniform(1, 2.5)) for side in photo.shape[:2])
        canvas = np.full((height, width, 3), random.integers(0, 256, 3), np.uint8)
        top, left = random.integers(height - 479), random.integers(width - 639)
        canvas[top : top + 480, left : left + 640] = photo[::-1]
        total += int(canvas[::8, ::8].sum())
    return total


def assemble_grid(np: ModuleType) -> float:
    """Builds a mosaic for each day from the tiles that exist, with NaN elsewhere."""
    random = np.random.default_rng(0)
    tiles = random.random((8, 256, 256), np.float32)
    total = 0.0
    for _ in range(30):
        grid = np.full((16 * 256, 16 * 256), np.nan, np.float32)
        for row, column in np.argwhere(random.random((16, 16)) < 0.3) * 256:
            grid[row : row + 256, column : column + 256] = tiles[(row + column) // 256 % 8]
        total += float(np.nanmean(grid[::16, ::16]))
    return total


def boost_trees(np: ModuleType) -> float:
    """Finds each node's best split from a record-typed histogram of its rows' gradients."""
    random = np.random.default_rng(0)
    features, bins = 40, 256
    binned = random.integers(0, bins, (5000, features)) + np.arange(features) * bins
    gradients = random.normal(size=5000)
    bucket = np.dtype([("gradient", "f8"), ("hessian", "f8"), ("count", "u4")])
    prior = np.array((0, 1e-3, 0), bucket)
    total = 0.0
    for _ in range(1200):
        rows = random.integers(0, 5000, 100)
        histogram = np.full((features, bins), prior)
        cells = binned[rows].ravel()
        counts = np.bincount(cells, minlength=features * bins).reshape(features, bins)
        sums = np.bincount(cells, np.repeat(gradients[rows], features), features * bins)
        histogram["gradient"] += sums.reshape(features, bins)
        histogram["hessian"] += counts
        histogram["count"] = counts
        left = histogram["gradient"].cumsum(axis=1)
        total += float((left**2 / (histogram["hessian"].cumsum(axis=1) + 1)).max())
    return total


def diffuse(np: ModuleType) -> float:
    """Steps the heat equation, written the obvious way, with temporaries."""
    heat = np.zeros((1200, 1200))
    heat[500:700, 500:700] = 100
    for _ in range(60):
        change = np.zeros_like(heat)
        change[1:-1, 1:-1] = (
            heat[:-2, 1:-1] + heat[2:, 1:-1] + heat[1:-1, :-2] + heat[1:-1, 2:]
            - 4 * heat[1:-1, 1:-1]
        )  # fmt: skip
        heat = heat + 0.2 * change
    return float(heat[495].sum())


def track(np: ModuleType) -> float:
    """A Kalman filter with irregular time steps, which rebuilds its small matrices at each."""
    random = np.random.default_rng(0)
    state, covariance = np.zeros(4), np.eye(4)
    for step, seen in zip(
        random.uniform(0.5, 1.5, 15_000), random.normal(size=(15_000, 2)), strict=True
    ):
        motion = np.eye(4)
        motion[0, 2] = motion[1, 3] = step
        sensor = np.eye(2, 4)
        state = motion @ state
        covariance = motion @ covariance @ motion.T + np.identity(4) * (0.01 * step)
        gain = covariance @ sensor.T @ np.linalg.inv(sensor @ covariance @ sensor.T + np.eye(2))
        state = state + gain @ (seen - sensor @ state)
        covariance = (np.eye(4) - gain @ sensor) @ covariance
    return float(state.sum())


PROGRAMS = [augment_images, assemble_grid, boost_trees, diffuse, track]


def on_numpy(program: Callable[[ModuleType], float]) -> float:
    return program(numpy)


def on_fastfill(program: Callable[[ModuleType], float]) -> float:
    import fastfill.numpy

    with fastfill.allocator():
        return program(fastfill.numpy)
