"""`compare_heuristics`: how close each comes to the truth, and what that saves a search."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import inf
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray
from typing_extensions import Unpack

from nsearch.api.compare import Row, compare, format_table
from nsearch.engine.problem import MISSING
from nsearch.engine.task import Algorithm, LoopAlgorithm
from nsearch.protocols import Heuristic
from nsearch.testing.arithmetic import Values, exceeds
from nsearch.testing.estimator import Estimator
from nsearch.testing.puzzle import PuzzleOptions, read_puzzle, require_count
from nsearch.testing.workload import choose_workload

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEADS = ("", "mean h/d", "too high", "solved", "expanded", "branching", "seconds", "dominates")


@frozen(eq=False)
class Score:
    """One heuristic's figures. `searches` has its results, and their `expanded` and `seconds`."""

    name: str
    accuracy: float  # The mean of h over the true distance.
    overestimates: int
    dominates: tuple[str, ...]
    searches: Row = field(repr=False)
    estimates: NDArray[np.float64] = field(repr=False)

    @property
    def branching(self) -> float | None:
        """The mean effective branching factor of the searches that made a move."""
        factors = [
            effective_branching(found.stats.generated, len(found.moves))
            for found in self.searches.solutions
            if found.moves
        ]
        return fmean(factors) if factors else None


@frozen(eq=False, repr=False)
class HeuristicComparison:
    """The result of `compare_heuristics`, which prints as a table.

    `comparison[name]` has that heuristic's `accuracy`, `overestimates`, `dominates`, `branching`
    and `searches`.

    >>> comparison = compare_heuristics(["misplaced", "manhattan"], shape=(2, 3))
    >>> round(comparison["manhattan"].accuracy, 2), comparison.exhaustive
    (0.6, True)
    """

    scores: tuple[Score, ...]
    distances: NDArray[np.float64]
    exhaustive: bool

    def __getitem__(self, name: str) -> Score:
        return {score.name: score for score in self.scores}[name]

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Draw h against the true distance, and save the picture if given a path."""
        from nsearch.testing.plot import plot_estimates

        figure = plot_estimates(self.distances, {each.name: each.estimates for each in self.scores})
        if path is not None:
            figure.savefig(path)
        return figure

    def __repr__(self) -> str:
        table = format_table([_HEADS, *map(_cells, self.scores)])
        which = "all {:,} solvable states" if self.exhaustive else "a sample of {:,} states"
        return f"{table}\nh was measured on {which.format(len(self.distances))}"


def compare_heuristics(
    heuristics: Iterable[str | Heuristic] | Mapping[str, str | Heuristic],
    goal: object = MISSING,
    *,
    starts: int | Iterable[object] = 10,
    algorithm: str | Algorithm | LoopAlgorithm = "a*",
    max_states: int = 200_000,
    max_nodes: int = 100_000,
    seed: int = 0,
    **options: Unpack[PuzzleOptions],
) -> HeuristicComparison:
    """Measure heuristics against true distances, and search with each from the same starts.

    Every search runs interpreted, so that the times compare the heuristics and nothing else.

    Args:
        heuristics: A list of functions or names, or a dict of them by the name to show.
        goal: A state, a predicate, or the name of a goal board.
        starts: The states to search from, or how many to draw.
        algorithm: The algorithm of each search.
        max_states: The size of the largest space on all of which h is measured. In a larger
            one, it is measured on optimal routes from the starts.
        max_nodes: Each search stops after this many expansions.
        seed: Seeds the drawing of starts.
        **options: Those that describe the space, as for `check_heuristic`.

    >>> compare_heuristics(["misplaced", "manhattan"], shape=(2, 3))["manhattan"].dominates
    ('misplaced',)
    """
    require_count("max_states", max_states, 1)
    puzzle = read_puzzle(goal, options)
    estimators = _named(heuristics, partial(Estimator.of, puzzle=puzzle))
    work = choose_workload(puzzle, starts, max_states, Random(seed))
    solvable = work.distances < inf
    distances = work.distances[solvable]
    if not distances.any():
        raise ValueError("no state was found with a route to the goal; pass starts that are nearer")
    estimates = {name: each.estimates(work.states)[solvable] for name, each in estimators.items()}
    setups = {name: {"heuristic": each.interpreted()} for name, each in estimators.items()}
    shared = {"algorithm": algorithm, "max_nodes": max_nodes, **puzzle.options}
    searches = compare(work.starts, puzzle.goal, configurations=setups, **shared)
    scores = tuple(
        _score(name, estimates, distances, work.tolerance, searches[name]) for name in estimators
    )
    return HeuristicComparison(scores, distances.astype(float), work.exhaustive)


def effective_branching(generated: int, depth: int) -> float:
    """Return, to three places, the b for which b + b**2 + ... + b**depth nodes are generated.

    >>> effective_branching(52, 5)
    1.917
    """

    def nodes(thousandths: int) -> float:
        return sum((thousandths / 1000) ** level for level in range(1, depth + 1))

    most = int(1000 * generated ** (1 / depth)) + 1
    return bisect_left(range(most), float(generated), key=nodes) / 1000


def _named(heuristics: Any, read: Callable[[Any], Estimator]) -> dict[str, Estimator]:
    if isinstance(heuristics, Mapping):
        estimators = {str(name): read(each) for name, each in heuristics.items()}
    else:
        single = isinstance(heuristics, str) or callable(heuristics)
        listed = list(map(read, [heuristics] if single else heuristics))
        estimators = {each.name: each for each in listed}
        if len(estimators) < len(listed):
            raise ValueError("two heuristics have the same name; pass a dict of name: heuristic")
    if not estimators:
        raise ValueError("there are no heuristics to compare")
    return estimators


def _score(
    name: str, estimates: Mapping[str, Values], distances: Values, tolerance: float, searches: Row
) -> Score:
    h, away = estimates[name], distances > 0
    dominated = (
        other
        for other, theirs in estimates.items()
        if exceeds(h, theirs, tolerance).any() and not exceeds(theirs, h, tolerance).any()
    )
    accuracy = float(np.mean(h[away] / distances[away]))
    overestimates = int(exceeds(h, distances, tolerance).sum())
    return Score(name, accuracy, overestimates, tuple(dominated), searches, h.astype(float))


def _cells(score: Score) -> Sequence[str]:
    searches = score.searches
    return [
        score.name,
        f"{score.accuracy:.3f}",
        f"{score.overestimates:,}",
        f"{len(searches.solutions)}/{len(searches.results)}",
        f"{searches.expanded:,}",
        "-" if score.branching is None else f"{score.branching:.2f}",
        f"{searches.seconds:.3f}",
        ", ".join(score.dominates) or "-",
    ]
