"""Draws the first table of docs/benchmarks.md, so that each figure is written down once."""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
RATIO_ROW = re.compile(r"^\| ([^|]+) \| ([^|]+) \| \*\*([\d.]+)\*\* \|$", re.MULTILINE)


def main():
    rows = RATIO_ROW.findall((DOCS / "benchmarks.md").read_text("utf-8"))[::-1]
    labels = [f"{work}\nagainst {baseline}".replace("`", "") for work, baseline, _ in rows]
    figure = Figure(figsize=(9, 0.55 * len(rows) + 1), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(labels, [float(ratio) for _, _, ratio in rows], color="#7aa6d6")
    axes.bar_label(bars, [ratio for _, _, ratio in rows], padding=6)
    axes.set_xlabel("Times as fast as the baseline")
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images" / "speed.png", dpi=100)


if __name__ == "__main__":
    main()
