"""The checks take a puzzle in each way that `solve` does: batches, `args` and several goals."""

import numba
import numpy as np
import pytest
from checking import broken

from nsearch import AnyOf, Board, batched
from nsearch.algorithms import AStar
from nsearch.testing import (
    check_heuristic,
    check_state,
    compare_heuristics,
    exact_distance,
    exact_distances,
)

SMALL = Board("1 2 3/4 5 0")
BOTH_SIZES = pytest.mark.parametrize("options", [{}, {"max_states": 8, "examples": 6}])


def ring(number, size):
    return [(step, (number + step) % size, 1) for step in (1, -1)]


def test_a_batched_heuristic_is_given_batches():
    sizes = []

    def doubled(boards):
        sizes.append(len(boards))
        return 2 * np.array([broken.manhattan(board, SMALL) for board in boards], np.float32)

    report = check_heuristic(batched(doubled, 200), SMALL)
    assert sizes == [200, 160, 100]
    truth = broken.breadth_first(SMALL)
    wrong = {board for board in truth if 2 * broken.manhattan(board, SMALL) > truth[board]}
    assert set(report.faults["overestimate"].states) == wrong

    sizes.clear()
    score = compare_heuristics([batched(doubled, 360)], SMALL, algorithm=AStar())["h"]
    assert score.overestimates == len(wrong)
    assert len(sizes) < score.searches.expanded


def test_estimates_that_depend_on_the_batch_do_not_repeat():
    h = batched(lambda boards: [(board != SMALL) / len(boards) for board in boards])
    assert list(check_heuristic(h, SMALL).faults) == ["not-repeatable"]


@BOTH_SIZES
def test_args_reach_every_function(options):
    def h(number, size):
        return min(number, size - number) + (number == 2)

    puzzle = {"goal": 0, "successors": ring, "args": (20,)}
    example = check_heuristic(h, **puzzle, **options).counterexample
    assert example.regression_test == "assert h(2, *args) <= 2"
    assert exact_distance(17, **puzzle) == exact_distances(**puzzle)[17] == 3
    assert compare_heuristics([h], **puzzle)["h"].overestimates == 1
    assert check_state(0, successors=ring, args=(20,)).states == 20


@BOTH_SIZES
def test_several_goals(options):
    puzzle = {"goal": AnyOf(0, 10), "successors": ring, "args": (20,)}
    assert exact_distances(**puzzle) == {n: min(n % 10, -n % 10) for n in range(20)}
    report = check_heuristic(lambda n, size: min(n, size - n), **puzzle, **options)
    assert report.counterexample.state == 10
    assert check_heuristic("manhattan", AnyOf(SMALL, "0 1 2/3 4 5"), **options)


def test_an_njit_heuristic_for_boards_takes_args():
    h = numba.njit(lambda tiles, weight: weight * (tiles[5] != 0))
    assert check_heuristic(h, SMALL, args=(1,)).proved
    report = check_heuristic(h, SMALL, args=(2,))
    assert (report.compiled, report.counterexample.h) == (True, 2)


@pytest.mark.parametrize(
    "puzzle", [{"goal": SMALL}, {"goal": (0,), "successors": lambda n: [(1, (1 - n[0],), 1)]}]
)
def test_an_njit_heuristic_is_checked_as_it_is_now(puzzle):
    table = np.zeros(6, np.int64)
    h = numba.njit(lambda state: table[state[-1]])
    assert check_heuristic(h, **puzzle).proved
    table[1] = 99
    assert check_heuristic(h, **puzzle).counterexample.h == 99


@pytest.mark.filterwarnings("ignore::nsearch.errors.NotCompiledWarning")
def test_an_njit_heuristic_that_would_wrap_round_is_not_proved():
    h = numba.njit(lambda tiles: tiles[5] * 2**62 * 4)
    assert not check_heuristic(h, SMALL).admissible
