"""Programs on third-party libraries, written as their users would. Each returns a checksum.

Usage: workloads.py NAME. That prints the time, page faults and peak RSS as JSON. Imports are done
before the clock starts.
"""

import json
import resource
import sys
import time
import zlib
from importlib import import_module

import numpy as np

WORKLOADS = {}


def workload(*imports):
    """Registers a workload, with the modules to import before the clock starts."""

    def register(function):
        WORKLOADS[function.__name__] = (function, imports)
        return function

    return register


def crc(previous, *arrays):
    """A bit-exact checksum of every byte, read in place."""
    for array in arrays:
        array = np.asarray(array)
        array = array.T if array.flags.f_contiguous else np.ascontiguousarray(array)
        previous = zlib.crc32(array.reshape(-1).view(np.uint8), previous)
    return previous


def total(previous, array):
    """For large results, where crc would dominate: a checksum of the row sums."""
    return crc(previous, np.asarray(array).sum(axis=-1))


@workload(
    "skimage.filters._gaussian",
    "skimage.filters.edges",
    "skimage.filters.thresholding",
    "skimage.morphology",
    "skimage.measure._label",
    "skimage.color.colorconv",
    "skimage.filters._unsharp_mask",
)
def skimage_filter():
    from skimage import color, filters, measure, morphology

    rng, c = np.random.default_rng(0), 0
    for _ in range(4):
        gray = color.rgb2gray(rng.integers(0, 256, (1080, 1440, 3), np.uint8))
        smooth = filters.gaussian(gray, 2)
        edges = filters.sobel(filters.unsharp_mask(smooth, 1, 1.5))
        mask = morphology.opening(smooth > filters.threshold_otsu(smooth), morphology.disk(1))
        c = total(total(c, edges), measure.label(mask))
    return c


@workload("cv2")
def opencv_letterbox():
    import cv2

    cv2.setNumThreads(1)
    rng, c = np.random.default_rng(0), 0
    frame = cv2.resize(rng.integers(0, 256, (54, 96, 3), np.uint8), (1920, 1080))
    for i in range(50):
        blurred = cv2.GaussianBlur(cv2.add(frame, (i, i, i, 0)), (5, 5), 0)
        mask = cv2.dilate(
            cv2.inRange(blurred, (0, 0, 0), (128, 255, 255)), np.ones((3, 3), np.uint8)
        )
        canvas = np.full((1280, 1280, 3), 114, np.uint8)
        canvas[280:1000] = cv2.resize(cv2.bitwise_and(blurred, blurred, mask=mask), (1280, 720))
        blob = np.ascontiguousarray(canvas.transpose(2, 0, 1)).astype(np.float32) / 255
        c = total(c, blob)
    return c


@workload("scipy.signal")
def scipy_stft():
    from scipy import signal

    rng, c = np.random.default_rng(0), 0
    room = rng.standard_normal(8000) * np.exp(-np.linspace(0, 8, 8000))
    for _ in range(12):
        audio = rng.standard_normal(16000 * int(rng.integers(20, 40)))
        wet = signal.fftconvolve(audio, room)
        _, _, z = signal.stft(wet, nperseg=512, noverlap=384)
        z[np.abs(z) < 0.5] = 0
        c = total(c, signal.istft(z, nperseg=512, noverlap=384)[1])
    return c


@workload("pandas", "pandas.core.reshape.reshape")
def pandas_reshape():
    import pandas as pd

    rng, c = np.random.default_rng(0), 0
    for _ in range(3):
        keys = rng.choice(3000 * 1500, 400_000, replace=False)
        frame = pd.DataFrame(
            {"day": keys // 1500, "item": keys % 1500, "sales": rng.random(len(keys))}
        )
        wide = frame.set_index(["day", "item"])["sales"].unstack()
        wide = wide.reindex(range(3650)).ffill(limit=3).fillna(0)
        c = total(c, (wide - wide.shift(7, fill_value=0)).to_numpy())
        c = crc(c, pd.get_dummies(frame["item"] % 100).sum().to_numpy())
    return c


@workload("xarray", "xarray.computation.rolling", "xarray.computation.nanops")
def xarray_climate():
    import xarray as xr

    rng, c = np.random.default_rng(0), 0
    for _ in range(2):
        days = np.sort(rng.choice(365, 300, replace=False))
        field = xr.DataArray(
            rng.random((300, 120, 240), np.float32),
            dims=("time", "lat", "lon"),
            coords={"time": days},
        )
        field = field.reindex(time=np.arange(365))
        smooth = field.rolling(time=5, min_periods=1).mean()
        anomaly = (smooth - field.mean("time")).pad(lat=2, lon=2)
        c = total(c, anomaly.where(anomaly > 0).fillna(0).values)
    return c


@workload("gymnasium", "gymnasium.envs.classic_control", "gymnasium.wrappers.vector")
def gym_rollout():
    import gymnasium as gym

    envs = gym.make_vec(
        "CartPole-v1",
        8,
        vectorization_mode="sync",
        wrappers=[lambda e: gym.wrappers.FrameStackObservation(e, 4)],
    )
    envs = gym.wrappers.vector.RecordEpisodeStatistics(
        gym.wrappers.vector.NormalizeObservation(envs)
    )
    rng, c = np.random.default_rng(0), 0
    envs.reset(seed=0)
    for _ in range(28):
        seen, rewards = np.zeros((128, 8, 4, 4), np.float32), np.zeros((128, 8))
        for t in range(128):
            seen[t], rewards[t], *_ = envs.step(rng.integers(0, 2, 8))
        c = crc(c, seen, rewards)
    return c


@workload("scipy.integrate")
def scipy_ode():
    from scipy.integrate import solve_ivp

    n = 100

    def brusselator(t, y):
        u, v = np.pad(y[:n], 1, constant_values=1), np.pad(y[n:], 1, constant_values=3)
        out = np.zeros_like(y)
        out[:n] = 1 + u[1:-1] ** 2 * v[1:-1] - 4 * u[1:-1] + 0.02 * n * n * np.diff(u, 2)
        out[n:] = 3 * u[1:-1] - u[1:-1] ** 2 * v[1:-1] + 0.02 * n * n * np.diff(v, 2)
        return out

    start = np.concatenate([1 + np.sin(np.linspace(0, 2 * np.pi, n)), np.full(n, 3.0)])
    return crc(
        0,
        *[
            solve_ivp(brusselator, (0, end), start, method=method, rtol=1e-6).y
            for method, end in [("RK45", 2), ("BDF", 15), ("Radau", 15)]
        ],
    )


@workload(
    "sklearn.ensemble",
    "sklearn.cluster",
    "sklearn.decomposition",
    "sklearn.pipeline",
    "sklearn.impute",
    "sklearn.linear_model",
    "sklearn.model_selection",
)
def sklearn_pipeline():
    from sklearn import (
        decomposition,
        impute,
        linear_model,
        model_selection,
        pipeline,
        preprocessing,
    )

    rng = np.random.default_rng(0)
    features = rng.standard_normal((40_000, 16))
    target = features[:, 0] * features[:, 1] + features[:, 2] + rng.standard_normal(len(features))
    features[rng.random(features.shape) < 0.05] = np.nan
    model = pipeline.make_pipeline(
        impute.SimpleImputer(),
        preprocessing.PolynomialFeatures(2),
        preprocessing.StandardScaler(),
        decomposition.PCA(60, svd_solver="covariance_eigh"),
        linear_model.Ridge(),
    )
    return crc(0, model_selection.cross_val_score(model, features, target, cv=6).round(8))


@workload("scipy.sparse", "scipy.sparse.linalg", "scipy.sparse.csgraph")
def scipy_sparse():
    from scipy import sparse
    from scipy.sparse import csgraph, linalg

    rng, c, n = np.random.default_rng(0), 0, 400
    line = sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n))
    for _ in range(4):
        laplacian = (sparse.kronsum(line, line) + sparse.diags_array(rng.random(n * n))).tocsr()
        solution, _ = linalg.cg(laplacian, rng.random(n * n), rtol=1e-6)
        edges = sparse.coo_array(
            (np.ones(400_000), rng.integers(0, 100_000, (2, 400_000))), (100_000,) * 2
        ).tocsr()
        paths = edges @ edges.T
        c = crc(c, solution.round(4), paths.sum(axis=1), csgraph.connected_components(edges)[1])
    return c


@workload("zarr", "dask.array")
def chunked_storage():
    import dask.array as da
    import zarr

    rng, c = np.random.default_rng(0), 0
    stored = zarr.create_array(
        {}, shape=(48, 720, 1440), chunks=(8, 360, 480), dtype="f4", fill_value=np.nan
    )
    for start in range(0, 48, 8):
        stored[start : start + 8] = rng.integers(0, 16, (8, 720, 1440), np.uint8)
    cube = da.from_zarr(stored)
    c = total(c, (cube - cube.mean(axis=0)).std(axis=0).compute())
    return total(c, stored[:, 100:600, 300:1200])


@workload()
def language_batches():
    rng, c = np.random.default_rng(0), 0
    documents = [rng.integers(5, 30_000, size) for size in rng.integers(20, 384, 6400)]
    for start in range(0, len(documents), 32):
        batch = documents[start : start + 32]
        width = max(map(len, batch))
        tokens = np.stack([np.pad(document, (0, width - len(document))) for document in batch])
        is_real = tokens != 0
        is_hidden = (rng.random(tokens.shape) < 0.15) & is_real
        inputs, labels = np.where(is_hidden, 4, tokens), np.where(is_hidden, tokens, -100)
        positions = np.tile(np.arange(width), (len(batch), 1))
        attention = np.tril(np.ones((width, width), bool)) & is_real[:, None, :]
        c = crc(c, inputs, labels, positions, np.packbits(attention))
    return c


@workload("matplotlib.figure", "matplotlib.backends.backend_agg")
def matplotlib_report():
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    rng, c = np.random.default_rng(0), 0
    for step in range(3):
        x, y = np.meshgrid(np.linspace(-3, 3, 900), np.linspace(-2, 2, 700))
        height = np.sin(x * y + step) * np.exp(-(x**2 + y**2) / 6)
        canvas = FigureCanvasAgg(Figure((10, 7), dpi=120))
        (image, contours), (histogram, lines) = canvas.figure.subplots(2, 2)
        canvas.figure.colorbar(image.imshow(height))
        contours.contourf(x, y, height, 12)
        histogram.hist2d(*rng.standard_normal((2, 300_000)), bins=100)
        lines.plot(rng.standard_normal((20_000, 3)).cumsum(axis=0))
        canvas.draw()
        c = crc(c, canvas.buffer_rgba())
    return c


def main():
    function, imports = WORKLOADS[sys.argv[1]]
    for module in imports:
        import_module(module)
    before, start = resource.getrusage(resource.RUSAGE_SELF), time.perf_counter()
    result = function()
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF)
    with open("/proc/self/status") as status:
        peak = int(status.read().split("VmHWM:")[1].split()[0]) * 1024
    system = after.ru_stime - before.ru_stime
    print(
        json.dumps(
            {
                "wall": wall,
                "cpu": after.ru_utime - before.ru_utime + system,
                "system": system,
                "faults": after.ru_minflt - before.ru_minflt,
                "peak": peak,
                "result": result,
            }
        )
    )


if __name__ == "__main__":
    main()
