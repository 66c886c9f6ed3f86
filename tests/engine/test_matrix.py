"""Every algorithm with every part, on random graphs and boards, against the reference."""

from contextlib import suppress
from functools import partial
from itertools import product
from math import inf
from random import Random

import pytest
from reference import (
    COSTS,
    FEWEST_MOVES,
    OPTIMAL,
    PRESETS,
    assert_honest,
    distances,
    random_problems,
    replay,
    solve_graph,
    tile_distances,
)

from nsearch import AnyOf, Board, LimitReached, Search, Unsolvable, solve
from nsearch.algorithms.presets import ALGORITHMS
from nsearch.engine.parts import FRONTIERS, VISITED_SETS
from nsearch.frontiers import Beam, Deepening, Fifo, Heap
from nsearch.visited import CantorSet, SortedTable

GRAPH_SETS = [
    None,
    "dict",
    "hash-chain",
    partial(CantorSet.over, int, 14),
    partial(SortedTable, range(14)),
]
NARROW = partial(Beam, 1)
# As subclasses, these count as a user's own: nothing is assumed about their order.
OWN_HEAP, *OTHERS = (type(f"Own{base.__name__}", (base,), {}) for base in (Heap, Fifo, Deepening))
OWN_FRONTIERS = [OWN_HEAP, *OTHERS, NARROW]
CONFIGURATIONS = [
    *product(PRESETS, [None]),
    *product(["bfs", "dijkstra", "a*"], [*FRONTIERS, Heap, Fifo, Deepening, *OWN_FRONTIERS]),
    *product(["weighted-a*", "anytime-a*", "greedy", "best-first"], ["buckets", *OWN_FRONTIERS]),
    ("bidirectional-bfs", "buckets"),
]
every_configuration = pytest.mark.parametrize(
    ("algorithm", "frontier"),
    CONFIGURATIONS,
    ids=lambda part: "narrow" if part is NARROW else None,
)


def every_problem():
    return [problem for costs in COSTS for problem in random_problems(costs)]


def attempt(problem, algorithm, **options):
    """Return the solution or the failure, having checked all that it claims."""
    start, heuristic = AnyOf(*problem.starts), problem.heuristic_for(algorithm)
    try:
        found = solve_graph(
            problem.graph, start, problem.goal, algorithm, heuristic=heuristic, **options
        )
    except (Unsolvable, LimitReached) as failure:
        found = failure
    if isinstance(found, Unsolvable):
        assert problem.optimum == inf
    elif isinstance(found, LimitReached):
        assert found.lower_bound <= problem.optimum
    else:
        replay(found, problem.starts, problem.is_goal, problem.graph.successors)
        assert_honest(found, problem.optimum)
    return found


def fewest_moves(problem):
    def steps(state):
        return [(move, child, 1) for move, child, _ in problem.graph.successors(state)]

    return distances(problem.starts, steps)[problem.goal]


def test_the_matrix_has_every_algorithm_and_both_kinds_of_problem():
    assert PRESETS.keys() == ALGORITHMS.keys() - {"reduction"}
    assert 90 < sum(problem.optimum < inf for problem in every_problem()) < 270


@every_configuration
def test_graphs(algorithm, frontier):
    counts_moves = algorithm in FEWEST_MOVES or frontier in ("fifo", Fifo)
    in_order = frontier in (None, Heap, OWN_HEAP, Fifo, Deepening, *FRONTIERS)
    for number, problem in enumerate(every_problem()):
        visited = GRAPH_SETS[number % len(GRAPH_SETS)]
        found = attempt(problem, algorithm, frontier=frontier, visited=visited)
        if isinstance(found, LimitReached):
            assert algorithm == "beam" or frontier is NARROW
        elif problem.optimum < inf and in_order and counts_moves:
            assert len(found.moves) == fewest_moves(problem)
        elif problem.optimum < inf and in_order and algorithm in OPTIMAL:
            assert found.ratio == 1


@every_configuration
def test_graphs_under_a_node_limit(algorithm, frontier):
    stopped = 0
    for problem, limit in product(every_problem()[::3], [1, 3, 6, 14]):
        found = attempt(problem, algorithm, frontier=frontier, max_nodes=limit)
        stopped += isinstance(found, LimitReached)
        assert isinstance(found, Unsolvable) or found.stats.expanded <= limit
    assert stopped > 20


@every_configuration
def test_a_search_that_is_stopped_at_every_node_ends_as_one_that_is_not(algorithm, frontier):
    for problem in every_problem()[::5]:
        whole = attempt(problem, algorithm, frontier=frontier)
        search = Search(
            AnyOf(*problem.starts),
            problem.goal,
            algorithm,
            successors=problem.graph.successors,
            predecessors=problem.graph.predecessors,
            heuristic=problem.heuristic_for(algorithm),
            frontier=frontier,
            **PRESETS[algorithm],
        )
        if not isinstance(whole, Exception):
            for _ in range(whole.stats.expanded):
                with suppress(LimitReached):
                    search.run(max_nodes=1)
            found = search.run(max_nodes=0)
            assert (found, found.stats.expanded) == (whole, whole.stats.expanded)


@pytest.mark.parametrize("algorithm", PRESETS)
def test_the_visited_set_changes_nothing(algorithm):
    for problem in random_problems("unequal"):
        results = [attempt(problem, algorithm, visited=visited) for visited in GRAPH_SETS[1:]]
        summaries = {getattr(found, "moves", None) or str(found) for found in results}
        assert len(summaries) == 1


@pytest.mark.parametrize("algorithm", PRESETS)
@pytest.mark.parametrize("visited", [None, *VISITED_SETS])
def test_boards(algorithm, visited):
    random = Random(f"{algorithm} {visited}")
    options = {**PRESETS[algorithm], "visited": visited}
    options |= {"beam_width": 40} if algorithm == "beam" else {}
    for shape in [(2, 3), (3, 2), (2, 2), (1, 4)]:
        cells = shape[0] * shape[1]
        goal = Board(random.sample(range(cells), cells), shape)
        optima = tile_distances(goal.tiles, shape[1])
        for tiles in random.sample(list(optima), 4):
            start = Board(tiles, shape)
            found = solve(start, goal, algorithm, **options)
            replay(found, [start], goal.__eq__, Board.successors)
            assert_honest(found, optima[tiles])
            if algorithm in OPTIMAL + FEWEST_MOVES:
                assert found.guarantee == "optimal"


@pytest.mark.parametrize("frontier", ["heap", "fifo", "iterative-deepening"])
@pytest.mark.parametrize("visited", ["dict", "cantor", "hash-chain"])
def test_the_nine_pairs_on_the_eight_puzzle(frontier, visited):
    for start, goal, length in [("283104765", "123804765", 4), ("165420738", "123456780", 13)]:
        found = solve(start, goal, frontier=frontier, visited=visited)
        replay(found, [Board(start)], Board(goal).__eq__, Board.successors)
        assert (found.cost, found.guarantee) == (length, "optimal")
