"""`check_heuristic` and the assertions made from it."""

from typing import Any

import numpy as np
from attrs import evolve
from typing_extensions import Unpack

from nsearch.engine.problem import MISSING
from nsearch.protocols import Heuristic
from nsearch.testing.distances import node_budget
from nsearch.testing.estimator import Estimator
from nsearch.testing.faults import TOLERANCE, FaultFinder
from nsearch.testing.puzzle import PuzzleOptions, read_puzzle, require_count
from nsearch.testing.reports import Report
from nsearch.testing.sample import Sampler
from nsearch.testing.state_space import MAX_STATES, whole_graph


class CheckOptions(PuzzleOptions, total=False):
    max_states: int
    examples: int
    max_nodes: int | None
    tolerance: float
    seed: int


def check_heuristic(
    heuristic: str | Heuristic,
    goal: Any = MISSING,
    *,
    max_states: int = MAX_STATES,
    examples: int = 300,
    max_nodes: int | None = None,
    tolerance: float = TOLERANCE,
    seed: int = 0,
    **options: Unpack[PuzzleOptions],
) -> Report:
    """Check that a heuristic is 0 at the goal, admissible and consistent.

    A space of up to `max_states` is checked in full. In a larger one, the states near the goal
    are checked, and then `examples` more, each solved within `max_nodes` expansions.

    >>> check_heuristic("manhattan", "1 2 3/4 5 0")
    manhattan is admissible: proved for all 360 states that can reach the goal
    manhattan is consistent: proved for all 360 states that can reach the goal
    """
    require_count("max_states", max_states, 1)
    require_count("examples", examples, 1)
    if not 0 <= tolerance < 1:
        raise ValueError(f"tolerance is a relative error, from 0 to below 1, not {tolerance!r}")
    puzzle = read_puzzle(goal, options)
    estimator = Estimator.of(heuristic, puzzle)
    max_nodes = node_budget(puzzle, max_nodes)

    graph, unsolved = whole_graph(puzzle, max_states), 0
    if graph is None:
        sampler = Sampler(puzzle, estimator, tolerance, max_nodes)
        graph, unsolved = sampler.graph(max_states, examples, seed), sampler.unsolved

    estimates = estimator.estimates(graph.states)
    faults = FaultFinder(puzzle, estimator, graph, estimates, tolerance, max_nodes).faults()
    states = len(graph.states) if graph.complete else int(np.isfinite(graph.distances).sum())
    return Report(
        estimator.name, faults, states, graph.complete, puzzle.scope, unsolved, estimator.compiled
    )


def assert_admissible(
    heuristic: str | Heuristic, goal: Any = MISSING, **options: Unpack[CheckOptions]
) -> Report:
    """Raise `AssertionError` if `check_heuristic` finds a value outside 0 to the true distance."""
    __tracebackhide__ = True
    report = check_heuristic(heuristic, goal, **options)
    if not report.admissible:
        faults = dict(report.faults)
        faults.pop("inconsistent", None)
        raise AssertionError(repr(evolve(report, faults=faults)))
    return report


def assert_consistent(
    heuristic: str | Heuristic, goal: Any = MISSING, **options: Unpack[CheckOptions]
) -> Report:
    """Raise `AssertionError` if `check_heuristic` finds any fault."""
    __tracebackhide__ = True
    report = check_heuristic(heuristic, goal, **options)
    if not report.consistent:
        raise AssertionError(repr(report))
    return report
