"""The share of cards that each reader read, by condition."""

from matplotlib.figure import Figure

_STYLES = {
    "tablekit": ("o", "#4a4fd0", 70),
    "zxing-cpp": ("D", "#e0761a", 26),
    "pyzbar": ("s", "#2c9a4a", 26),
    "OpenCV": ("x", "#777777", 30),
}


def plot(shares, path):
    figure = Figure(figsize=(9, 8.4), layout="constrained")
    axes = figure.subplots()
    for reader, (marker, colour, size) in _STYLES.items():
        axes.scatter(
            [row[reader] for row in shares.values()], list(shares), size, colour, marker=marker, label=reader, zorder=2
        )
    axes.set(xlim=(-2, 102), ylim=(len(shares) - 0.4, -0.6), xlabel="cards read, %")
    axes.grid(color="#e4e4e4", zorder=0)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(_STYLES), frameon=False)
    figure.savefig(path, dpi=100)
