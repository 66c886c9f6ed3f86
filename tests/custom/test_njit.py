"""Puzzles written as `njit` functions: the interpreter's answers, compiled, or a reason why not."""

import pickle
from collections import namedtuple
from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit, types
from reference import distances, replay

from nsearch import AnyOf, Board, LimitReached, Unsolvable, layers, scramble, solve
from nsearch.algorithms import BidirectionalAStar
from nsearch.compiled.user_code.layouts import Layout, kind_of
from nsearch.errors import NotCompiledWarning
from nsearch.patterns import maximum, pattern_database
from nsearch.puzzles import Pancakes, WeightedBoard, flipped, topspin
from nsearch.testing import check_heuristic

pytestmark = pytest.mark.filterwarnings("error::nsearch.errors.NotCompiledWarning")

SIDE = 7
WHOLE = np.random.default_rng(1).integers(1, 10, (SIDE, SIDE))
REAL = 1 + 5 * np.random.default_rng(2).random((SIDE, SIDE))
STEPS = (("N", -1, 0), ("W", 0, -1), ("E", 0, 1), ("S", 1, 0))
START, CORNER = (0, 0), (SIDE - 1, SIDE - 1)


@njit
def yielded(cell):
    for move, down, right in STEPS:
        row, column = cell[0] + down, cell[1] + right
        if 0 <= row < SIDE and 0 <= column < SIDE:
            yield move, (row, column), WHOLE[row, column] + WHOLE[cell]


@njit
def listed(cell):
    return [(move, to, REAL[to] + REAL[cell]) for move, to, _ in yielded(cell)]


@njit
def to_corner(cell):
    return 2 * (2 * (SIDE - 1) - cell[0] - cell[1])


@njit
def doubling(number):
    yield "double", 2 * number, 1
    yield "less", number - 1, 1


def both_ways(start, goal, algorithm, **functions):
    """Solve compiled, and require the moves that plain Python gives."""
    compiled = solve(start, goal, algorithm, **functions)
    plain = {role: function.py_func for role, function in functions.items()}
    expected = solve(start, getattr(goal, "py_func", goal), algorithm, **plain)
    assert compiled.stats.compiled
    assert not expected.stats.compiled
    assert (compiled.moves, compiled.states) == (expected.moves, expected.states)
    assert compiled.guarantee == expected.guarantee
    return compiled


@pytest.mark.parametrize("successors", [yielded, listed], ids=["whole", "real"])
@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra", "a*", "weighted-a*", "greedy", "ida*"])
def test_every_algorithm_runs_compiled(algorithm, successors):
    start = (3, 2) if algorithm == "ida*" else START
    solution = both_ways(start, CORNER, algorithm, successors=successors, heuristic=to_corner)
    replay(solution, [start], CORNER.__eq__, successors)
    if solution.ratio is not None:
        assert solution.cost <= solution.ratio * distances([start], successors)[CORNER] + 1e-9
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_a_predicate_and_several_starts():
    on_last_row = njit(lambda cell: cell[0] == SIDE - 1)
    starts = [(0, 0), (1, 5)]
    solution = both_ways(AnyOf(*starts), on_last_row, "dijkstra", successors=yielded)
    costs = distances(starts, yielded)
    assert solution.cost == min(costs[SIDE - 1, column] for column in range(SIDE))


def test_failures_are_the_usual_ones():
    with pytest.raises(Unsolvable):
        solve(START, (SIDE, -1), successors=yielded)
    with pytest.raises(LimitReached) as limit:
        solve(START, CORNER, successors=yielded, max_nodes=5)
    assert (limit.value.stats.expanded, limit.value.stats.compiled) == (5, True)


def test_zero_and_negative_states():
    assert both_ways(0, -11, "bfs", successors=doubling).cost == 6


def test_named_tuples_and_booleans_come_back_as_they_went_in():
    Lamp = namedtuple("Lamp", "steps lit")

    @njit
    def walk(lamp):
        yield "on", Lamp(lamp.steps + 1, not lamp.lit), 1

    solution = solve(Lamp(0, False), Lamp(3, True), "bfs", successors=walk)
    assert solution.stats.compiled
    assert repr(solution.states[1]) == "Lamp(steps=1, lit=True)"


@njit
def late_leap(state):
    """Stays small for longer than the sample looks, and then needs all of a word."""
    count, other = state
    yield "on", (count + 1, other), 1
    if count == 700:
        yield "leap", (0, 1 << 40), 1
    if other:
        yield "land", (-5, 0), 1


def test_a_state_that_outgrows_its_fields():
    solution = both_ways((0, 0), njit(lambda state: state[0] == -5), "bfs", successors=late_leap)
    assert solution.cost == 702


def test_layers_carry_on_past_a_state_with_very_many_successors():
    @njit
    def fan(number):
        for child in range(1, 3001 if number == 1 else 2):
            yield child, child, 1

    assert [len(layer) for layer in layers(0, successors=fan)] == [1, 1, 2999]


@pytest.mark.parametrize("unit", [2**53, 2**50])
def test_costs_that_floats_would_round(unit):
    @njit
    def two_roads(place):
        if place == 0:
            yield "worse", 1, 1
            yield "better", 101, 0
        elif place % 100 < 16:
            yield "on", place + 1, unit
        else:
            yield "arrive", 999, 0

    with pytest.warns(NotCompiledWarning, match="exact integers"):
        solution = solve(0, 999, successors=two_roads)
    assert (solution.moves[0], solution.cost) == ("better", 15 * unit)
    assert not solution.stats.compiled


class Lost(Exception):
    pass


def test_exceptions_come_through_unchanged():
    @njit
    def moves(number):
        if number == 900:
            raise Lost("off the map", number)
        return [("on", number + 1, 1)]

    with pytest.raises(Lost) as caught:
        solve(0, -1, successors=moves)
    assert caught.value.args == ("off the map", 900)
    with pytest.raises(ZeroDivisionError):
        solve(0, -1, successors=moves, heuristic=njit(lambda number: 1 // (800 - number)))
    with pytest.raises(ValueError, match="NaN for 3"):
        solve(0, -1, successors=moves, heuristic=njit(lambda n: np.nan if n == 3 else 0.0))


def test_looking_ahead_raises_nothing():
    @njit
    def fan(number):
        if number > 20:
            raise Lost("never expanded")
        for child in range(1, 41):
            yield child, child, 1

    assert both_ways(0, 20, "bfs", successors=fan).moves == (20,)
    with pytest.raises(Lost):
        solve(0, 22, "bfs", successors=fan)


def test_a_negative_cost_is_named():
    moves = njit(lambda number: [("on", number + 1, 1 - number)])
    with pytest.raises(ValueError, match="move 'on' from 2 costs -1"):
        solve(0, 9, successors=moves)


@njit
def by_slicing(stack):
    for count in range(2, 4):
        yield count, stack[:count][::-1] + stack[count:], 1


@pytest.mark.parametrize(
    ("start", "goal", "options", "reason"),
    [
        (1, 5, {"successors": doubling, "heuristic": lambda n: 0}, "`<lambda>` is not an njit"),
        (1, 5, {"successors": doubling, "observer": lambda step: None}, "observer"),
        (0.5, 3.0, {"successors": doubling}, "0.5 is not an integer"),
        ((2, 0, 1), (0, 1, 2), {"successors": by_slicing}, "numba cannot compile `by_slicing`"),
        (4, 1, {"successors": njit(lambda n: [("half", n / 2, 1)])}, "into float64"),
    ],
)
def test_the_reason_is_told(start, goal, options, reason):
    with pytest.warns(NotCompiledWarning, match=reason) as caught:
        solution = solve(start, goal, **options)
    assert [warning.filename for warning in caught] == [__file__]
    assert not solution.stats.compiled
    replay(solution, [start], lambda state: state == goal, options["successors"].py_func)


@njit
def by_sorting(stack):
    return int(tuple(sorted(stack)) != stack)


@njit
def alike(stack):
    return tuple([max(size, 1) for size in stack])


@njit
def turns(stack):
    for count in range(2, 4):
        yield count, flipped(stack, count), 1


@pytest.mark.parametrize(
    "options",
    [
        {"successors": turns, "heuristic": maximum(maximum(by_sorting))},
        {"successors": turns.py_func, "heuristic": by_sorting},
        {"successors": by_slicing, "heuristic": lambda stack: 0},
        {"successors": by_slicing, "observer": lambda step: None},
        {"successors": turns, "heuristic": pattern_database(tuple, (0, 1, 2), by_slicing)},
        {"successors": turns, "heuristic": pattern_database(alike, (0, 1, 2), turns.py_func)},
    ],
)
def test_what_numba_cannot_compile_runs_as_python(options):
    with pytest.warns(NotCompiledWarning):
        assert solve((2, 0, 1), (0, 1, 2), **options).moves == (3, 2)


def test_states_that_numba_cannot_hold_run_as_python():
    grow = njit(lambda number: [("double", 2 * number, 1)])
    with pytest.warns(NotCompiledWarning, match="more than 64 bits"):
        assert solve(2**60, 2**70, successors=grow).cost == 10
    add = njit(lambda items: [("add", items | {len(items)}, 1)])
    with pytest.warns(NotCompiledWarning, match="not an integer"):
        assert solve(frozenset(), frozenset({0, 1}), successors=add).cost == 2


@pytest.mark.parametrize(
    "start", [Pancakes([2, 1]), WeightedBoard("1 2/0 3", lambda _: 1), topspin(5).goal.after("0")]
)
def test_shipped_states_say_why_an_njit_heuristic_is_not_compiled(start):
    with pytest.warns(NotCompiledWarning, match="Python objects"):
        assert solve(start, heuristic=njit(lambda state: 0)).cost == 1


@pytest.mark.parametrize("others", [(), (lambda board: board.blank * 0,)])
def test_a_maximum_that_does_not_compile_is_still_given_tiles(others):
    heuristic = maximum(njit(lambda tiles: 0 * len(frozenset(tiles))), *others)
    with pytest.warns(NotCompiledWarning):
        assert solve("123456078", heuristic=heuristic).cost == 2


def test_a_predicate_may_return_none_for_no():
    assert solve(1, njit(lambda n: True if n == 4 else None), successors=doubling).cost == 2


@njit
def tiles_astray(tiles):
    total = 0.0
    for cell, tile in enumerate(tiles):
        total += 0.9 * (tile != 0 and tile != cell + 1)
    return total


def test_a_heuristic_over_tiles():
    start, goal = Board("724506831"), Board("123456780")
    for heuristic in tiles_astray, maximum(tiles_astray):
        solution = solve(start, goal, "a*", heuristic=heuristic)
        plain = solve(start, goal, "a*", heuristic=lambda board, h=heuristic: maximum(h)(board))
        assert solution.stats.compiled
        assert (solution.cost, solution.moves) == (20, plain.moves)
        assert solution.stats.expanded == plain.stats.expanded
    assert check_heuristic(tiles_astray, goal).consistent


@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (4, 4), (1, 5)])
def test_ida_star_prunes_moves_for_a_heuristic_over_tiles(shape):
    start = scramble(shape, distance=4 if 1 in shape else 13, seed=1)
    solution = solve(start, algorithm="ida*", heuristic=tiles_astray)
    plain = solve(start, algorithm="ida*", heuristic=lambda board: tiles_astray(board.tiles))
    assert solution.stats.compiled
    assert solution.moves == plain.moves
    assert solution.stats.expanded < plain.stats.expanded or 1 in shape


def test_several_goals_and_a_backward_heuristic():
    from_start = njit(lambda cell: 2 * (cell[0] + cell[1]))
    algorithm = BidirectionalAStar(backward_heuristic=from_start)
    functions = {"successors": yielded, "predecessors": yielded, "heuristic": to_corner}
    costs, found = distances([START], yielded), solve(START, CORNER, algorithm, **functions)
    assert (found.cost, found.stats.compiled) == (costs[CORNER], True)
    found = solve(START, AnyOf(CORNER, (0, 6)), successors=yielded)
    assert (found.cost, found.stats.compiled) == (min(costs[CORNER], costs[0, 6]), True)


INTEGERS = st.integers(-(2**63), 2**63 - 1) | st.integers(-9, 20)


@given(st.integers(1, 20).flatmap(lambda size: st.tuples(*[st.tuples(*[INTEGERS] * size)] * 2)))
def test_a_layout_restores_a_state_or_refuses_it(states):
    sample, other = states
    layout = Layout.holding(kind_of(sample), [sample])
    assert layout.unpack(layout.pack(sample)) == sample
    packed = layout.pack(other)
    assert packed is None or layout.unpack(packed) == other


def test_compiled_packing_agrees_at_the_edges_of_a_field():
    layout = Layout(types.UniTuple(types.int64, 3), (32,) * 3, (True,) * 3)
    pack = layout.packer()
    compiled = njit(lambda state: pack(state))
    for item in 0, -1, 2**31 - 1, 2**31, -(2**31), -(2**31) - 1, 2**63 - 1:
        fits, packed = compiled((7, item, -7))
        assert (packed if fits else None) == layout.pack((7, item, -7))
    assert not compiled((0, np.uint64(2**64 - 1), 0))[0]


def test_an_infinite_estimate_prunes():
    walled = njit(lambda cell: inf if cell[0] == 3 else 0.0)
    with pytest.raises(Unsolvable):
        solve(START, CORNER, successors=yielded, heuristic=walled)


def test_an_njit_predicate_over_boards_is_refused():
    with pytest.raises(TypeError, match="is given a Board"):
        solve("123456708", njit(lambda tiles: tiles[0] == 0))
