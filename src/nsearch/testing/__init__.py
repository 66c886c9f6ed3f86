"""Checks for heuristics, puzzles and parts, and Hypothesis strategies for properties of your own.

A check lays the puzzle out as a `Graph`: all of it where it fits, or else the states near the goal
and those that sampling meets. It then estimates each state once, and judges the arrays.
"""

try:
    import hypothesis  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "nsearch.testing needs Hypothesis: pip install 'nsearch[testing]'", name=error.name
    ) from error

from nsearch.testing.comparison import HeuristicComparison, compare_heuristics
from nsearch.testing.distances import exact_distance, exact_distances
from nsearch.testing.heuristics import assert_admissible, assert_consistent, check_heuristic
from nsearch.testing.parts import check_frontier, check_visited
from nsearch.testing.reports import Counterexample, Fault, Report
from nsearch.testing.states import check_state
from nsearch.testing.strategies import (
    boards,
    boards_with_distance,
    neighbouring_pairs,
    reachable_states,
    transitions,
)

__all__ = [
    "Counterexample",
    "Fault",
    "HeuristicComparison",
    "Report",
    "assert_admissible",
    "assert_consistent",
    "boards",
    "boards_with_distance",
    "check_frontier",
    "check_heuristic",
    "check_state",
    "check_visited",
    "compare_heuristics",
    "exact_distance",
    "exact_distances",
    "neighbouring_pairs",
    "reachable_states",
    "transitions",
]
