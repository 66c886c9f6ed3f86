"""What sets each algorithm apart, and how searches stop."""

import pickle
from itertools import count
from math import inf

import pytest
from reference import PRESETS, Graph, assert_honest, grid, solve_graph

from nsearch import AnyOf, Board, LimitReached, Unsolvable, solve
from nsearch.runtime import meter

FAR = "8 6 7/2 5 4/3 0 1"  # 31 moves.
CHAIN = Graph(("S", "A", 2), ("A", "G", 2))


@pytest.mark.parametrize(
    ("algorithm", "guarantee", "ratio"),
    [
        ("bfs", "optimal", 1),
        ("iddfs", "optimal", 1),
        ("dijkstra", "optimal", 1),
        ("bidirectional-bfs", "optimal", 1),
        ("a*", "optimal-if-admissible", 1),
        ("ida*", "optimal-if-admissible", 1),
        ("enhanced-ida*", "optimal-if-admissible", 1),
        ("anytime-a*", "optimal-if-admissible", 1),
        ("weighted-a*", "bounded", 1.5),
        ("greedy", "none", None),
        ("best-first", "none", None),
        ("beam", "none", None),
        ("local-best-first", "none", None),
    ],
)
def test_guarantees_under_a_users_heuristic(algorithm, guarantee, ratio):
    found = solve_graph(CHAIN, "S", "G", algorithm, heuristic=lambda state: 0)
    assert (found.guarantee, found.ratio) == (guarantee, ratio)


@pytest.mark.parametrize("algorithm", ["bfs", "iddfs"])
def test_fewest_moves_are_not_called_cheapest(algorithm):
    found = solve_graph(Graph(("S", "G", 5), *CHAIN.edges), "S", "G", algorithm)
    assert (found.cost, found.guarantee) == (5, "none")


@pytest.mark.parametrize("algorithm", ["bfs", "iddfs"])
def test_a_bound_on_moves_is_given_as_a_cost(algorithm):
    with pytest.raises(LimitReached) as stopped:
        solve(0, 100, algorithm, successors=lambda n: [("on", n + 1, 0.125)], max_nodes=10)
    assert 0 < stopped.value.lower_bound <= 10 * 0.125


def test_a_heuristic_for_another_goal_is_refused():
    start = Board("165420738")
    heuristic = start.heuristic(Board("012345678"))
    with pytest.raises(ValueError, match="made for another goal"):
        solve(start, None, "a*", heuristic=heuristic)


def test_anytime_search_improves_as_its_limit_rises():
    found = [solve(FAR, None, "anytime-a*", weight=5, max_nodes=n) for n in (300, 1000, None)]
    for solution in found:
        assert_honest(solution, 31)
    assert found[0].cost > found[1].cost >= found[2].cost == 31
    assert [solution.guarantee for solution in found] == ["bounded", "bounded", "optimal"]
    assert found[0].ratio < 5


def test_enhanced_ida_expands_fewer_nodes_within_its_table():
    plain = solve(FAR, None, "ida*")
    enhanced = solve(FAR, None, "enhanced-ida*", table_size=2000)
    assert enhanced.cost == plain.cost == 31
    assert enhanced.stats.expanded < plain.stats.expanded
    assert enhanced.stats.stored <= 2000


def expansions(graph, algorithm, estimates, **options):
    steps = []
    options = {"heuristic": estimates.get, "observer": steps.append, **options}
    solve_graph(graph, "S", "G", algorithm, **options)
    return "".join(step.state for step in steps if step.kind == "expanded")


def test_each_algorithm_has_its_own_order():
    tree = Graph(*((a, b, 1) for a, b in ["SB", "SA", "AC", "AD", "BE", "EG"]))
    estimates = {"S": 0, "A": 1, "B": 2, "C": 9, "D": 8, "E": 1, "G": 0}
    assert expansions(tree, "bfs", estimates) == "SBAECD"
    assert expansions(tree, "greedy", estimates) == "SABE"
    assert expansions(tree, "local-best-first", estimates) == "SADCBE"
    assert expansions(tree, "beam", estimates, beam_width=2) == "SABED"
    assert expansions(tree, "best-first", estimates, priority=lambda g, h: -h) == "SBEACD"


@pytest.mark.parametrize(
    ("option", "algorithm"),
    [({"weight": 3}, "weighted-a*"), ({"beam_width": 50}, "beam"), ({"visited": "dict"}, "A*")],
)
def test_an_option_implies_its_algorithm(option, algorithm):
    assert solve(FAR, **option) == solve(FAR, None, algorithm, **option)


@pytest.mark.parametrize("algorithm", [name for name in PRESETS if "bidirectional" not in name])
def test_a_goal_predicate(algorithm):
    found = solve_graph(CHAIN, "S", lambda state: state in "AG", algorithm)
    assert found.states == ("S", "A")


def test_a_predicate_that_no_board_meets_is_found_unsolvable():
    with pytest.raises(Unsolvable):
        solve("1 2 3/4 5 0", lambda board: False, max_nodes=1000)


def test_several_starts():
    assert solve(AnyOf(FAR, "213456780", "123456708")).start == Board("123456708")
    assert solve(AnyOf(FAR, "123456780")).moves == ()
    with pytest.raises(Unsolvable):
        solve(AnyOf("213456780", "132456780"))
    with pytest.raises(ValueError, match="at least one"):
        AnyOf()


def test_a_limit_that_just_suffices():
    found = solve(FAR, None, "a*")
    assert solve(FAR, None, "a*", max_nodes=found.stats.expanded) == found
    with pytest.raises(LimitReached) as stopped:
        solve(FAR, None, "a*", max_nodes=found.stats.expanded - 1)
    copy = pickle.loads(pickle.dumps(stopped.value))
    assert (copy.lower_bound, copy.stats) == (31, stopped.value.stats)


def test_an_infinite_limit_is_no_limit():
    assert solve_graph(CHAIN, "S", "G", "a*", max_nodes=inf, timeout=inf, max_memory=inf).cost == 4


def test_a_timeout_stops_an_endless_search():
    with pytest.raises(LimitReached, match="timeout"):
        solve((0, 0), None, successors=grid, timeout=0.05)


@pytest.mark.parametrize("options", [{}, {"max_memory": 50 << 20}])
def test_a_search_stops_before_memory_runs_out(monkeypatch, options):
    monkeypatch.setattr(meter, "used_memory", count(0, 10 << 20).__next__)
    monkeypatch.setattr(meter, "available_memory", lambda: 1 << 40 if options else 70 << 20)
    with pytest.raises(LimitReached, match=r"memory.*ida\*") as stopped:
        solve((0, 0), None, successors=grid, timeout=20, **options)
    assert stopped.value.lower_bound > 0
