"""Checks of functions that numba refuses, and checks made inside a Hypothesis test."""

from fractions import Fraction

import numba
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nsearch.errors import NotCompiledWarning
from nsearch.frontiers import Heap
from nsearch.patterns import maximum
from nsearch.testing import check_frontier, check_heuristic

GOAL = (1, 2, 3, 4, 5, 0)


@numba.njit
def too_high(tiles):
    return int(Fraction(2)) * (tiles != GOAL)


@pytest.mark.parametrize("options", [{}, {"max_states": 20, "examples": 5}])
@pytest.mark.parametrize("h", [too_high, maximum(too_high)])
def test_a_heuristic_that_numba_refuses_is_checked_as_python(h, options):
    with pytest.warns(NotCompiledWarning, match="numba cannot compile `too_high`") as caught:
        report = check_heuristic(h, GOAL, shape=(2, 3), **options)
    assert [warning.filename for warning in caught] == [__file__]
    assert (report.compiled, report.counterexample.distance) == (False, 1)
    assert h is not too_high or "too_high.py_func((1, 2, " in repr(report)


def test_the_same_for_a_custom_puzzle():
    h = numba.njit(lambda number: int(Fraction(3 - number)))
    with pytest.warns(NotCompiledWarning, match="numba cannot compile"):
        report = check_heuristic(h, 3, start=0, successors=lambda n: [("+", n + 1, 1)] * (n < 3))
    assert report.consistent


def test_checks_run_inside_a_hypothesis_test():
    def sampled(h):
        return check_heuristic(h, GOAL, shape=(2, 3), max_states=20, examples=10)

    outside = repr(sampled("manhattan"))

    nesting = [each for each in HealthCheck if each.name == "nested_given"]  # None, if it is old.

    @settings(suppress_health_check=nesting, max_examples=2)
    @given(st.integers(2, 9))
    def inside(height):
        assert repr(sampled("manhattan")) == outside
        assert not sampled(lambda board: height * (board.tiles != GOAL)).admissible
        check_frontier(Heap)

    inside()
