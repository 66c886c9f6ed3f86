"""`batched`: a heuristic that estimates many states in one call."""

from collections.abc import Callable
from typing import Any

from nsearch.algorithms.checks import read_whole
from nsearch.engine.heuristics import Batched


def batched(function: Callable[..., Any], size: int = 128) -> Batched:
    """Make a heuristic from a function of a list of states, such as a neural network.

    A* and weighted A* gather states before they call it, and beam search gives it a layer at a
    time. Their guarantees hold as before. Other algorithms give it one state at a time.

    Args:
        function: Takes a list of states, and returns a list or an array of as many estimates.
        size: About how many states A* gathers. A larger batch may expand more states in vain.

    >>> import numpy as np
    >>> from nsearch import solve
    >>> h = batched(lambda numbers: np.abs(20 - np.array(numbers)))
    >>> solve(0, 20, successors=lambda n: [("up", n + 1, 1), ("down", n - 1, 1)], heuristic=h).cost
    20
    """
    if not callable(function):
        raise TypeError(f"batched takes a function of a list of states, not {function!r}")
    return Batched(function, read_whole("size", size))
