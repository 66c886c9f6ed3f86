"""The picture of h against the true distance."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from nsearch.testing.graph import Indices

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_POINTS = 100  # More distinct distances than this, as real costs give, are put in bins.


def plot_estimates(
    distances: NDArray[np.float64], estimates: Mapping[str, NDArray[np.float64]]
) -> "Figure":
    """Draw each heuristic's mean as a line, and its lowest to highest value as a band."""
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError as error:
        message = "plotting needs matplotlib: pip install 'nsearch[plot]'"
        raise ModuleNotFoundError(message, name=error.name) from error

    figure = Figure(figsize=(6.4, 4.8), layout="constrained")
    axes = figure.subplots()
    groups = _groups(distances)
    across = [distances[group].mean() for group in groups]
    axes.plot(across, across, "--", color="black", linewidth=1, label="h = true distance")
    for name, h in estimates.items():
        values = [h[group] for group in groups]
        (line,) = axes.plot(across, list(map(np.mean, values)), label=name)
        lows, highs = list(map(np.min, values)), list(map(np.max, values))
        axes.fill_between(across, lows, highs, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(xlabel="true distance", ylabel="h: mean, and lowest to highest")
    axes.legend(loc="upper left")
    return figure


def _groups(distances: NDArray[np.float64]) -> list[Indices]:
    labels = distances
    if len(np.unique(distances)) > MOST_POINTS:
        labels = np.round(distances / distances.max() * MOST_POINTS)
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]
