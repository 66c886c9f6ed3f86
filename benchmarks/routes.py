"""Times distances, near-best routes and searches from both ends, beside networkx and scipy."""

import argparse
import random
from itertools import islice
from math import dist, inf

import networkx
import numpy as np
from harness import best_of, show
from numba import njit
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import Delaunay

from nsearch import Board, all_solutions, explore, graph, solve
from nsearch.algorithms import BidirectionalAStar
from nsearch.puzzles import flipped


def steps(cell, weights):
    row, column = cell
    side = len(weights)
    for down, right in (-1, 0), (0, -1), (0, 1), (1, 0):
        y, x = row + down, column + right
        if 0 <= y < side and 0 <= x < side:
            yield (down, right), (y, x), weights[y][x]


def random_weights(side, rng):
    return [rng.choices(range(1, 10), k=side) for _ in range(side)]


def as_networkx(weights):
    cells = ((row, column) for row in range(len(weights)) for column in range(len(weights)))
    edges = ((cell, to, cost) for cell in cells for _, to, cost in steps(cell, weights))
    network = networkx.DiGraph()
    network.add_weighted_edges_from(edges)
    return network


def by_scipy(weights):
    cells = np.arange(weights.size).reshape(weights.shape)
    pairs = [(cells[1:], cells[:-1]), (cells[:, 1:], cells[:, :-1])]
    pairs += [(to, origin) for origin, to in pairs]
    origins, targets = (np.concatenate([pair[end].ravel() for pair in pairs]) for end in (0, 1))
    return dijkstra(csr_array((weights.ravel()[targets], (origins, targets))), indices=0)[-1]


def distances(rng, rounds):
    weights = random_weights(500, rng)
    network, array, corner, fast = as_networkx(weights), np.array(weights), (499, 499), njit(steps)
    explore((0, 0), successors=fast, args=(array,))
    (theirs, a), (plain, b), (adapted, c), (scipys, d), (compiled, e) = best_of(
        rounds,
        lambda: networkx.single_source_dijkstra_path_length(network, (0, 0))[corner],
        lambda: explore((0, 0), successors=steps, args=(weights,))[corner],
        lambda: explore((0, 0), successors=graph(network))[corner],
        lambda: by_scipy(array),
        lambda: explore((0, 0), successors=fast, args=(array,))[corner],
    )
    assert a == b == c == d == e
    yield "explore, 500x500, a function", "networkx, graph built before", theirs, plain
    yield "explore, 500x500, graph(...)", "networkx, graph built before", theirs, adapted
    yield "explore, 500x500, njit", "scipy, with building its graph", scipys, compiled


def best_routes(rng, count):
    weights, ends = random_weights(100, rng), ((0, 0), (99, 99))
    network = as_networkx(weights)

    def by_networkx():
        routes = islice(networkx.shortest_simple_paths(network, *ends, weight="weight"), count)
        return [networkx.path_weight(network, route, "weight") for route in routes]

    def by_nsearch():
        routes = all_solutions(*ends, successors=steps, args=(weights,), slack=inf)
        return [route.cost for route in islice(routes, count)]

    (theirs, truth), (ours, costs) = best_of(1, by_networkx, by_nsearch)
    assert costs == truth
    yield f"The {count} best routes, 100x100", "networkx", theirs, ours


def roads(rng, rounds, size=50_000):
    """Random towns, joined as in a Delaunay triangulation with a third of the roads left out."""
    towns = [(rng.random(), rng.random()) for _ in range(size)]
    network = networkx.Graph()
    for a, b, c in Delaunay(towns).simplices.tolist():
        for pair in (a, b), (b, c), (a, c):
            if hash((min(pair), max(pair))) % 3:
                network.add_edge(*pair, weight=dist(*(towns[town] for town in pair)))
    connected = sorted(max(networkx.connected_components(network), key=len))
    trips = [rng.sample(connected, 2) for _ in range(20)]
    lists = {
        town: [(to, to, road["weight"]) for to, road in network[town].items()] for town in network
    }

    def by_nsearch(moves):
        options = {"successors": moves, "predecessors": moves}
        return [solve(*trip, "bidirectional-bfs", **options).cost for trip in trips]

    (theirs, truth), (listed, costs), (adapted, _) = best_of(
        rounds,
        lambda: [networkx.bidirectional_dijkstra(network, *trip)[0] for trip in trips],
        lambda: by_nsearch(lists.__getitem__),
        lambda: by_nsearch(graph(network)),
    )
    assert np.allclose(costs, truth)
    yield "Both ends, 50,000 towns, lists", "networkx", theirs, listed
    yield "Both ends, 50,000 towns, graph(...)", "networkx", theirs, adapted


@njit
def flips(stack, in_goal, in_start):
    for count in range(2, len(stack) + 1):
        yield count, flipped(stack, count), 1


@njit
def weakened_gaps(stack, places):
    """Count the gaps as seen from a target, but none beside the two smallest pancakes."""
    total = 0
    for at, pancake in enumerate(stack):
        below = stack[at + 1] if at + 1 < len(stack) else len(stack)
        total += min(pancake, below) >= 2 and abs(places[pancake] - places[below]) > 1
    return total


@njit
def to_goal(stack, in_goal, in_start):
    return weakened_gaps(stack, in_goal)


@njit
def from_start(stack, in_goal, in_start):
    return weakened_gaps(stack, in_start)


def pancakes(rng, both_ends, size=14):
    goal, algorithm = tuple(range(size)), BidirectionalAStar(from_start) if both_ends else "a*"
    for _ in range(20):
        start = tuple(rng.sample(goal, size))
        places = tuple(np.argsort([*end, size]) for end in (goal, start))
        moves = {"successors": flips, "predecessors": flips}
        yield solve(start, goal, algorithm, heuristic=to_goal, args=places, **moves)


def against_a_star(label, solve_all):
    (one, a_star), (both, bae_star) = best_of(2, lambda: solve_all(False), lambda: solve_all(True))
    assert [each.cost for each in a_star] == [each.cost for each in bae_star]
    nodes = [sum(each.stats.expanded for each in found) for found in (a_star, bae_star)]
    return [label, *(f"{n:,}" for n in nodes), f"{nodes[0] / nodes[1]:.1f}", f"{one / both:.2f}"]


def read_easy_boards(path, count):
    """The file has a board a line: its number, 16 tiles, its length and the nodes of plain IDA*."""
    with open(path, encoding="utf-8") as file:
        rows = [line.split() for line in file if line[0].isdigit()]
    return [
        Board(" ".join(row[1:17])) for row in sorted(rows, key=lambda row: int(row[-1]))[:count]
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--routes", type=int, default=100, help="networkx takes seconds for each")
    parser.add_argument("--korf", metavar="FILE", help="Korf's 100 boards; the easier half is used")
    options = parser.parse_args()
    print("seed", options.seed)
    rng = random.Random(options.seed)
    rows = [*distances(rng, options.rounds), *roads(rng, options.rounds)]
    rows += best_routes(rng, options.routes)
    cells = [[*row[:2], f"{row[2]:.3f}", f"{row[3]:.3f}", f"{row[2] / row[3]:.2f}"] for row in rows]
    show(["", "peer", "peer, s", "nsearch, s", "peer / nsearch"], *cells)

    def stacks(both_ends):
        return list(pancakes(random.Random(options.seed), both_ends))

    def boards(both_ends):
        algorithm = "bidirectional-a*" if both_ends else "a*"
        starts = read_easy_boards(options.korf, 50)
        return [solve(each, "blank-first", algorithm, heuristic="manhattan") for each in starts]

    rows = [against_a_star("14 pancakes, gaps ignoring two", stacks)]
    rows += [against_a_star("Korf boards, Manhattan", boards)] if options.korf else []
    show(["", "A* nodes", "BAE* nodes", "A* / BAE*, nodes", "A* / BAE*, time"], *rows)


if __name__ == "__main__":
    main()
