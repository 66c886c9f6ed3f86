"""Pattern databases from a user's abstraction, and the maximum of several heuristics."""

import pickle
from math import inf, isnan, nan

import pytest
from numba import njit
from reference import Graph, distances, replay

from nsearch import AnyOf, Board, LimitReached, solve
from nsearch.patterns import maximum, pattern_database
from nsearch.puzzles import Hanoi, flipped
from nsearch.testing import assert_consistent

SORTED = tuple(range(7))


@njit
def flips(stack):
    for count in range(2, len(stack) + 1):
        yield count, flipped(stack, count), count


@njit
def small_alike(stack):
    a, b, c, d, e, f, g = stack
    return max(a, 3), max(b, 3), max(c, 3), max(d, 3), max(e, 3), max(f, 3), max(g, 3)


@njit
def bottom_is_wrong(stack):
    return 7 * (stack[-1] != 6)


def large_discs(towers):
    return Hanoi(towers.discs[2:], towers.pegs)


def test_entries_are_the_abstract_distances():
    truth = distances([small_alike(SORTED)], flips.py_func)
    for moves in flips, flips.py_func:
        database = pattern_database(small_alike, SORTED, moves)
        assert all(database(state) == cost for state, cost in truth.items())
        assert database((9,) * 7) == database((2**40,) * 7) == inf


def test_a_search_with_them_stays_compiled():
    start = (3, 6, 1, 5, 0, 2, 4)
    heuristic = maximum(pattern_database(small_alike, SORTED, flips), bottom_is_wrong)
    solution = solve(start, SORTED, successors=flips, heuristic=heuristic)
    plain = solve(start, SORTED, successors=flips.py_func, heuristic=lambda s: heuristic(s))
    assert solution.stats.compiled
    assert (solution.moves, solution.stats.expanded) == (plain.moves, plain.stats.expanded)
    assert solution.cost == distances([start], flips.py_func)[SORTED]
    replay(solution, [start], SORTED.__eq__, flips)
    assert_consistent(heuristic, SORTED, successors=flips, predecessors=flips)


def test_states_bring_their_own_predecessors():
    start = Hanoi(5, 4)
    database = pickle.loads(pickle.dumps(pattern_database(large_discs, start.default_goal())))
    assert database(start) == 5
    assert solve(start, algorithm="a*", heuristic=database).cost == 13
    assert_consistent(database, start.default_goal())


def test_one_way_moves_and_several_goals():
    graph = Graph((0, 1, 2), (1, 2, 0.5), (2, 0, 9), (1, 3, 4), (3, 4, 1))
    database = pattern_database(lambda state: state, AnyOf(2, 3), graph.predecessors)
    assert [database(state) for state in range(5)] == [2.5, 0.5, 0, 0, inf]


def test_an_abstraction_that_loses_moves_is_refused():
    small = pattern_database(lambda stack: stack[::-1], SORTED[:4], flips.py_func)
    with pytest.raises(ValueError, match="loses the move"):
        small(SORTED[:4])


def test_building_keeps_to_the_timeout():
    def steps(number):
        return [("up", number + 1, 1), ("down", number - 1, 1)]

    endless = pattern_database(lambda number: number, 0, steps)
    with pytest.raises(LimitReached, match="timeout"):
        solve(5, 0, successors=steps, heuristic=endless, timeout=0.05)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pattern_database(abs, 0), "needs `predecessors"),
        (lambda: pattern_database(abs, lambda state: True, flips), "not a predicate"),
        (lambda: pattern_database(3, 0, flips), "abstraction must be a function"),
        (lambda: pattern_database(list, SORTED, flips)(SORTED), "hashable"),
        (lambda: maximum("manhattan"), "start.heuristic"),
        (maximum, "at least one"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_a_maximum_is_trusted_only_if_every_part_is():
    start, goal = Board("283104765"), Board("123804765")
    own = [start.heuristic(goal, name) for name in ("misplaced", "manhattan")]
    elsewhere = start.heuristic(start, "misplaced")
    assert solve(start, goal, heuristic=maximum(*own)).guarantee == "optimal"
    with pytest.raises(ValueError, match="made for another goal"):
        solve(start, goal, heuristic=maximum(*own, elsewhere))
    assert solve(start, goal, heuristic=maximum(*own, lambda board: 0)).guarantee != "optimal"


def test_a_maximum_does_not_hide_nan():
    assert isnan(maximum(abs, lambda state: nan)(1))
    assert isnan(maximum(lambda state: nan, abs)(1))


def test_an_abstraction_must_give_a_state_that_can_move():
    heuristic = pattern_database(lambda towers: towers.discs[1:], Hanoi(3).default_goal())
    with pytest.raises(TypeError, match=r"a state of the same puzzle, not \(2, 2\)"):
        heuristic(Hanoi(3))
