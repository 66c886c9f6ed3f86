"""Draws the first table of docs/benchmarks.md, so that each figure is written down once."""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
RATIO_ROW = re.compile(r"^\| ([^|]+) \| [^|]+ \| ([\d.]+)x \| \*\*([\d.]+)x\*\* \|$", re.MULTILINE)


def main():
    rows = RATIO_ROW.findall((DOCS / "benchmarks.md").read_text("utf-8"))[::-1]
    labels = [label.replace("`", "") for label, _, _ in rows]
    figure = Figure(figsize=(9, 0.42 * len(rows) + 1), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(labels, [float(measured) for _, _, measured in rows], color="#7aa6d6")
    axes.bar_label(bars, [f"{measured}x" for _, _, measured in rows], padding=6)
    axes.scatter([float(target) for _, target, _ in rows], labels, marker="|", s=260, c="black")
    axes.set_xlabel("Times as fast as that row's peer; the mark is the target")
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images" / "speed.png", dpi=100)


if __name__ == "__main__":
    main()
