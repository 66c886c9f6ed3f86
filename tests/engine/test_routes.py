"""Distances, counts, near-best routes and several goals, against brute force on random graphs."""

from fractions import Fraction
from itertools import islice
from math import comb, inf

import numpy as np
import pytest
from numba import njit
from reference import (
    COSTS,
    OPTIMAL,
    PRESETS,
    Graph,
    assert_honest,
    distances,
    grid,
    random_problems,
    replay,
    simple_routes,
    solve_graph,
    tile_distances,
)

from nsearch import (
    AnyOf,
    Board,
    LimitReached,
    Unsolvable,
    all_solutions,
    batched,
    explore,
    graph,
    neighbours,
    solve,
)
from nsearch.algorithms import BidirectionalAStar
from nsearch.patterns import maximum, pattern_database
from nsearch.puzzles import Hanoi, Pancakes, WeightedBoard

every_kind_of_cost = pytest.mark.parametrize("costs", COSTS)


def small_problems(costs):
    return [problem for problem in random_problems(costs) if problem.size < 10]


def exactly(problem):
    """Return successors whose costs are what a person means by them: 0.1 is a tenth."""
    return Graph(*((a, b, Fraction(str(cost))) for a, b, cost in problem.graph.edges)).successors


def every_route(problem):
    """Return the exact cost, the start and the moves of each route, cheapest first."""
    return sorted(
        (cost, start, moves)
        for start in problem.starts
        for cost, moves in simple_routes([start], problem.is_goal, exactly(problem))
    )


@every_kind_of_cost
def test_explore_finds_every_distance_in_both_directions(costs):
    for problem in random_problems(costs):
        moves = {"successors": problem.graph.successors, "predecessors": problem.graph.predecessors}
        truth = distances(problem.starts, problem.graph.successors)
        reached = explore(AnyOf(*problem.starts), **moves)
        assert dict(reached) == truth
        assert list(reached.values()) == sorted(truth.values())
        for state in truth:
            found = reached.route(state)
            replay(found, problem.starts, state.__eq__, problem.graph.successors)
            assert (found.cost, found.guarantee) == (truth[state], "optimal")

        back = explore(problem.goal, backward=True, **moves)
        assert dict(back) == distances([problem.goal], problem.graph.predecessors)
        for state in back:
            replay(back.route(state), [state], problem.is_goal, problem.graph.successors)


@every_kind_of_cost
def test_explore_up_to_a_cost(costs):
    for problem in random_problems(costs):
        truth = distances([0], exactly(problem))
        limit = sorted(truth.values())[len(truth) // 2]
        given = float(limit) if costs in ("real", "tenths") else limit
        reached = explore(0, successors=problem.graph.successors, max_cost=given)
        assert set(reached) == {state for state in truth if truth[state] <= limit}
        assert all((state in reached) == (truth[state] <= limit) for state in truth)


@every_kind_of_cost
def test_counts_and_the_states_on_best_routes(costs):
    endless = 0
    for problem in small_problems(costs):
        reached = explore(AnyOf(*problem.starts), successors=problem.graph.successors)
        moves = exactly(problem)
        there = distances(problem.starts, moves)
        best = there.get(problem.goal)
        rest = {state: distances([state], moves).get(problem.goal, inf) for state in there}
        on_route = {state for state in there if there[state] + rest[state] == best}
        assert reached.on_best_routes(problem.goal) == on_route
        loops = any(
            cost == 0 and distances([child], moves).get(state) == 0
            for state in on_route
            for _, child, cost in moves(state)
        )
        if loops:
            endless += 1
            with pytest.raises(ValueError, match="endlessly many"):
                reached.count(problem.goal)
        else:
            assert reached.count(problem.goal) == sum(c == best for c, *_ in every_route(problem))
    assert (endless > 0) == (costs == "zero")


def test_the_routes_across_an_open_grid_are_counted_without_listing():
    def steps(cell):
        return [way for way in grid(cell) if 0 <= min(way[1]) <= max(way[1]) <= 90]

    reached = explore((0, 0), successors=steps)
    assert reached.count((90, 90)) == comb(180, 90)
    assert reached.count(lambda cell: sum(cell) == 5) == 2**5
    assert reached.count(AnyOf((1, 1), (2, 0), (9, 9))) == 3
    assert (reached.count((-1, 0)), reached.on_best_routes((0, 99))) == (0, set())
    with pytest.raises(Unsolvable, match="was not reached"):
        reached.route((-1, 0))


def test_explore_keeps_to_limits():
    with pytest.raises(LimitReached, match="max_nodes=100"):
        explore((0, 0), successors=grid, max_nodes=100)


@every_kind_of_cost
@pytest.mark.parametrize("slack", [0, 2, inf])
def test_routes_come_cheapest_first_and_each_once(costs, slack):
    for problem in small_problems(costs):
        truth, moves = every_route(problem), problem.graph.successors
        if not truth:
            continue
        options = {"successors": moves, "heuristic": problem.estimates.__getitem__, "slack": slack}
        found = list(islice(all_solutions(AnyOf(*problem.starts), problem.goal, **options), 60))
        wanted = [route for route in truth if route[0] <= truth[0][0] + slack]
        exact = {(start, route): cost for cost, start, route in wanted}
        assert [exact[each.start, each.moves] for each in found] == [c for c, *_ in wanted[:60]]
        assert len({(each.start, each.moves) for each in found}) == len(found)
        for each in found:
            replay(each, problem.starts, problem.is_goal, moves)
            assert_honest(each, problem.optimum)


def test_the_best_routes_of_an_endless_space():
    routes = all_solutions((0, 0), (1, 0), successors=grid, slack=inf)
    # Self-avoiding walks between neighbours: 1, 2, 6 and 28 of 1, 3, 5 and 7 steps.
    assert [each.cost for each in islice(routes, 38)] == [1] + [3] * 2 + [5] * 6 + [7] * 28 + [9]


@njit
def terrain(cell, heights):
    row, column = cell
    for down, right in (0, 1), (1, 0), (0, -1), (-1, 0):
        y, x = row + down, column + right
        if 0 <= y < len(heights) and 0 <= x < len(heights):
            yield (down, right), (y, x), heights[y, x]


def test_compiled_searches_give_the_same_distances_and_routes():
    args, end = (np.random.default_rng(1).integers(1, 3, (12, 12)),), (11, 11)
    plain, fast = (explore((0, 0), successors=f, args=args) for f in (terrain.py_func, terrain))
    assert (plain.stats.compiled, fast.stats.compiled) == (False, True)
    assert list(fast.items()) == list(plain.items())
    assert {type(cost) for cost in fast.values()} == {int}
    assert not any(odd in fast for odd in [(12, 0), (10**30, 0), "a", None, (1, 2, 3)])
    assert (fast.count(end), fast.route(end)) == (plain.count(end), plain.route(end))
    slow, quick = (
        list(islice(all_solutions((0, 0), end, successors=f, args=args, slack=inf), 30))
        for f in (terrain.py_func, terrain)
    )
    assert slow == quick
    assert quick[0].stats.compiled
    goals = AnyOf(*((row, 11) for row in range(12)))
    assert solve((0, 0), goals, successors=terrain, args=args) == plain.route(goals)


def test_boards_are_explored_and_looked_up_as_text():
    reached = explore("123/450", backward=True)
    assert {board.tiles: cost for board, cost in reached.items()} == tile_distances(
        (1, 2, 3, 4, 5, 0), 3
    )
    assert (reached["123/405"], reached.route("123/405").moves) == (1, ("R",))


@pytest.mark.parametrize("algorithm", PRESETS)
def test_several_goals(algorithm):
    for problem in random_problems("unequal") + random_problems("zero"):
        goals = problem.size - 1, problem.size - 3, 99
        there = distances(problem.starts, problem.graph.successors)
        optimum = min(there.get(goal, inf) for goal in goals)
        try:
            found = solve_graph(problem.graph, AnyOf(*problem.starts), AnyOf(*goals), algorithm)
        except Unsolvable:
            assert optimum == inf
        except LimitReached:
            assert algorithm == "beam"
        else:
            replay(found, problem.starts, goals.__contains__, problem.graph.successors)
            assert_honest(found, optimum)
            assert found.cost == optimum or algorithm not in OPTIMAL


@pytest.mark.parametrize("algorithm", ["auto", "a*", "bidirectional-bfs", "bidirectional-a*"])
@pytest.mark.parametrize(
    ("start", "goals"),
    [
        (Board("412/503"), [Board("123/450"), Board("213/450"), Board("012/453")]),
        (Pancakes([3, 1, 5, 2, 4]), [Pancakes([1, 2, 3, 4, 5]), Pancakes([5, 4, 3, 2, 1])]),
        (Hanoi([0, 1, 0, 2]), [Hanoi([1] * 4), Hanoi([2] * 4)]),
        (WeightedBoard("450/123"), [WeightedBoard("123/450"), WeightedBoard("412/503")]),
    ],
    ids=["board", "pancakes", "hanoi", "weighted"],
)
def test_shipped_puzzles_take_several_goals(start, goals, algorithm):
    there = distances([start], type(start).successors)
    found = solve(start, AnyOf(*goals), algorithm)
    replay(found, [start], goals.__contains__, type(start).successors)
    assert (found.cost, found.guarantee) == (min(there.get(g, inf) for g in goals), "optimal")


@every_kind_of_cost
def test_bidirectional_a_star_with_both_heuristics(costs):
    for problem in random_problems(costs):
        there = distances(problem.starts, problem.graph.successors)
        for share in Fraction(1, 2), 1:
            algorithm = BidirectionalAStar(lambda s, by=share, d=there: d.get(s, inf) * by)
            options = {
                "successors": problem.graph.successors,
                "predecessors": problem.graph.predecessors,
                "heuristic": problem.consistent.__getitem__,
            }
            if problem.optimum < inf:
                found = solve(AnyOf(*problem.starts), problem.goal, algorithm, **options)
                assert found.guarantee == "optimal-if-consistent"
                assert_honest(found, problem.optimum)


@every_kind_of_cost
@pytest.mark.parametrize("size", [1, 3, 100])
@pytest.mark.parametrize("algorithm", ["a*", "weighted-a*", "beam", "ida*"])
def test_batched_heuristics_keep_the_guarantee(costs, size, algorithm):
    for problem in small_problems(costs):
        h = batched(lambda states, p=problem: [p.estimates[state] for state in states], size)
        arguments = problem.graph, AnyOf(*problem.starts), problem.goal, algorithm
        for limit in 2, None:
            try:
                found = solve_graph(*arguments, heuristic=h, max_nodes=limit)
            except Unsolvable:
                assert problem.optimum == inf
            except LimitReached as stop:
                assert stop.lower_bound <= problem.optimum  # noqa: PT017
            else:
                assert_honest(found, problem.optimum)
                assert found.ratio == 1 or algorithm not in OPTIMAL


@pytest.mark.parametrize("algorithm", ["a*", "weighted-a*", "beam"])
def test_a_batched_heuristic_is_called_for_many_states(algorithm):
    sizes, homes = [], np.array([8, 0, 1, 2, 3, 4, 5, 6, 7])

    def manhattan(boards):
        sizes.append(len(boards))
        tiles, cells = np.array(boards), np.arange(9)
        steps = abs(homes[tiles] // 3 - cells // 3) + abs(homes[tiles] % 3 - cells % 3)
        return (steps * (tiles > 0)).sum(axis=1, keepdims=True).astype("f4")

    found = solve("867254301", None, algorithm, heuristic=batched(manhattan))
    assert_honest(found, 31)
    assert sum(sizes) > 20 * len(sizes)
    with pytest.raises(ValueError, match="one estimate for each"):
        solve("867254301", None, algorithm, heuristic=batched(lambda boards: 0))


def test_args_reach_every_function():
    def steps(number, size):
        return [("on", number + size, 1)]

    def h(number, size):
        return (12 - number) // size

    both = maximum(h, batched(lambda numbers, size: [h(n, size) for n in numbers]))
    assert (
        solve(0, lambda n, size: n == 4 * size, successors=steps, heuristic=both, args=(3,)).cost
        == 4
    )
    with pytest.raises(TypeError, match=r"args=\(value,\)"):
        solve(0, 12, successors=steps, args=3)


def test_graphs_in_other_forms():
    networkx = pytest.importorskip("networkx")
    for problem in random_problems("unequal"):
        multigraph = networkx.MultiDiGraph()
        multigraph.add_nodes_from(range(problem.size))
        multigraph.add_weighted_edges_from(problem.graph.edges, weight="miles")
        simple = networkx.Graph(multigraph)
        for each, weight in (multigraph, "miles"), (simple, "miles"), (simple, None):
            truth = networkx.single_source_dijkstra_path_length(each, 0, weight=weight or "weight")
            assert dict(explore(0, successors=graph(each, weight))) == truth
        lists = networkx.to_dict_of_lists(simple)
        assert dict(explore(0, successors=graph(lists))) == truth
        assert dict(explore(0, successors=neighbours(lists.get))) == truth
    assert dict(explore("a", successors=graph({"a": {"b": 2.5}}))) == {"a": 0, "b": 2.5}


def test_a_pattern_database_listed_forward():
    def steps(cell):
        x, y = cell
        ways = [("x", (x + 2, y), 3), ("x", (x + 3, y), 4), ("y", (x, y + 1), 1)]
        return [way for way in ways if way[1][0] <= 9 and way[1][1] <= 4]

    h = pattern_database(lambda cell: (cell[0], 4), (9, 4), start=(0, 0), successors=steps)
    assert [h((x, 0)) for x in (0, 1, 2, 7, 8, 9)] == [12, 0, 10, 3, inf, 0]
    assert solve((0, 0), (9, 4), successors=steps, heuristic=h).cost == 16


@pytest.mark.parametrize(
    ("edges", "weight"),
    [
        ({"a": [("b", 3)], "b": [["c", 1]]}, None),
        ({"a": {"b": {"km": 3}}, "b": {"c": {"km": 1}}}, "km"),
        ({"a": {"b": 6}, "b": {"c": 2}}, lambda origin, to, edge: edge // 2),
    ],
)
def test_weighted_graphs_as_people_write_them(edges, weight):
    assert solve("a", "c", successors=graph(edges, weight), args=(None,)).cost == 4


def test_pairs_in_a_graph_may_be_states():
    assert solve((0, 0), (0, 2), successors=graph({(0, 0): [(0, 1)], (0, 1): [(0, 2)]})).cost == 2
    assert solve((0, 0), (0, 1), successors=graph({(0, 0): [((0, 1), 5)]})).cost == 5


@pytest.mark.parametrize(
    ("edges", "weight"),
    [
        ([[0, 1], [1, 0]], None),
        ({("a", "c"): 3}, None),
        ({"a": [(3, "c")]}, None),
        ({"a": {"c": {"miles": 3}}}, "km"),
    ],
)
def test_a_graph_that_cannot_be_read_is_refused(edges, weight):
    with pytest.raises((TypeError, ValueError), match=r"graph takes|write a neighbour|has no 'km'"):
        solve("a", "c", successors=graph(edges, weight))


def test_reached_reads_goals_as_solve_does():
    assert explore("1 2/0 3").route("blank-last").moves == ("R",)
    with pytest.raises(ValueError, match="unknown goal"):
        explore("1 2/0 3").count("garbage")
    with pytest.raises(TypeError, match="AnyOf"):
        explore(0, successors=graph({0: [5]})).count(frozenset({5, 6}))


def test_reached_notices_that_the_map_has_changed():
    roads = {0: {1: 1}, 1: {2: 1}}
    reached = explore(0, successors=graph(roads))
    roads[1][2] = 7
    for ask in reached.route, reached.count:
        with pytest.raises(ValueError, match="have changed"):
            ask(2)


def test_sums_of_tenths_and_very_large_costs():
    assert 300 in explore(0, successors=lambda n: [("on", n + 1, 0.1)], max_cost=30)
    for low, high, slack in (2**51, 2**51 + 1, 0.5), (1e15, 1e15 + 0.25, 0), (10**400, 10**401, 1):
        moves = Graph((0, 1, low), (0, 1, high)).successors
        assert [each.cost for each in all_solutions(0, 1, successors=moves, slack=slack)] == [low]
        assert explore(0, successors=moves, max_cost=low)[1] == low


def test_a_limit_on_listing_routes_claims_only_the_best_cost():
    routes = all_solutions(
        0, 3, successors=neighbours(lambda n: (n + 1, n - 1)), slack=inf, max_nodes=99
    )
    with pytest.raises(LimitReached) as stopped:
        list(routes)
    assert (stopped.value.lower_bound, stopped.value.stats.expanded) == (3, 99)
