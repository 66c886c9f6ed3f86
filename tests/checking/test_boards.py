"""`check_heuristic` on sliding tiles."""

import itertools
import math
import subprocess
import sys
from functools import partial, reduce

import numba
import pytest
from checking import broken

from nsearch import Board, solve
from nsearch.puzzles.tiles.heuristics import NAMES, named
from nsearch.testing import assert_admissible, assert_consistent, check_heuristic, exact_distances

SMALL = Board("1 2 3/4 5 0")
EIGHT = Board.goal("blank-last", (3, 3))
FIFTEEN = Board.goal("blank-last", (4, 4))
QUICK = {"max_states": 2_000, "examples": 25}
BOTH_SIZES = pytest.mark.parametrize(
    ("goal", "options"), [(EIGHT, {}), (FIFTEEN, QUICK)], ids=["3x3", "4x4"]
)


def with_blank_at(cell, shape):
    tiles = list(range(1, shape[0] * shape[1]))
    tiles.insert(cell, 0)
    return Board(tiles, shape)


def assert_line_fails(example, h):
    with pytest.raises(AssertionError):
        exec(example.regression_test, {"Board": Board, "h": h})


@BOTH_SIZES
@pytest.mark.parametrize("mistake", [broken.misplaced_with_blank, broken.manhattan_with_blank])
def test_counting_the_blank_fails_one_move_from_the_goal(mistake, goal, options):
    h = partial(mistake, goal=goal)
    report = check_heuristic(h, goal, **options)
    example = report.counterexample
    assert (report.admissible, report.consistent, report.proved, bool(report)) == (False,) * 4
    assert (example.kind, example.h, example.distance) == ("overestimate", 2, 1)
    assert reduce(Board.after, example.moves, example.state) == goal
    assert_line_fails(example, h)
    exec(example.regression_test, {"Board": Board, "h": named("manhattan", goal)})
    if (mistake, goal) == (broken.misplaced_with_blank, EIGHT):
        assert "overestimates on 78 states" in str(report)
    assert ("at least" in str(report)) == (goal == FIFTEEN)


@BOTH_SIZES
def test_the_wrong_goal_fails_at_the_goal(goal, options):
    h = named("manhattan", Board.goal("blank-first", goal.shape))
    example = check_heuristic(h, goal, **options).counterexample
    assert (example.kind, example.state, example.distance) == ("nonzero-at-goal", goal, 0)
    assert_line_fails(example, h)


@BOTH_SIZES
def test_admissible_but_inconsistent(goal, options):
    h = partial(broken.manhattan_on_even_cells, goal=goal)
    report = assert_admissible(h, goal, **options)
    example = report.counterexample
    assert not report.consistent
    assert (example.kind, example.distance, example.h, example.drop.h) == ("inconsistent", 2, 2, 0)
    assert example.state.after(example.drop.move) == example.drop.state
    assert_line_fails(example, h)


def test_pairwise_linear_conflict_fails_on_seven_boards():
    h = partial(broken.pairwise_conflict, goal=EIGHT)
    fault = check_heuristic(h, EIGHT).faults["overestimate"]
    assert fault.count == len(set(fault.states)) == 7
    assert Board("870654321") in fault.states
    distances = [solve(board, heuristic="manhattan").cost for board in fault.states]
    assert distances == sorted(distances)
    assert distances[0] == fault.counterexample.distance == 26
    assert all(h(board) > d for board, d in zip(fault.states, distances, strict=True))


def test_nothing_is_shrunk_once_a_fault_is_known_near_the_goal():
    manhattan = named("manhattan", FIFTEEN)

    def check(wrong_at):
        def h(board):
            return 99 * (manhattan(board) >= 12 or board == wrong_at)

        return check_heuristic(h, FIFTEEN, max_states=100)

    near, far = check(FIFTEEN.after("U").after("L")), check(None)
    assert near.counterexample.distance == 2
    assert near.states < far.states


def test_sampling_finds_and_shrinks_a_fault_far_from_the_goal():
    manhattan = named("manhattan", FIFTEEN)

    def h(board):
        return manhattan(board) * (2 if manhattan(board) >= 24 else 1)

    example = check_heuristic(h, FIFTEEN, **QUICK).counterexample
    assert (example.kind, example.exact) == ("overestimate", True)
    assert 24 <= example.distance == solve(example.state).cost <= 28


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("cell", "shape"), [(8, (3, 3)), (1, (3, 3)), (4, (3, 3)), (5, (2, 4))])
def test_shipped_heuristics_are_proved(name, cell, shape):
    report = assert_consistent(name, with_blank_at(cell, shape))
    assert report.proved
    assert report.states == math.factorial(shape[0] * shape[1]) // 2


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("cell", "shape"), [(15, (4, 4)), (2, (4, 4)), (6, (4, 4)), (4, (4, 3))])
def test_shipped_heuristics_survive_sampling(name, cell, shape):
    report = assert_consistent(name, with_blank_at(cell, shape), max_states=500, examples=15)
    assert not report.proved
    assert "proved" not in str(report)
    assert f"no counterexample in {report.states:,} states" in str(report)
    assert report.states > 600


@pytest.mark.parametrize("goal", ["1 2/3 0", "3 0 1/5 4 2", "1 2/0 3/4 5/7 6", [[1, 0, 2, 3]]])
def test_distances_match_a_plain_search(goal):
    assert exact_distances(goal) == broken.breadth_first(Board(goal))


def test_each_board_is_estimated_once_and_a_hundred_again():
    calls = []
    check_heuristic(lambda board: calls.append(board) or 0, shape=(2, 4))
    assert len(set(calls)) == len(calls) - 100 == 20_160


@pytest.mark.parametrize(
    ("value", "kind"),
    [(-1, "negative"), (-math.inf, "negative"), (math.nan, "nan"), (math.inf, "overestimate")],
)
def test_one_bad_value(value, kind):
    odd = Board("4 1 2/5 0 3")

    def h(board):
        return value if board == odd else 0

    report = check_heuristic(h, SMALL)
    assert not report.admissible
    assert report.faults[kind].states == (odd,)
    assert report.counterexample.kind == kind
    assert_line_fails(report.counterexample, h)


def test_values_that_do_not_repeat():
    ticks = itertools.count()

    def h(board):
        return 0 if board == SMALL else 1 / (1 + next(ticks))

    report = check_heuristic(h, SMALL)
    assert not report.admissible
    assert list(report.faults) == ["not-repeatable"]
    assert_line_fails(report.counterexample, h)


def test_assertions_draw_the_board():
    with pytest.raises(AssertionError, match=r"(?s)1 2 _\n +4 5 3\n.*optimal path: D") as caught:
        assert_admissible(partial(broken.misplaced_with_blank, goal=SMALL), SMALL)
    assert "drops" not in str(caught.value)
    with pytest.raises(AssertionError, match="costs 1 and leads to h = 0"):
        assert_consistent(partial(broken.manhattan_on_even_cells, goal=SMALL), SMALL)


def test_njit_heuristics_run_in_a_compiled_loop():
    @numba.njit
    def h(tiles):
        wrong = 0
        for cell in range(len(tiles)):
            wrong += tiles[cell] != (cell + 1) % len(tiles)
        return wrong

    report = check_heuristic(h, EIGHT)
    assert report.compiled
    assert report.faults["overestimate"].count == 78
    assert_line_fails(report.counterexample, h)
    sampled = check_heuristic(h, EIGHT, **QUICK)
    assert (sampled.compiled, sampled.counterexample.distance) == (True, 1)
    assert not check_heuristic("manhattan", SMALL).compiled


def test_boards_with_a_goal_predicate():
    def tile_one_is_home(board):
        return board.tiles[0] == 1

    assert check_heuristic(lambda b: b.tiles[0] != 1, tile_one_is_home, start=SMALL).proved
    assert not check_heuristic(named("manhattan", SMALL), tile_one_is_home, start=SMALL)


@pytest.mark.parametrize(
    ("h", "goal", "options", "error", "words"),
    [
        (None, SMALL, {}, TypeError, "name or a function"),
        (3, SMALL, {}, TypeError, "name or a function"),
        ("manhatan", SMALL, {}, ValueError, "unknown heuristic"),
        (lambda board: None, SMALL, {}, TypeError, "must return a number.*None"),
        (lambda board: "0", SMALL, {}, TypeError, "must return a number"),
        (lambda board: 1 // board.blank, SMALL, {}, ZeroDivisionError, "while calling h.Board"),
        ("manhattan", SMALL, {"shape": (3, 3)}, ValueError, "not the shape"),
        ("manhattan", SMALL, {"start": "2 1 3/4 5 0"}, ValueError, "cannot be reached"),
        ("manhattan", SMALL, {"examples": 0}, ValueError, "examples must be 1"),
        ("manhattan", SMALL, {"max_states": 1.5}, TypeError, "whole number"),
        ("manhattan", SMALL, {"tolerance": math.nan}, ValueError, "relative error"),
        ("manhattan", SMALL, {"sucessors": len}, TypeError, "unknown.*'sucessors'"),
        (len, bool, {}, TypeError, "needs start"),
    ],
)
def test_bad_input(h, goal, options, error, words):
    with pytest.raises(error, match=words):
        check_heuristic(h, goal, **options)


def test_only_this_package_needs_hypothesis():
    code = "import sys; sys.modules['hypothesis'] = None; import nsearch; print('fine')"
    command = [sys.executable, "-c", f"{code}; import nsearch.testing"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout == "fine\n"
    assert "pip install 'nsearch[testing]'" in result.stderr
