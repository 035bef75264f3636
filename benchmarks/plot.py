"""Speed against size, for every rival and the hardware's limit."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.report import size_label

STYLES = {
    "store limit": {"color": "0.45", "linestyle": "--"},
    "fastfill": {"color": "#d1342f", "linewidth": 2.6, "marker": "o", "zorder": 3},
}


def draw(curves: dict[str, dict[int, float]], title: str, path: Path) -> None:
    """`curves` gives each rival's bytes per second by size."""
    figure = Figure(figsize=(8, 4.4), layout="constrained")
    axes = figure.subplots()
    colours = iter(["#1f77b4", "#2ca02c", "#e69f00", "#9467bd"])
    for name, speeds in curves.items():
        style = STYLES.get(name) or {"marker": ".", "color": next(colours)}
        axes.loglog(list(speeds), [speed / 1e9 for speed in speeds.values()], label=name, **style)
    measured = list(curves["fastfill"])
    # The labels of close sizes would overlap.
    sizes = [size for size in measured if not any(size < other < 2 * size for other in measured)]
    axes.set_xticks(sizes, [size_label(size) for size in sizes], rotation=45)
    axes.minorticks_off()
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="array size", ylabel="GB/s, with allocation and freeing", title=title)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)


def draw_programs(speeds: dict[str, dict[str, float]], path: Path) -> None:
    """`speeds` gives each way's speed against stock NumPy, by program."""
    figure = Figure(figsize=(8, 5.2), layout="constrained")
    axes = figure.subplots()
    markers = iter("xs^vD+")
    for way, by_program in speeds.items():
        style = {"color": "#d1342f", "s": 70, "zorder": 3} if way == "fastfill run" else {}
        style = style or {"marker": next(markers), "s": 22, "alpha": 0.8}
        axes.scatter(list(by_program.values()), list(by_program), label=way, **style)
    axes.axvline(1, color="0.45", linestyle="--")
    axes.set(xscale="log", xlabel="speed against stock NumPy", title="Unedited programs")
    axes.set_xticks([0.8, 1, 1.2, 1.5, 2, 3], ["0.8", "1", "1.2", "1.5", "2", "3"])
    axes.minorticks_off()
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=4)
    figure.savefig(path, dpi=110)
