"""Small inputs on which other solvers go wrong, for every algorithm that they apply to."""

from math import inf, nan
from random import Random
from time import sleep

import numpy as np
import pytest
from reference import OPTIMAL, PRESETS, Graph, assert_honest, distances, grid, solve_graph

from nsearch import LimitReached, Unsolvable, all_solutions, solve
from nsearch.runtime.meter import Meter

u8 = np.uint8
every_algorithm = pytest.mark.parametrize("algorithm", PRESETS)
INFORMED = [name for name in PRESETS if name != "dijkstra" and not name.endswith("fs")]


def both_ways(*edges):
    return Graph(*edges, *((b, a, cost) for a, b, cost in edges))


TRAPS = {
    "inconsistent heuristic": (
        Graph(("S", "A", 1), ("A", "B", 1), ("S", "B", 3), ("B", "G", 3)),
        {"A": 4},
        5,
    ),
    "cheaper route to a queued state": (
        Graph(("S", "B", 9), ("S", "G", 5), ("S", "A", 1), ("A", "B", 1), ("B", "G", 1)),
        {},
        3,
    ),
    "first meeting": (both_ways(("S", "A", 2), ("A", "G", 2), ("S", "G", 5)), {}, 4),
    "goal above the bound": (Graph(("S", "G", 0.9), ("S", "A", 0.1), ("A", "G", 0.1)), {}, 0.2),
    "cycle of cost 0": (Graph(("S", "A", 0), ("A", "B", 0), ("B", "S", 0), ("B", "G", 1)), {}, 1),
    "negative estimate": (Graph(("S", "G", 3), ("S", "A", 1), ("A", "G", 1)), {"G": -9}, 2),
    "infinite cost": (Graph(("S", "B", inf), ("S", "A", 1), ("A", "B", 1), ("B", "G", 1)), {}, 3),
}


@every_algorithm
@pytest.mark.parametrize("trap", TRAPS)
def test_traps(algorithm, trap):
    graph, estimates, optimum = TRAPS[trap]
    found = solve_graph(graph, "S", "G", algorithm, heuristic=lambda state: estimates.get(state, 0))
    if (algorithm, trap) == ("bidirectional-a*", "inconsistent heuristic"):
        assert found.guarantee == "optimal-if-consistent"
        return
    assert_honest(found, optimum)
    assert found.cost == optimum or algorithm not in OPTIMAL


@pytest.mark.parametrize("algorithm", ["ida*", "enhanced-ida*"])
def test_many_real_costs_take_few_iterations(algorithm):
    random = Random(1)
    costs = [random.random() for _ in range(2048)]

    def successors(node):
        return [(child, child, costs[child]) for child in (2 * node, 2 * node + 1) if child < 2048]

    reached = distances([1], successors)
    goal = max(reached, key=reached.get)
    found = solve(1, goal, algorithm, successors=successors)
    assert found.cost == pytest.approx(reached[goal])
    assert found.stats.iterations < 40


@pytest.mark.parametrize("algorithm", ["ida*", "enhanced-ida*"])
@pytest.mark.parametrize("seed", range(10))
def test_a_stride_that_overshoots_still_gives_the_cheapest(algorithm, seed):
    """A long corridor lengthens the stride, and then opens into a tree."""
    random = Random(seed)
    costs = [random.random() for _ in range(3**7)]

    def successors(node):
        if node < 1:
            return [("on", node + 1, 5 * costs[node])]
        return [(n, n, costs[n]) for n in range(3 * node, 3 * node + 3) if n < 3**7]

    start, goals = -random.randint(10, 80), random.sample(range(3**6, 2 * 3**6), 3)
    optimum = min(map(distances([start], successors).get, goals))
    found = solve(start, goals.__contains__, algorithm, successors=successors)
    assert found.cost == pytest.approx(optimum)
    limit = found.stats.expanded - 1
    with pytest.raises(LimitReached) as stopped:
        solve(start, goals.__contains__, algorithm, successors=successors, max_nodes=limit)
    assert stopped.value.lower_bound <= optimum


@every_algorithm
def test_no_way_to_the_goal(algorithm):
    with pytest.raises(Unsolvable):
        solve_graph(both_ways(("S", "A", 1)), "S", "G", algorithm)


@every_algorithm
def test_a_long_chain(algorithm):
    moves = {
        "successors": lambda n: [("on", n + 1, 1)],
        "predecessors": lambda n: [("on", n - 1, 1)],
    }
    assert solve(0, 5000, algorithm, **moves, **PRESETS[algorithm]).moves == ("on",) * 5000


def test_listing_ends_despite_a_cycle_of_cost_0():
    graph, _, _ = TRAPS["cycle of cost 0"]
    listed = all_solutions("S", "G", successors=graph.successors)
    assert [found.states for found in listed] == [("S", "A", "B", "G")]


@every_algorithm
@pytest.mark.parametrize("visited", [None, "hash-chain"])
@pytest.mark.parametrize(
    "states", [(0j, 1j, 2j, 3j), (0, (), "", None), (None, 0, (), ""), ((), None, "", 0)]
)
def test_states_that_are_unordered_or_falsy(algorithm, visited, states):
    start, left, right, goal = states
    graph = Graph((start, left, 1), (start, right, 1), (left, goal, 1), (right, goal, 1))
    found = solve_graph(graph, start, goal, algorithm, visited=visited)
    assert found.states in [(start, left, goal), (start, right, goal)]


@every_algorithm
def test_the_cheaper_of_two_moves_is_named(algorithm):
    found = solve_graph(Graph(("S", "G", 5), ("S", "G", 2), ("S", "G", 3)), "S", "G", algorithm)
    assert (found.moves, found.cost) == ((1,), 2)


@every_algorithm
@pytest.mark.parametrize("cost", [-1, nan])
def test_a_bad_cost_is_named(algorithm, cost):
    graph = Graph(("S", "A", 1), ("A", "B", cost), ("B", "G", 1))
    with pytest.raises(ValueError, match=f"move 1 from 'A' costs {cost}"):
        solve_graph(graph, "S", "G", algorithm)


def test_a_bad_cost_met_from_the_goal_is_named():
    graph = Graph(("S", "A", 1), ("S", "B", 1), ("A", "C", 1), ("C", "G", -1))
    with pytest.raises(ValueError, match="move 3 from 'C' costs -1"):
        solve_graph(graph, "S", "G", "bidirectional-bfs")


@pytest.mark.parametrize("algorithm", INFORMED)
@pytest.mark.parametrize(("state", "words"), [("S", "'S'"), ("A", "'A', reached by 0 from 'S'")])
def test_a_nan_estimate_is_named(algorithm, state, words):
    graph = Graph(("S", "A", 1), ("A", "G", 1))
    with pytest.raises(ValueError, match=f"NaN for {words}"):
        solve_graph(graph, "S", "G", algorithm, heuristic=lambda s: nan if s == state else 0)


@every_algorithm
@pytest.mark.parametrize("limit", ["max_nodes", "timeout"])
@pytest.mark.parametrize("observer", [None, id])
def test_a_limit_of_zero_is_a_limit(algorithm, limit, observer):
    graph, options = both_ways(("S", "G", 1)), {limit: 0, "observer": observer}
    with pytest.raises(LimitReached, match=f"{limit}=0") as stopped:
        solve_graph(graph, "S", "G", algorithm, **options)
    assert stopped.value.stats.expanded == 0
    assert solve_graph(graph, "S", "S", algorithm, **options).states == ("S",)


def test_a_pause_while_the_call_is_read_does_not_lengthen_the_timeout(monkeypatch):
    set_limits = Meter.set_limits
    monkeypatch.setattr(Meter, "set_limits", lambda *given: sleep(0.05) or set_limits(*given))
    with pytest.raises(LimitReached, match="timeout=0"):
        solve_graph(both_ways(("S", "G", 1)), "S", "G", "a*", timeout=0)


@every_algorithm
def test_a_watched_start_that_is_the_goal_takes_no_moves(algorithm):
    steps = []
    found = solve_graph(both_ways(("S", "A", 1)), "S", "S", algorithm, observer=steps.append)
    assert found.moves == ()
    assert [(step.kind, step.state, step.open, step.closed) for step in steps] == [
        ("goal", "S", {}, {})
    ]


def walled_grid(cell):
    return [way for way in grid(cell) if way[1] != (3, 0)]


@every_algorithm
def test_an_endless_grid_with_the_goal_walled_in(algorithm):
    options = {**PRESETS[algorithm], "successors": walled_grid, "max_nodes": 500}
    if algorithm.startswith("bidirectional"):
        with pytest.raises(Unsolvable):
            solve((0, 0), (3, 0), algorithm, predecessors=lambda cell: [], **options)
        return
    with pytest.raises(LimitReached) as stopped:
        solve((0, 0), (3, 0), algorithm, heuristic=lambda c: abs(c[0] - 3) + abs(c[1]), **options)
    assert stopped.value.lower_bound >= (5 if algorithm in OPTIMAL else 3 * (algorithm != "dfs"))


@pytest.mark.parametrize("algorithm", ["ida*", "enhanced-ida*"])
@pytest.mark.parametrize("visited", ["dict", "cantor", "hash-chain"])
@pytest.mark.parametrize("heuristic", ["misplaced", "manhattan"])
def test_a_visited_set_does_not_prune_the_best_route(algorithm, visited, heuristic):
    assert solve("165420738", None, algorithm, visited=visited, heuristic=heuristic).cost == 13


@every_algorithm
def test_a_move_of_infinite_cost_is_no_move(algorithm):
    graph = Graph(("S", "G", inf), ("S", "A", 1), ("A", "G", 1), ("A", "W", inf))
    assert solve_graph(graph, "S", "G", algorithm).cost == 2
    with pytest.raises(Unsolvable):
        solve_graph(graph, "S", "W", algorithm)


NARROW_NUMBERS = {
    "sum wraps": (
        Graph(("S", "T", 1), ("T", "A", u8(130)), ("A", "G", u8(130)), ("T", "G", u8(200))),
        {},
        201,
    ),
    "g too large": (Graph(("S", "A", 300), ("A", "G", u8(1))), {}, 301),
    "off the route": (
        Graph(("S", "A", 200), ("S", "G", 210), ("A", "G", u8(100)), ("A", "G", 50)),
        {},
        210,
    ),
    "backward": (
        Graph(("S", "A", 40), ("S", "G", 107), ("A", "G", np.int8(65)), ("G", "S", np.int8(74))),
        {},
        105,
    ),
    "rounds up": (
        Graph(("S", "A", 2**24), ("S", "G", 2**24 + 3.5), ("A", "G", np.float32(3))),
        {},
        2**24 + 3,
    ),
    "overflows": (Graph(("S", "A", 40000), ("A", "G", np.float16(40000))), {}, 80000),
    "estimate": (
        Graph(("S", "A", 2048), ("S", "G", 2051.5), ("A", "G", 3)),
        {"A": np.float16(3)},
        2051,
    ),
}


@every_algorithm
@pytest.mark.parametrize("case", NARROW_NUMBERS)
def test_narrow_numbers_met_after_the_start(algorithm, case):
    graph, estimates, optimum = NARROW_NUMBERS[case]
    puzzle = {"heuristic": lambda state: estimates.get(state, 0)}
    found = solve_graph(graph, "S", "G", algorithm, **puzzle)
    assert_honest(found, optimum)
    assert type(found.cost) in (int, float)
    assert found.cost == optimum or algorithm not in OPTIMAL
    every = all_solutions("S", "G", successors=graph.successors, **puzzle)
    assert [solution.cost for solution in every] == [optimum]


def test_a_cycle_on_the_stack_uses_up_no_node():
    graph, steps = Graph(("S", "A", 0), ("A", "B", 0), ("B", "S", 0), ("B", "G", 0)), []
    found = solve_graph(graph, "S", "G", "ida*", max_nodes=3, observer=steps.append)
    assert found.states == ("S", "A", "B", "G")
    assert [step.kind for step in steps if step.parent == "B"] == ["already-closed", "generated"]


@every_algorithm
def test_numbers_from_a_small_array_do_not_overflow(algorithm):
    far, near = np.array([130, 200], np.uint8)
    graph = Graph(("S", "A", far), ("A", "G", far), ("S", "G", near))
    assert_honest(solve_graph(graph, "S", "G", algorithm), 200)
    graph = Graph(("S", "A", 130), ("A", "G", 130), ("S", "G", 300))
    estimates = {"S": near, "A": far, "G": np.uint8(0)}
    assert_honest(solve_graph(graph, "S", "G", algorithm, heuristic=estimates.get), 260)
