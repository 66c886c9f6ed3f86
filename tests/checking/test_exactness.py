"""No proof goes past the truth, whatever the numbers and whatever the puzzle claims."""

from fractions import Fraction
from functools import wraps
from math import inf

import numba
import pytest
from checking import broken
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nsearch import Board
from nsearch.testing import (
    boards,
    check_heuristic,
    compare_heuristics,
    exact_distance,
    exact_distances,
)

NODES = range(6)
SMALL = Board("1 2 3/4 5 0")
HUGE = 10**18
TINY = Fraction(1, 10**30)
WHOLE = st.integers(0, 9)
FRACTIONS = st.fractions(0, 3, max_denominator=7)
LARGE = st.builds(lambda scale, extra: scale + extra, st.sampled_from([10**10, HUGE]), WHOLE)
FLOATS = st.sampled_from([0.1, 0.2, 0.3, 0.7, 1e10 + 0.1, 1e18])


def graphs(*kinds):
    node = st.sampled_from(NODES)
    return st.one_of(st.lists(st.tuples(node, node, costs), min_size=6) for costs in kinds)


def true_distances(edges):
    """Bellman-Ford to node 0, in fractions."""
    distances = dict.fromkeys(NODES, inf) | {0: 0}
    for _ in NODES:
        for a, b, cost in edges:
            distances[a] = min(distances[a], Fraction(cost) + distances[b])
    return distances


def puzzle_of(edges):
    return {
        "goal": 0,
        "successors": lambda node: [(b, b, cost) for a, b, cost in edges if a == node],
        "predecessors": lambda node: [(b, a, cost) for a, b, cost in edges if b == node],
    }


@settings(max_examples=150)
@given(
    graphs(WHOLE, FRACTIONS, LARGE, WHOLE | FRACTIONS | LARGE),
    st.lists(st.sampled_from([0, 0, 0, 0, 1, -1, TINY, -TINY]), min_size=6, max_size=6),
)
def test_integers_and_fractions_are_judged_exactly(edges, errors):
    truth = true_distances(edges)
    h = {node: max(0, truth[node] + errors[node]) for node in NODES}
    space = exact_distances(**puzzle_of(edges))
    assert space == {node: truth[node] for node in space}
    assert all(node in space for node in NODES if truth[node] < inf)
    assert exact_distance(5, **puzzle_of(edges)) == truth[5]

    report = check_heuristic(h.get, **puzzle_of(edges))
    expected = {
        "nonzero-at-goal": {0} if h[0] else set(),
        "overestimate": {node for node in space if h[node] > truth[node]},
        "inconsistent": {a for a, b, cost in edges if a in space and h[a] > cost + h[b]},
    }
    found = {kind: set(fault.states) for kind, fault in report.faults.items()}
    assert found == {kind: nodes for kind, nodes in expected.items() if nodes}
    assert report.tolerance == 0
    for fault in report.faults.values():
        assert fault.counterexample.distance == truth[fault.counterexample.state]
        with pytest.raises(AssertionError):
            exec(fault.counterexample.regression_test, {"get": h.get, "Fraction": Fraction})


@given(graphs(FLOATS, FLOATS | FRACTIONS | LARGE), st.sampled_from(NODES))
def test_floats_are_allowed_their_own_rounding_and_no_more(edges, wrong):
    truth = true_distances(edges)
    assume(0 < truth[wrong] < inf)
    h = {node: float(truth[node]) for node in NODES}
    report = check_heuristic(h.get, **puzzle_of(edges))
    assert report.proved
    assert report.tolerance < 1e-14
    h[wrong] *= 1 + 1e-14
    assert wrong in check_heuristic(h.get, **puzzle_of(edges)).faults["overestimate"].states


@pytest.mark.parametrize("options", [{}, {"max_states": 3, "examples": 5}], ids=["all", "sampled"])
@pytest.mark.parametrize(("cost", "excess"), [(10**10, 5.5), (HUGE, 1), (Fraction(1, 3), TINY)])
def test_a_small_excess_is_found(cost, excess, options):
    def h(number):
        return number * cost + (excess if number == 2 else 0)

    puzzle = puzzle_of([(n + 1, n, cost) for n in range(5)])
    example = check_heuristic(h, **puzzle, **options).counterexample
    assert (example.kind, example.state, example.distance) == ("overestimate", 2, 2 * cost)
    assert compare_heuristics([h], **puzzle)["h"].overestimates == 1


def test_the_report_says_when_floats_were_compared():
    puzzle = puzzle_of([(n + 1, n, 0.1) for n in range(5)])
    assert "relative error of 2.9e-15" in str(check_heuristic(lambda n: n / 10, **puzzle))
    assert "relative error" not in str(check_heuristic("manhattan", SMALL))


def test_a_compiled_check_rounds_nothing():
    @numba.njit
    def h(tiles):
        return HUGE + 1 if tiles[0] == 0 else 0

    report = check_heuristic(h, SMALL)
    assert (report.compiled, report.counterexample.h, report.tolerance) == (True, HUGE + 1, 0)


@pytest.mark.parametrize("options", [{}, {"max_states": 4, "examples": 5}], ids=["all", "sampled"])
@pytest.mark.parametrize(
    ("back", "words"),
    [
        (lambda n: [], "mirror"),
        (lambda n: [("up", (n - 1) % 9, 2)], "mirror"),
        (lambda n: [("up", (n - 1) % 9, 1), ("no", n, 1)], "predecessors give a move from 0 to 0"),
    ],
)
def test_predecessors_are_not_taken_at_their_word(back, words, options):
    moves = {"successors": lambda n: [("up", (n + 1) % 9, 1)], "predecessors": back}
    with pytest.raises(ValueError, match=words):
        check_heuristic(lambda n: 0, 0, **moves, **options)


def test_a_wrapper_round_an_njit_heuristic_is_what_is_checked():
    inner = numba.njit(lambda tiles: int(tiles[5] != 0))

    @wraps(inner)
    def tripled(board):
        return 3 * inner(board.tiles)

    report = check_heuristic(tripled, SMALL)
    assert (report.compiled, report.counterexample.h, report.counterexample.distance) == (
        False,
        3,
        1,
    )
    assert compare_heuristics([tripled], SMALL).scores[0].overestimates


class Cylinder(Board):
    """The blank may also leave one end of its row and come in at the other."""

    def successors(self):
        for move, board, cost in super().successors():
            yield move, Cylinder(board.tiles, self.shape), cost
        columns = self.shape[1]
        row, column = divmod(self.blank, columns)
        if column in (0, columns - 1):
            tiles, cell = list(self.tiles), row * columns + columns - 1 - column
            tiles[self.blank], tiles[cell] = tiles[cell], 0
            yield "W", Cylinder(tiles, self.shape), 1


@pytest.mark.parametrize("options", [{}, {"start": Cylinder("2 1 3/4 5 0"), "shape": (2, 3)}])
def test_a_subclass_of_board_is_checked_by_its_own_moves(options):
    goal = Cylinder(SMALL)
    truth = broken.breadth_first(goal)
    assert len(truth) == 720  # Twice as many as parity lets a plain board reach.
    assert exact_distances(goal, **options) == truth
    report = check_heuristic(lambda board: broken.manhattan(board, SMALL), goal, **options)
    assert (report.counterexample.moves, report.counterexample.h) == (("W",), 2)
    for board in list(truth)[::90]:
        assert exact_distance(board, goal) == truth[board]
    assert not check_heuristic(
        lambda b: broken.manhattan(b, SMALL), goal, max_states=50, examples=5
    )
    with pytest.raises(TypeError, match="pass a function"):
        check_heuristic("manhattan", goal, **options)


def test_boards_are_not_drawn_by_parity_for_other_moves():
    with pytest.raises(TypeError, match="use reachable_states"):
        boards(2, 3, goal=Cylinder(SMALL))
