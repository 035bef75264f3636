"""The cases of the rest of the creation family. Each comes at a fixed size, and at a drawn one."""

import random
from collections.abc import Iterator

from benchmarks.cases import Case

ROWS_OF_THE_MEAN = {
    "tiny pad", "tiny Python-level", "tiny C-level", "masked fill, half", "masked fill, runs",
    "where", "ramps", "repeat, tile of bytes", "repeat by counts", "triu", "pad", "batches",
}  # fmt: skip


def tiny() -> Iterator[Case]:
    setup = "v = numpy.arange(5.0); a = numpy.ones((3, 4)); m = a > v[:4]"
    for row, floor, statement, torch in (
        ("tiny pad", 15, "pad(v, 1)", "torch.nn.functional.pad(v, (1, 1))"),
        ("tiny pad", 15, "pad(a, ((1, 2), (0, 3)), constant_values=7)",
         "torch.nn.functional.pad(a, (0, 3, 1, 2), value=7)"),
        ("tiny pad", 15, "pad(a, 2, 'edge')", ""),
        ("tiny Python-level", 8, "linspace(0, 1, 11)", "linspace(0, 1, 11)"),
        ("tiny Python-level", 8, "meshgrid(v, v)", ""),
        ("tiny Python-level", 8, "tile(a, (2, 2))", "tile(a, (2, 2))"),
        ("tiny Python-level", 8, "tri(4)", ""),
        ("tiny Python-level", 8, "tril(a)", "tril(a)"),
        ("tiny Python-level", 8, "triu(a, 1)", "triu(a, 1)"),
        ("tiny C-level", 2, "arange(10)", "arange(10)"),
        ("tiny C-level", 2, "arange(0, 1, 0.1)", "arange(0, 1, 0.1)"),
        ("tiny C-level", 2, "repeat(v, 3)", "v.repeat_interleave(3)"),
        ("tiny C-level", 2, "diag(v)", "diag(v)"),
        ("tiny C-level", 2, "stack([v, v, v])", "stack([v, v, v])"),
        ("tiny C-level", 2, "where(m, a, 0)", "where(m, a, 0)"),
    ):  # fmt: skip
        yield Case(row, floor, statement, setup=setup, torch=torch)


def masks(count: int, dtype: str, rare: float) -> Iterator[Case]:
    for row, floor, mask in (
        ("masked fill, half", 5, f"random(0).random({count}) < 0.5"),
        ("masked fill, runs", 0.95, f"random(0).random({count}) < {rare}"),
        ("masked fill, runs", 0.95, f"random(0).random({count}) > {rare}"),
        ("masked fill, runs", 0.95, f"numpy.arange({count}) // 5000 % 2 == 0"),
    ):
        setup = f"a = numpy.ones({count}, '{dtype}'); m = {mask}"
        numpy, torch = "copyto(a, 2, where=m)", "a.masked_fill_(m, 2)"
        yield Case(row, floor, "fill_into(a, 2, where=m)", "fastfill", numpy, setup, torch=torch)
        yield Case(row, floor, "putmask(a, m, 2)", setup=setup, torch=torch)
    setup = f"a = numpy.ones({count}, '{dtype}'); m = random(0).random({count}) < 0.5"
    yield Case("where", 8, "where(m, a, 0)", setup=setup, torch="where(m, a, 0)")


def sized(scale: float, dtype: str) -> Iterator[Case]:
    count, side = int(10**5 * scale), int(1000 * scale**0.5)
    yield Case("ramps", 1.8, f"arange({count})", torch=f"arange({count})")
    for call in (f"arange(0, {count / 4}, 0.25", f"linspace(0, 1, {count}"):
        yield Case("ramps", 1.8, f"{call})", torch=f"{call}, dtype=torch.float64)")
    setup = f"a = numpy.ones(({side * 54 // 100}, {side * 96 // 100}, 1), 'u1')"
    for statement, torch in (
        ("repeat(a, 2, 1)", "a.repeat_interleave(2, 1)"),
        ("tile(a, 3)", "tile(a, (3,))"),
    ):
        yield Case("repeat, tile of bytes", 8, statement, setup=setup, torch=torch)
    setup = f"a = numpy.ones({count}); n = random(0).integers(0, 20, {count})"
    yield Case("repeat by counts", 3, "repeat(a, n)", setup=setup, torch="a.repeat_interleave(n)")
    setup = f"a = numpy.ones(({side}, {side}), '{dtype}')"
    yield Case("triu", 4, "triu(a)", setup=setup, torch="triu(a)")
    yield Case("pad", 1, "pad(a, 3)", setup=setup, torch="torch.nn.functional.pad(a, (3,) * 4)")


def batches(rows: int, width: int) -> Iterator[Case]:
    setup = f"n = random(0).integers(0, {width}, {rows})"
    yield Case(
        "batches", 2, f"one_hot(n, {width})", "fastfill",
        f"zeros(({rows}, {width}), float32)[arange({rows}), n] = 1", setup,
        torch=f"zeros({rows}, {width}).scatter_(1, n[:, None], 1)",
    )  # fmt: skip
    idiom = f"arange({width}) < n[:, None]"
    yield Case("batches", 2, f"sequence_mask(n, {width})", "fastfill", idiom, setup, torch=idiom)
    idiom = (
        f"out = zeros(({rows}, {width}), 'i4')\nfor i, row in enumerate(s): out[i, :len(row)] = row"
    )
    torch = "torch.nn.utils.rnn.pad_sequence([torch.as_tensor(row) for row in s], True)"
    for row in ("list(range(size))", "numpy.arange(size)"):
        yield Case(
            "batches", 2, f"pad_sequences(s, {width}, padding='post')", "fastfill", idiom,
            f"{setup}; s = [{row} for size in n]", torch=torch,
        )  # fmt: skip


def others() -> Iterator[Case]:
    setup = (
        "v = numpy.arange(1000.0); a = numpy.ones((500, 500)); cube = numpy.ones((9999, 3, 3)); "
        "m = random(0).random(a.shape) < 0.5; "
        "rgb = numpy.ones((540, 960, 3), 'u1'); gray = rgb[..., 0].copy(); "
        "pixels = random(0).random((540, 960, 1)) < 0.5; "
        "s, t, o = v[:5], m[0, :5], numpy.ones(5, object)"
    )
    for statement in (
        "meshgrid(v, v)", "tri(1000)", "tril(cube)", "diag(v)", "tile(v, 100)", "tile(a, (2, 2))",
        "repeat(rgb, 2, 0)", "repeat(rgb, 2, 1)", "repeat(v, 100)", "stack([a] * 8)",
        "stack([gray] * 3, -1)", "stack([gray] * 7, -1)", "stack([v] * 500, 1)",
        "pad(rgb, ((9, 9), (9, 9), (0, 0)), 'edge')",
        "pad(cube.reshape(-1, 3), ((0, 0), (0, 1)), constant_values=1)",
        "pad(cube, 1)", "pad(a.T, 1)", "pad(a[::2, ::2], 1)", "where(m, a, a)",
        "where(m.T, a.T, 0)",
        "where(m[:, :1], a, 0)", "where(m, 1, 0)", "where(t, v[:10:2], 0)", "copyto(a, 1)",
        "copyto(a, 1, where=m[0])", "copyto(rgb, 0, where=pixels)", "copyto(s, 1)",
        "putmask(s, t, 1)", "full((500, 500), v[:500, None])", "linspace(0, 999, 10**5, dtype=int)",
        "arange(10**7)", "arange(10**5, dtype=float32)",
    ):  # fmt: skip
        yield Case("other calls of the family", 0.95, statement, setup=setup, margin=100e-9)
    for statement in (
        "where(t)", "where(t, o, 0)", "arange(3, dtype=object)", "repeat(o, 2)", "diag(cube[0])",
        "putmask(s, t, s)", "copyto(s, s)", "stack([o, o])", "pad(s, 1, 'wrap')", "tile(o, 2)",
        "tril(s)", "meshgrid(s, s, sparse=True)", "linspace(s, 1)",
    ):  # fmt: skip
        yield Case("declined calls", 0.98, statement, setup=setup, margin=100e-9)


def cases(seed: int) -> Iterator[Case]:
    draw = random.Random(seed)
    yield from tiny()
    yield from masks(2**20, "f4", 0.01)
    count, dtype = int(2 ** draw.uniform(18, 22)), draw.choice(["u1", "i2", "f4", "f8"])
    yield from masks(count, dtype, round(draw.uniform(0.002, 0.05), 3))
    yield from sized(1, "f4")
    yield from sized(2 ** draw.uniform(-2, 2), draw.choice(["i2", "f4", "i4", "f8"]))
    yield from batches(64, 128)
    yield from batches(int(2 ** draw.uniform(4, 11)), int(2 ** draw.uniform(3, 10)))
    yield from others()
