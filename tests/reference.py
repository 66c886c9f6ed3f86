"""Slow, obvious searches that the engine is compared with, and the graphs that they run on."""

from fractions import Fraction
from functools import cache
from math import inf
from random import Random

from nsearch import solve


class Graph:
    """Directed edges `(state, child, cost)`. A move is its edge's place in the list."""

    def __init__(self, *edges):
        self.edges = edges

    def successors(self, state):
        return [(move, b, cost) for move, (a, b, cost) in enumerate(self.edges) if a == state]

    def predecessors(self, state):
        return [(move, a, cost) for move, (a, b, cost) in enumerate(self.edges) if b == state]


def distances(starts, successors):
    """Return the cheapest cost of every reachable state, by relaxing until nothing changes."""
    costs = dict.fromkeys(starts, 0)
    changed = list(costs)
    for state in changed:
        for _, child, cost in successors(state):
            if costs[state] + cost < costs.get(child, inf):
                costs[child] = costs[state] + cost
                changed.append(child)
    return costs


def simple_routes(states, is_goal, successors):
    """Yield `(cost, moves)` for each way to extend `states` to a goal without repeating one."""
    if is_goal(states[-1]):
        yield 0, ()
        return
    for move, child, cost in successors(states[-1]):
        if child not in states:
            for rest, moves in simple_routes([*states, child], is_goal, successors):
                yield cost + rest, (move, *moves)


def replay(solution, starts, is_goal, successors):
    """Assert that the moves lead from a start to a goal, by the states and at the cost given."""
    states, total = [solution.start], 0
    for move in solution.moves:
        ((child, cost),) = [way[1:] for way in successors(states[-1]) if way[0] == move]
        states.append(child)
        total += cost
    assert states[0] in starts
    assert is_goal(states[-1])
    assert tuple(states) == solution.states
    assert at_most(total, solution.cost)
    assert at_most(solution.cost, total)


def at_most(a, b):
    """`a <= b`, but for the rounding of real numbers."""
    return a <= b or (float in (type(a), type(b)) and a <= b * (1 + 1e-9))


def assert_honest(solution, optimum):
    """Assert that the solution claims no more than is true."""
    assert at_most(optimum, solution.cost)
    if solution.guarantee == "none":
        assert solution.ratio is None
    else:
        assert (solution.ratio > 1) == (solution.guarantee == "bounded")
        exact = isinstance(optimum, int | Fraction)
        assert at_most(
            solution.cost, (Fraction(solution.ratio) if exact else solution.ratio) * optimum
        )


COSTS = {
    "equal": lambda random: 1,
    "unequal": lambda random: random.randint(1, 9),
    "zero": lambda random: random.choice([0, 0, 1, 2]),
    "real": lambda random: random.random(),
    "fractions": lambda random: Fraction(random.randint(1, 9), random.randint(1, 9)),
    "tenths": lambda random: random.randint(1, 4) / 10,
    "huge": lambda random: 10**18 + random.randint(0, 3),
}


class RandomProblem:
    """A graph on `range(size)` with loops, parallel edges and dead ends; one start, or two.

    The heuristic is a random share of the true cost: admissible, and seldom consistent.
    """

    def __init__(self, costs, seed):
        random = Random(f"{costs} {seed}")
        self.size = size = random.randint(4, 14)
        ends = [(a, a + random.randint(-3, 3)) for a in range(size) for _ in range(3)]
        self.graph = Graph(*((a, b, COSTS[costs](random)) for a, b in ends if 0 <= b < size))
        self.starts = (0, 1) if seed % 4 == 0 else (0,)
        self.goal = size - 1
        left = distances([self.goal], self.graph.predecessors)
        self.optimum = min(left.get(start, inf) for start in self.starts)
        self.estimates = [
            left[state] * random.choice([0, Fraction(1, 2), 1, 1])
            if state in left
            else random.choice([0, 5, inf])
            for state in range(size)
        ]

        share = Fraction(seed % 3, 2)
        self.consistent = [left[state] * share if state in left else inf for state in range(size)]
        if costs == "huge":  # A float must not round the exact costs that it is added to.
            self.estimates = [h if h == inf else float(h // 4096 * 4096) for h in self.estimates]

    def heuristic_for(self, algorithm):
        return (self.consistent if algorithm == "bidirectional-a*" else self.estimates).__getitem__

    def is_goal(self, state):
        return state == self.goal


@cache
def random_problems(costs):
    return [RandomProblem(costs, seed) for seed in range(40)]


def slides(tiles, columns):
    """Yield the successors of a flat tuple of tiles, without using `Board`."""
    blank = tiles.index(0)
    cells = {"U": blank - columns, "L": blank - 1, "R": blank + 1, "D": blank + columns}
    for move, cell in cells.items():
        if 0 <= cell < len(tiles) and (move in "UD" or cell // columns == blank // columns):
            child = list(tiles)
            child[blank], child[cell] = child[cell], 0
            yield move, tuple(child), 1


@cache
def tile_distances(goal, columns):
    return distances([goal], lambda tiles: slides(tiles, columns))


def walk(board, length, seed):
    """Return the board after a random walk that repeats no position, if it can go so far."""
    random, route = Random(seed), [board]
    for _ in range(length):
        fresh = [child for _, child, _ in route[-1].successors() if child not in route]
        route.append(random.choice(fresh or route[-1:]))
    return route[-1]


def grid(cell):
    """The successors on an endless grid."""
    x, y = cell
    return [("E", (x + 1, y), 1), ("N", (x, y + 1), 1), ("W", (x - 1, y), 1), ("S", (x, y - 1), 1)]


# Every algorithm, with the options that it needs or that make its weak points show.
PRESETS = {
    "bfs": {},
    "dfs": {},
    "bidirectional-bfs": {},
    "bidirectional-a*": {},
    "dijkstra": {},
    "a*": {},
    "weighted-a*": {"weight": 1.5},
    "anytime-a*": {"weight": 3},
    "greedy": {},
    "best-first": {"priority": lambda g, h: g % 12 + h},
    "beam": {"beam_width": 2},
    "local-best-first": {},
    "iddfs": {},
    "ida*": {},
    "enhanced-ida*": {"table_size": 5},
}
OPTIMAL = (
    "bidirectional-a*",
    "bidirectional-bfs",
    "dijkstra",
    "a*",
    "anytime-a*",
    "ida*",
    "enhanced-ida*",
)
FEWEST_MOVES = ("bfs", "iddfs")


def solve_graph(graph, start, goal, algorithm, **options):
    """Call `solve` on a `Graph` with one of the presets."""
    moves = {"successors": graph.successors, "predecessors": graph.predecessors}
    return solve(start, goal, algorithm, **{**moves, **PRESETS[algorithm], **options})
