"""`all_solutions` and `layers`."""

from collections import Counter
from itertools import islice
from math import comb, inf

import pytest
from reference import (
    COSTS,
    Graph,
    at_most,
    grid,
    random_problems,
    replay,
    simple_routes,
    tile_distances,
)

from nsearch import AnyOf, Board, LimitReached, Unsolvable, all_solutions, layers


@pytest.mark.parametrize("costs", COSTS)
def test_all_solutions_are_the_cheapest_simple_routes(costs):
    for problem in random_problems(costs):
        moves, is_goal = problem.graph.successors, problem.is_goal
        arguments = AnyOf(*problem.starts), problem.goal
        options = {"successors": moves, "heuristic": problem.estimates.__getitem__}
        if problem.optimum == inf:
            with pytest.raises(Unsolvable):
                all_solutions(*arguments, **options)
            continue
        found = list(all_solutions(*arguments, **options))
        for solution in found:
            replay(solution, problem.starts, is_goal, moves)
        assert sorted(solution.moves for solution in found) == sorted(
            route
            for start in problem.starts
            for cost, route in simple_routes([start], is_goal, moves)
            if at_most(cost, problem.optimum)
        )


def test_all_solutions_are_listed_lazily():
    def distance(cell):
        return abs(cell[0] - 30) + abs(cell[1] - 30)

    routes = all_solutions((0, 0), (30, 30), successors=grid, heuristic=distance)  # 10^17 of them.
    assert len({solution.moves for solution in islice(routes, 50)}) == 50


def test_all_solutions_reach_every_nearest_goal():
    found = all_solutions((0, 0), lambda cell: sum(cell) == 4, successors=grid)
    assert Counter(solution.states[-1] for solution in found) == {
        (x, 4 - x): comb(4, x) for x in range(5)
    }


@pytest.mark.parametrize(("direct", "parts"), [(0.3, [0.1, 0.2]), (3, [0.2, 2.2, 0.6])])
def test_real_costs_that_differ_by_rounding_are_equal(direct, parts):
    graph = Graph((0, len(parts), direct), *((n, n + 1, cost) for n, cost in enumerate(parts)))
    assert len(list(all_solutions(0, len(parts), successors=graph.successors))) == 2


def test_all_solutions_of_a_solved_board():
    assert [solution.moves for solution in all_solutions("123456780", timeout=0)] == [()]


@pytest.mark.parametrize("visited", [None, "dict", "Hash_Chain", "sorted-table", dict])
def test_layers_hold_the_states_at_each_distance(visited):
    start = Board("1 2 3/4 5 0")
    found = [(b.tiles, layer.depth) for layer in layers(start, visited=visited) for b in layer]
    assert sorted(found) == sorted(tile_distances(start.tiles, 3).items())


def test_layers_of_an_endless_space_from_two_starts():
    first, second = islice(layers(AnyOf((0, 0), (9, 9)), successors=grid), 2)
    assert (set(first), len(second)) == ({(0, 0), (9, 9)}, 8)
    assert (1, 0) in second
    with pytest.raises(LimitReached):
        list(layers((0, 0), successors=grid, max_nodes=100))


@pytest.mark.parametrize("shape", [(2, 3), (2, 4), (3, 3), (2, 5)])
def test_layers_match_the_published_counts(shared_data, compile_after, shape):
    rows = [line.split("\t") for line in (shared_data / "depth_counts.tsv").read_text().split("\n")]
    (counts,) = [row[3] for row in rows if row[0] == "{}x{}".format(*shape)]
    compile_after(0)
    found = [len(layer) for layer in layers(Board.goal("blank-last", shape))]
    assert found == list(map(int, counts.split()))
