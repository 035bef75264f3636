"""The table of what is timed. A statement's time includes freeing its result."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

KIB, MIB, GIB = 2**10, 2**20, 2**30

# Odd sizes, and both sides of the thresholds for sharing, mapping, waking and lazy zeros.
SIZES = [
    48, 1000, 4 * KIB, 16 * KIB, 64 * KIB, 250_000, 270_000, 400_000, 780_000, 790_000,
    MIB, 4_100_000, 4_300_000, 8_300_000,
    8_500_000, 16 * MIB, 33_000_000, 34_000_000, 64 * MIB, 256 * MIB, GIB,
]  # fmt: skip
FEW_SIZES = [48, 16 * KIB, 300_000, MIB, 5_000_000, 16 * MIB, 64 * MIB, GIB]
LIMIT_SIZES = [
    64 * KIB, 250_000, 256 * KIB, 400_000, 600_000,
    MIB, 4 * MIB, 16 * MIB, 64 * MIB, 256 * MIB, GIB,
]  # fmt: skip
PEER_SIZES = [
    48, KIB, 16 * KIB, 256 * KIB, MIB, 5 * MIB, 16 * MIB, 24 * MIB, 64 * MIB, 800 * MIB, GIB,
]  # fmt: skip


@dataclass(frozen=True)
class Case:
    row: str  # the target that it belongs to
    floor: float | None  # the least acceptable ratio of NumPy's time to ours
    statement: str  # ours
    interface: str = "fastfill.numpy"
    baseline: str = ""  # NumPy's, if that differs
    setup: str = ""
    nbytes: int = 0
    way: str = "repeated"  # or first, after work, busy, two processes, new processes
    torch: str = ""  # PyTorch's, if it has such a call; the setup's arrays become tensors
    margin: float = 0  # seconds by which ours may be slower whatever the ratio


def both_styles(row: str, floor: float | None, statement: str, **options: object) -> list[Case]:
    """For a statement in NumPy's style that is also valid at the top level, `full` apart."""
    case = Case(row, floor, statement, **options)
    top = statement.replace("full(", "fill(")
    return [case, replace(case, interface="fastfill", statement=top, baseline=statement)]


def sized(row: str, floor: float | None, template: str, nbytes: int, **options: object) -> Case:
    return Case(row, floor, template.format(n=nbytes // 4), nbytes=nbytes, **options)


def tiny() -> Iterator[Case]:
    for name in ("empty", "zeros"):
        for arguments in ("(3, 4), float32", "12, dtype=float32", "(16, 16), dtype='float32'"):
            yield from both_styles("tiny empty, zeros", 1.3, f"{name}({arguments})")
        for arguments in ("(3, 4)", "[3, 4], dtype=int", "100"):
            yield Case("tiny empty, zeros", 1.3, f"{name}({arguments})")
    for statement in (
        "ones((3, 4), float32)", "ones([16, 16], dtype='float32')", "ones(7, bool)",
        "zeros_like(a)", "ones_like(a)", "eye(3, dtype=float32)", "eye(11)",
    ):  # fmt: skip
        yield from both_styles("tiny ones, like, eye", 8, statement, setup="a = numpy.ones((3, 4))")
    yield Case("tiny ones, like, eye", 8, "identity(4)")
    yield Case("tiny ones, like, eye", 8, "full_like(a, 2.5)", setup="a = numpy.ones((3, 4))")
    for statement in ("full((3, 4), 2.5)", "full(100, 7)", "full([16, 16], nan, dtype=float32)"):
        yield from both_styles("tiny full", 6, statement)


def by_size(sizes: list[int]) -> Iterator[Case]:
    for nbytes in (size for size in sizes if size >= 4 * KIB):
        n = nbytes // 4
        yield from both_styles("ones, full", 2, f"ones({n}, float32)", nbytes=nbytes)
        yield Case("ones, full", 2, f"full({n // 2}, 2.5)", nbytes=nbytes)
        if nbytes <= 32 * MIB:
            yield from both_styles("zeros", 0.95, f"zeros({n}, float32)", nbytes=nbytes)
        if nbytes >= 64 * MIB:
            statement = f"zeros({n}, float32)[::1024] = 1"
            yield from both_styles("zeros, every page written", 2, statement, nbytes=nbytes)


def sparse() -> Iterator[Case]:
    after_dense = "for _ in range(3): zeros(2**28, float32)[::1024] = 1"
    for setup in ("", after_dense):
        yield from both_styles(
            "zeros, one write", 0.9, "zeros(2**28, float32)[2**27] = 1", setup=setup, nbytes=GIB
        )


def special_fills() -> Iterator[Case]:
    setup = "record = dtype([('a', 'i4'), ('b', 'f8'), ('c', 'u1')])"
    for dtype, itemsize in (("bfloat16", 2), ("'S5'", 5), ("record", 13)):
        statement = f"ones({256 * KIB // itemsize}, {dtype})"
        yield from both_styles("bfloat16, strings, records", 10, statement, setup=setup)
    yield Case("row", 20, "full((1080, 1920, 3), (255, 128, 0), 'uint8')")
    yield Case("row", 20, "full((500_000, 3), [0.0, 1.5, -2.0], float32)")
    for floor, view in ((1.5, "[1:-1, 1:-1]"), (1.5, "[:, ::2]"), (0.95, "[:, 7]"),
                        (0.95, "[::-1].T"), (0.95, "[:, ::3]"), (0.95, "[::7, ::20]"),
                        (0.95, "[:, :5]"), (0.95, "[:3, :4]")):  # fmt: skip
        yield Case(
            "fill_into" if floor > 1 else "other calls", floor, "fill_into(view, 2.5)", "fastfill",
            "view.fill(2.5)", setup=f"view = numpy.ones((1000, 1000), float32){view}",
            margin=0 if floor > 1 else 100e-9,
        )  # fmt: skip


def lazy() -> Iterator[Case]:
    """What a lazy constant saves, and what it costs once all of it is written."""
    for count, use in ((2**32, ""), (2**28, "[::2**18] = 0"), (2**28, ".fill(0)")):
        statement = f"fill([{count}], -1, lazy=True){use}"
        # An eager 16 GiB might not fit, so that one runs beside NumPy's lazy zeros.
        baseline = f"full({count}, -1, 'i4'){use}" if use else f"zeros({count}, 'i4')"
        yield Case("lazy constants", None, statement, "fastfill", baseline, nbytes=4 * count)


def other_calls() -> Iterator[Case]:
    setup = (
        "a = numpy.ones((3, 4)); t = numpy.ones((30, 40, 5))[::2].transpose(1, 0, 2); "
        "m = numpy.ma.ones(5); big = numpy.ones((500, 500)); "
        "padded = dtype('u1,f8', align=True); text = numpy.dtypes.StringDType()"
    )
    for statement in (
        "empty_like(a)", "empty_like(t)", "empty_like(m)", "zeros_like(m)", "zeros_like(t)",
        "empty(100_000)", "empty(10**8)", "zeros(0)", "zeros((3, 4), order='F')",
        "zeros(a.shape, a.dtype)", "zeros(numpy.int64(5))", "zeros(5, '>f4')", "zeros(5, 'M8[s]')",
        "zeros(5, object)", "empty(5, object)", "ones(10_000, object)", "zeros(5, text)",
        "zeros(5, str)", "empty(5, 'U3')", "zeros(5, 'V')", "zeros(5, ('f4', 3))",
        "zeros(5, [('a', 'i4'), ('b', 'f8')])", "ones(5, padded)", "ones(5, 'g')",
        "zeros(5, like=a)", "zeros(5, like=m)", "full(5, 'abc')", "full(5, 0.1, 'f2')",
        "full(5, None)", "full((2, 3), [1, 2, 3])", "full((3, 4), a)", "full((500, 500), big)",
        "full((500, 500), big[:, :1])", "full((500, 500), big[0], float32)",
        "zeros_like([[1, 2, 3], [4, 5, 6]])", "ones_like(2.5)", "eye(3, dtype=object)",
        "eye(3, dtype='U1')", "eye(500)", "eye(3000)", "eye(4, 5, k=-1)",
    ):  # fmt: skip
        yield Case("other calls", 0.95, statement, setup=setup, margin=100e-9)
    setup += "; shape = numpy.array([3, 4]); numbers = list(range(1000))"
    setup += "; out = numpy.ones((500, 500), 'f4'); row, big_row = out[:4], big[:4]"
    for statement, baseline in (
        ("zeros(shape, float32)", ""), ("zeros(range(1, 3), float32)", ""),
        ("zeros(5, [('a', 'i4'), ('b', 'f8')])", ""), ("zeros_like(numbers)", ""),
        ("zeros_like(t)", ""), ("zeros(5, object)", "full(5, b'', object)"),
        ("fill(5, 'abc')", "full(5, b'abc', object)"),
        ("constant(numbers)", "array(numbers, 'i4')"),
        ("constant(a)", "array(a)"), ("constant(big)", "array(big)"),
        ("constant(2.5)", "array(2.5, float32)"), ("raw_ops.ZerosLike(x=a)", "zeros_like(a)"),
        ("raw_ops.Empty(shape=[3, 4], dtype=float32)", "empty(shape=[3, 4], dtype=float32)"),
        ("compat.v1.ones_like(a)", "ones_like(a)"), ("Buffer(4096)", "zeros(4096, 'u1')"),
        ("fill_into(a, 2)", "copyto(a, 2, 'unsafe')"),
        ("fill_into(a, [1, 2, 3, 4])", "copyto(a, [1, 2, 3, 4], 'unsafe')"),
    ):  # fmt: skip
        yield Case("other calls", 0.95, statement, "fastfill", baseline, setup, margin=100e-9)
    for pair in ("big, out", "out, big", "row, big_row"):
        baseline = f"copyto({pair}, 'unsafe')"
        yield Case("casts that can warn", None, f"fill_into({pair})", "fastfill", baseline, setup)
    setup = (
        "image = dtype([('img', 'u1,u1,u1', (1080, 1920))]); one = numpy.ones(1, image); "
        "wide = numpy.ones(100_000, dtype(','.join(['u1,f8'] * 100), align=True))"
    )
    for statement, baseline in (
        ("ones(1, image)", ""),
        ("fill_into(one, 2)", "copyto(one, 2, 'unsafe')"),
        ("fill_into(wide, 2)", "copyto(wide, 2, 'unsafe')"),
    ):
        yield Case("other calls", 0.95, statement, "fastfill", baseline, setup)


def allocator() -> Iterator[Case]:
    for nbytes in (64, 4 * KIB, 100_000, 400_000, 2 * MIB, 16 * MIB, 64 * MIB, 256 * MIB):
        for statement in ("x + y", "x * y + (x - y) * x"):
            setup = f"x, y = ones({nbytes // 8}), ones({nbytes // 8})"
            # At small sizes a process's address layout alone moves either side by a tenth.
            way = "new processes" if nbytes < 256 * KIB else "repeated"
            yield Case("allocator()", 0.95, statement, "allocator", "", setup, nbytes, way)


def c_api() -> Iterator[Case]:
    def native(row: str, floor: float, call: str, shape: str, calls: int) -> Case:
        statement = f"{call}(shape, {calls})"
        setup = f"shape = Shape({shape})"
        return Case(row, floor, f"ours_{statement}", "native", f"numpy_{statement}", setup)

    for shape in ("3, 4", "12"):
        yield native("tiny zeros from C", 1.1, "c_zeros", shape, 1000)
        yield native("tiny ones from C", 2, "c_ones", shape, 1000)
    for call in ("cython_zeros", "cython_ones"):
        yield native("tiny calls from Cython", 2, call, "3, 4", 1000)
    for nbytes in FEW_SIZES[1:]:
        yield native("ones from C", 2, "c_ones", str(nbytes // 4), 1)


def ways() -> Iterator[Case]:
    """Each kind of call under each condition. Floors apply where the targets set one."""
    for nbytes in FEW_SIZES:
        for call in ("ones({n}, float32)", "zeros({n}, float32)"):
            used = f"a = {call}; a += 1; del a"
            yield sized("create, then use", 0.95, used, nbytes)
            yield sized("after 1 ms of other work", 0.95, call, nbytes, way="after work")
        ones = "ones({n}, float32)"
        large = nbytes >= 16 * MIB
        yield sized("first large call" if large else "first call", 1 if large else None, ones,
                    nbytes, way="first")  # fmt: skip
        yield sized("both cores busy", None, ones, nbytes, way="busy")
        yield sized("two processes", None, ones, nbytes, way="two processes")


def drawn(seed: int) -> Iterator[Case]:
    """Sizes and dtypes that nothing was tuned to."""
    draw = random.Random(seed)
    yield from by_size([int(2 ** draw.uniform(12, 30)) for _ in range(8)])
    dtypes = ["?", "i1", "u2", "i4", "i8", "f2", "f4", "f8", "c8", "c16", ">f8", "U3", "m8[s]"]
    for _ in range(20):
        shape = tuple(int(2 ** draw.uniform(0, 7)) for _ in range(draw.randint(1, 3)))
        call = draw.choice(
            ["empty({}, {!r})", "zeros({}, {!r})", "ones({}, {!r})", "full({}, 3, {!r})"]
        )
        yield Case("other calls", 0.95, call.format(shape, draw.choice(dtypes)), margin=100e-9)
    for low, high in ((10, 18), (18, 22), (22, 25), (25, 27)):
        sizes = [int(2 ** draw.uniform(low, high)) // 4 for _ in range(40)]
        for call in ("ones(n, float32)", "zeros(n, float32)[::1024] = 1"):
            yield Case("sizes that vary", 0.95, f"for n in sizes: {call}", setup=f"sizes = {sizes}",
                       nbytes=2**high)  # fmt: skip


def peer_statements(library: str, count: int) -> dict[str, str]:
    """TensorFlow's and JAX's arrays are immutable and written whole, so they need no touch."""
    touch = "[::1024] = 1"
    suffix = {"tensorflow": "", "jax": ".block_until_ready()"}
    shape = f"[{count}]" if library == "tensorflow" else f"({count},)"
    full = (
        "fill({}, 2.5)" if library in ("tensorflow", "fastfill") else "full({}, 2.5, dtype=float32)"
    )
    return {
        "zeros+touch": f"zeros({shape}, dtype=float32){suffix.get(library, touch)}",
        "ones": f"ones({shape}, dtype=float32){suffix.get(library, '')}",
        "full": full.format(shape) + suffix.get(library, ""),
        "zeros_like+touch": f"zeros_like(a){suffix.get(library, touch)}",
    }
