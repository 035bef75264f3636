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
    sizes = list(curves["fastfill"])
    axes.set_xticks(sizes, [size_label(size) for size in sizes], rotation=45)
    axes.minorticks_off()
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="array size", ylabel="GB/s, with allocation and freeing", title=title)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)
