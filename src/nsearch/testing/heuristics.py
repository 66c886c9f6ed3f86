"""`check_heuristic` and the assertions made from it."""

from math import inf

import numpy as np
from attrs import evolve
from typing_extensions import Unpack

from nsearch.engine.problem import MISSING
from nsearch.protocols import Heuristic
from nsearch.testing.arithmetic import any_rounded
from nsearch.testing.distances import node_budget
from nsearch.testing.estimator import Estimator
from nsearch.testing.faults import FaultFinder
from nsearch.testing.puzzle import PuzzleOptions, read_puzzle, require_count
from nsearch.testing.reports import Report
from nsearch.testing.sample import Sampler
from nsearch.testing.state_space import MAX_STATES, whole_graph


class CheckOptions(PuzzleOptions, total=False):
    max_states: int
    examples: int
    max_nodes: int | None
    tolerance: float | None
    seed: int


def check_heuristic(
    heuristic: str | Heuristic,
    goal: object = MISSING,
    *,
    max_states: int = MAX_STATES,
    examples: int = 300,
    max_nodes: int | None = None,
    tolerance: float | None = None,
    seed: int = 0,
    **options: Unpack[PuzzleOptions],
) -> Report:
    """Check that a heuristic is 0 at the goal, admissible and consistent.

    A space of up to `max_states` is checked in full, which is a proof. In a larger one, the
    states near the goal are checked, and then a sample of the rest.

    Args:
        heuristic: A function `h(state)`, or the name of one of the puzzle's own.
        goal: A state, a predicate, or the name of a goal board. The default is "blank-last".
        max_states: The size of the largest space that is checked in full.
        examples: How many states of a larger space are sampled.
        max_nodes: The expansions allowed for solving each sampled state.
        tolerance: The relative error allowed to floats. The default is what their own rounding
            can explain. Integers and fractions are always compared exactly.
        seed: Seeds the sampling.
        **options: `start` makes the space all that it reaches. `shape` is that of a named goal
            board, 4x4 by default. `successors`, `predecessors` and `args` are as for `solve`.

    >>> check_heuristic("manhattan", "1 2 3/4 5 0")
    manhattan is admissible: proved for all 360 states that can reach the goal
    manhattan is consistent: proved for all 360 states that can reach the goal
    """
    require_count("max_states", max_states, 1)
    require_count("examples", examples, 1)
    if tolerance is not None and not 0 <= tolerance < 1:
        raise ValueError(f"tolerance is a relative error, from 0 to below 1, not {tolerance!r}")
    puzzle = read_puzzle(goal, options)
    estimator = Estimator.of(heuristic, puzzle)
    max_nodes = node_budget(puzzle, max_nodes)

    graph, unsolved = whole_graph(puzzle, max_states), 0
    if graph is None:
        sampler = Sampler(puzzle, estimator, tolerance, max_nodes)
        graph, unsolved = sampler.graph(max_states, examples, seed), sampler.unsolved

    native = estimator.native_estimates(graph.states)
    estimates = estimator.estimates(graph.states) if native is None else native
    if not (any_rounded(estimates) or any_rounded(graph.edges.costs)):
        tolerance = 0
    elif tolerance is None:
        tolerance = graph.rounding_error()
    faults = FaultFinder(puzzle, estimator, graph, estimates, tolerance, max_nodes).faults()
    states = len(graph.states) if graph.complete else int(np.sum(graph.distances < inf))
    return Report(
        estimator.name,
        faults,
        states,
        graph.complete,
        puzzle.scope,
        unsolved,
        estimator.compiled or native is not None,
        tolerance,
    )


def assert_admissible(
    heuristic: str | Heuristic, goal: object = MISSING, **options: Unpack[CheckOptions]
) -> Report:
    """Raise `AssertionError` if `check_heuristic` finds a value outside 0 to the true distance.

    Args:
        heuristic: A function `h(state)`, or the name of one of the puzzle's own.
        goal: A state, a predicate, or the name of a goal board.
        **options: Those of `check_heuristic`.

    >>> assert_admissible("manhattan", "1 2 3/4 5 0").states
    360
    """
    __tracebackhide__ = True
    report = check_heuristic(heuristic, goal, **options)
    if not report.admissible:
        faults = dict(report.faults)
        faults.pop("inconsistent", None)
        raise AssertionError(repr(evolve(report, faults=faults)))
    return report


def assert_consistent(
    heuristic: str | Heuristic, goal: object = MISSING, **options: Unpack[CheckOptions]
) -> Report:
    """Raise `AssertionError` if `check_heuristic` finds any fault.

    Args:
        heuristic: A function `h(state)`, or the name of one of the puzzle's own.
        goal: A state, a predicate, or the name of a goal board.
        **options: Those of `check_heuristic`.

    >>> assert_consistent("linear-conflict", shape=(2, 3)).proved
    True
    """
    __tracebackhide__ = True
    report = check_heuristic(heuristic, goal, **options)
    if not report.consistent:
        raise AssertionError(repr(report))
    return report
