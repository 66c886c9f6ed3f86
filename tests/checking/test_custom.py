"""`check_heuristic` and the oracle on custom puzzles."""

from decimal import Decimal
from fractions import Fraction
from math import hypot, inf

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from nsearch.testing import check_heuristic, exact_distance, exact_distances

NODES = range(6)
graphs = st.lists(
    st.tuples(
        st.sampled_from(NODES), st.sampled_from(NODES), st.sampled_from([0, 1, 2, 0.5, 3.25])
    ),
    min_size=4,
)


def onward(edges):
    return lambda state: [(f"{a}>{b}", b, cost) for a, b, cost in edges if a == state]


def back(edges):
    return lambda state: [(f"{a}>{b}", a, cost) for a, b, cost in edges if b == state]


def bellman_ford(edges, goals):
    distances = {node: 0 if node in goals else inf for node in NODES}
    for _ in NODES:
        for a, b, cost in edges:
            distances[a] = min(distances[a], cost + distances[b])
    return distances


def grid(cell):
    x, y = cell
    return [(d, (x + d[0], y + d[1]), 1) for d in [(1, 0), (-1, 0), (0, 1), (0, -1)]]


@given(
    graphs,
    st.sets(st.sampled_from(NODES), min_size=1, max_size=2),
    st.lists(st.sampled_from([0, 0, 0.5, 1, 3, inf]), min_size=6, max_size=6),
)
def test_reports_agree_with_the_definitions(edges, goals, h):
    truth = bellman_ford(edges, goals)
    assume(truth[0] < inf)
    reached = [n for n, d in bellman_ford([(b, a, c) for a, b, c in edges], {0}).items() if d < inf]
    puzzle = {"goal": goals.__contains__, "start": 0, "successors": onward(edges)}
    assert exact_distances(**puzzle) == {node: truth[node] for node in reached}

    report = check_heuristic(h.__getitem__, **puzzle)
    expected = {
        "nonzero-at-goal": {node for node in reached if node in goals and h[node]},
        "overestimate": {node for node in reached if h[node] > truth[node]},
        "inconsistent": {a for a, b, cost in edges if a in reached and h[a] > cost + h[b]},
    }
    found = {kind: set(fault.states) for kind, fault in report.faults.items()}
    assert found == {kind: nodes for kind, nodes in expected.items() if nodes}
    assert report.admissible == (not expected["overestimate"])
    assert report.proved == (not found)
    for kind, fault in report.faults.items():
        assert fault.counterexample.distance == min(truth[node] for node in expected[kind])


@given(graphs, st.booleans())
def test_the_oracle_agrees_with_bellman_ford(edges, both_ends):
    moves = {"successors": onward(edges), "predecessors": back(edges) if both_ends else None}
    truth = bellman_ford(edges, {0})
    assert {node: exact_distance(node, 0, **moves) for node in NODES} == truth
    if both_ends:
        listed = exact_distances(0, **moves)
        assert {n: listed.get(n, inf) for n in NODES} == truth


def test_the_oracle_ignores_a_puzzles_own_heuristic():
    class Town(str):
        def successors(self):
            edges = [("S", "G", 5), ("S", "A", 1), ("A", "G", 1)]
            return [(move, Town(town), cost) for move, town, cost in onward(edges)(self)]

        def heuristic(self, goal, name=None):
            return lambda town: 9 * (town == "A")

    assert exact_distance(Town("S"), Town("G")) == 2
    assert check_heuristic("any", Town("G"), start=Town("S")).counterexample.state == "A"


def test_the_offending_move_is_the_cheapest_of_two():
    moves = {"S": [("dear", "A", 3), ("cheap", "A", 1)], "A": [("on", "G", 9)], "G": []}
    h = {"S": 5, "A": 0, "G": 0}
    report = check_heuristic(h.get, "G", start="S", successors=moves.get)
    assert report.admissible
    assert (report.counterexample.drop.move, report.counterexample.drop.cost) == ("cheap", 1)


def countdown(cost):
    return lambda n: [("down", n - 1, cost)] if n else []


@pytest.mark.parametrize("cost", [0.1, 1e-15, 1e20 / 3, Fraction(1, 3), Decimal("0.1")])
def test_rounding_is_forgiven_and_small_errors_are_not(cost):
    puzzle = {"goal": 0, "start": 500, "successors": countdown(cost)}
    assert check_heuristic(lambda n: n * cost, **puzzle).proved
    assert not check_heuristic(lambda n: n * float(cost) * 1.000001, **puzzle).admissible
    assert check_heuristic(lambda n: n * float(cost) * 1.000001, tolerance=1e-5, **puzzle)


def test_whole_numbers_get_no_tolerance():
    puzzle = {"goal": 0, "start": 3, "successors": countdown(10**12)}
    assert not check_heuristic(lambda n: n * 10**12 + (n == 2), **puzzle).admissible


def test_a_long_path_is_cut_short():
    report = check_heuristic(
        lambda n: 9_999 * (n == 5_000), 0, start=5_000, successors=countdown(1)
    )
    assert len(report.counterexample.moves) == 5_000
    assert "down and 4,900 more" in str(report)


@pytest.mark.parametrize("predecessors", [None, grid], ids=["forward", "both-ways"])
def test_an_endless_space_is_never_proved(predecessors):
    def both(moves):
        return moves and (lambda cell: [((-x, -y), to, 1) for (x, y), to, _ in moves(cell)])

    puzzle = {"successors": grid, "predecessors": both(predecessors), "max_states": 30}
    report = check_heuristic(lambda cell: hypot(*cell), (0, 0), examples=30, **puzzle)
    assert report
    assert not report.proved
    assert "proved" not in str(report)

    example = check_heuristic(
        lambda cell: 99 * (hypot(*cell) >= 6), (0, 0), examples=30, **puzzle
    ).counterexample
    assert example.h > example.distance == sum(map(abs, example.state))
    assert example.distance <= 9


def test_sampling_follows_small_margins_past_where_any_walk_goes():
    def line(number):
        return [(step, number + step, 1) for step in (-1, 1) if number + step >= 0]

    def closing_in(number):
        return max(0, 2 * number - 60)

    report = check_heuristic(closing_in, 0, successors=line, max_states=10, examples=120)
    assert report.faults["overestimate"].counterexample.state == 61


def test_an_endless_space_with_a_goal_predicate():
    puzzle = {"goal": lambda cell: cell[0] == 5, "start": (0, 0), "successors": grid}
    puzzle |= {"max_states": 1_000, "examples": 10}
    assert check_heuristic(lambda cell: abs(5 - cell[0]), **puzzle)
    assert check_heuristic(lambda cell: 2 * abs(5 - cell[0]), **puzzle).counterexample.distance == 1


def test_a_solver_that_gives_up_is_reported():
    puzzle = {"successors": grid, "max_states": 200, "examples": 10, "max_nodes": 1}
    report = check_heuristic(lambda cell: 50 * (cell == (3, 0)), (0, 0), **puzzle)
    assert report.unsolved
    assert not report.counterexample.exact
    assert "true distance at most 3" in str(report)
    assert "gave up" in str(report)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"successors": countdown(1)}, ValueError, "pass start"),
        ({"successors": lambda n: [("up", min(n + 1, 3), 1)]}, ValueError, "pass start"),
        ({"successors": lambda n: [("up", n + 1, 1)], "max_states": 9}, ValueError, "no route"),
        ({"successors": lambda n: [], "start": 1}, ValueError, "no goal can be reached"),
        ({"successors": countdown(-1), "start": 1}, ValueError, "'down' from 1 costs -1"),
        ({"successors": lambda n: [n], "start": 1}, TypeError, "yield move, next_state, cost"),
        ({"successors": lambda n: [("a", [], 1)], "start": 1}, TypeError, "must be hashable"),
    ],
)
def test_a_check_that_would_mean_nothing_is_refused(options, error, words):
    with pytest.raises(error, match=words):
        check_heuristic(lambda state: 0, 0, examples=3, **options)


def test_listing_too_many_distances_is_refused():
    with pytest.raises(ValueError, match="over 2,000,000 states"):
        exact_distances("blank-last")
