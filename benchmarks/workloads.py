"""Puzzles as users write them, and the hand-written loops that they would otherwise write.

Each puzzle is made by a function that takes a decorator, so that one source gives both the plain
workload and its `njit` twin:

    for name, make in WORKLOADS.items():
        workload = make()          # plain Python
        twin = make(numba.njit)
        workload.by_hand(), workload.by_nsearch()  # each a list of optimal costs

`WORKLOADS` take a fraction of a second by hand. `LARGE` are the same puzzles at a second or more.
"""

import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from heapq import heappop, heappush
from math import hypot, inf, isqrt
from typing import Any

from nsearch import solve
from nsearch.puzzles.tuples import flipped, swapped


@dataclass(frozen=True)
class Workload:
    starts: list[Any]
    goal: Any
    successors: Callable
    heuristic: Callable | None
    algorithm: str

    def by_hand(self):
        loop = HAND_LOOPS[self.algorithm]
        return [loop(start, self.goal, self.successors, self.heuristic)[0] for start in self.starts]

    def solutions(self):
        options = {"successors": self.successors, "heuristic": self.heuristic}
        return [solve(start, self.goal, self.algorithm, **options) for start in self.starts]

    def by_nsearch(self):
        return [solution.cost for solution in self.solutions()]


# Hand loops. Each returns the cost and the states on the route.


def hand_bfs(start, goal, successors, heuristic=None):
    parents = {start: None}
    queue = deque([start])
    while queue:
        state = queue.popleft()
        if state == goal:
            route = route_to(state, parents)
            return len(route) - 1, route
        for _, child, _ in successors(state):
            if child not in parents:
                parents[child] = state
                queue.append(child)
    raise ValueError("no route")


def hand_a_star(start, goal, successors, heuristic):
    """Among equal f, the deepest and then the newest comes first."""
    costs, parents = {start: 0}, {start: None}
    heap = [(heuristic(start), 0, 0, start)]
    age = 0
    while heap:
        _, minus_g, _, state = heappop(heap)
        g = -minus_g
        if g > costs[state]:
            continue
        if state == goal:
            return g, route_to(state, parents)
        for _, child, cost in successors(state):
            child_g = g + cost
            if child_g < costs.get(child, inf):
                costs[child] = child_g
                parents[child] = state
                age -= 1
                heappush(heap, (child_g + heuristic(child), -child_g, age, child))
    raise ValueError("no route")


def hand_ida_star(start, goal, successors, heuristic):
    """Never steps straight back, which is the cheapest useful check for cycles."""
    route = []

    def descend(state, g, parent):
        nonlocal next_bound
        if state == goal:
            route.append(state)
            return g
        for _, child, cost in successors(state):
            if child != parent:
                f = g + cost + heuristic(child)
                if f <= bound:
                    if (total := descend(child, g + cost, state)) is not None:
                        route.append(state)
                        return total
                elif f < next_bound:
                    next_bound = f
        return None

    next_bound = heuristic(start)
    while next_bound < inf:
        bound, next_bound = next_bound, inf
        if (total := descend(start, 0, None)) is not None:
            return total, route[::-1]
    raise ValueError("no route")


def route_to(state, parents):
    route = []
    while state is not None:
        route.append(state)
        state = parents[state]
    return route[::-1]


HAND_LOOPS = {"bfs": hand_bfs, "a*": hand_a_star, "ida*": hand_ida_star}


# Puzzles.


def plain(function):
    return function


def tiles(starts, goal, algorithm, jit=plain):
    """Sliding tiles on a square, as tuples, with Manhattan distance."""
    cells = len(goal)
    side = isqrt(cells)
    table = tuple(
        tuple(
            abs(cell // side - home // side) + abs(cell % side - home % side) if tile else 0
            for tile, home in enumerate(map(goal.index, range(cells)))
        )
        for cell in range(cells)
    )
    distances = constant(table, jit)

    @jit
    def slides(board):
        blank = board.index(0)
        if blank >= side:
            yield "U", swapped(board, blank, blank - side), 1
        if blank % side > 0:
            yield "L", swapped(board, blank, blank - 1), 1
        if blank % side < side - 1:
            yield "R", swapped(board, blank, blank + 1), 1
        if blank < cells - side:
            yield "D", swapped(board, blank, blank + side), 1

    @jit
    def manhattan(board):
        total = 0
        for cell, tile in enumerate(board):
            total += distances[cell][tile]
        return total

    return Workload(starts, goal, slides, None if algorithm == "bfs" else manhattan, algorithm)


def pancakes(size, count, algorithm, jit=plain):
    """Random stacks, with the gap heuristic."""
    rng = random.Random(size)

    @jit
    def flips(stack):
        for depth in range(2, size + 1):
            yield depth, flipped(stack, depth), 1

    @jit
    def gaps(stack):
        total = int(stack[-1] != size - 1)
        for place in range(size - 1):
            total += abs(stack[place] - stack[place + 1]) > 1
        return total

    starts = [tuple(rng.sample(range(size), size)) for _ in range(count)]
    return Workload(starts, tuple(range(size)), flips, gaps, algorithm)


def hanoi(discs, jit=plain):
    """Four pegs. A state is an integer with two bits for the peg of each disc."""

    @jit
    def lifts(state):
        covered = 0
        for disc in range(discs):
            peg = state >> 2 * disc & 3
            if not covered >> peg & 1:
                covered |= 1 << peg
                for target in range(4):
                    if not covered >> target & 1:
                        yield (peg, target), state ^ (peg ^ target) << 2 * disc, 1

    return Workload([0], 4**discs - 1, lifts, None, "bfs")


def grid(side, jit=plain, weights=None):
    """Corner to corner, where entering a cell costs from 1 to 9. Successors come as a list."""
    rng = random.Random(side)
    weights = constant(weights or [rng.choices(range(1, 10), k=side) for _ in range(side)], jit)

    @jit
    def steps(cell):
        row, column = cell
        found = []
        for down, right in ((-1, 0), (0, -1), (0, 1), (1, 0)):
            y, x = row + down, column + right
            if 0 <= y < side and 0 <= x < side:
                found.append(((down, right), (y, x), weights[y][x]))
        return found

    @jit
    def distance(cell):
        return 2 * (side - 1) - cell[0] - cell[1]

    return Workload([(0, 0)], (side - 1, side - 1), steps, distance, "a*")


def terrain(side, jit=plain):
    """Eight directions over rough ground, at real costs, with the straight-line heuristic."""
    rng = random.Random(side)
    heights = constant([[3 * rng.random() for _ in range(side)] for _ in range(side)], jit)
    directions = tuple((y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x)

    @jit
    def steps(cell):
        row, column = cell
        for down, right in directions:
            y, x = row + down, column + right
            if 0 <= y < side and 0 <= x < side:
                climb = abs(heights[y][x] - heights[row][column])
                yield (down, right), (y, x), hypot(down, right) + climb

    @jit
    def straight_line(cell):
        return hypot(side - 1 - cell[0], side - 1 - cell[1])

    return Workload([(0, 0)], (side - 1, side - 1), steps, straight_line, "a*")


def knight(distance, jit=plain):
    """A knight on an endless board, so coordinates go negative."""
    leaps = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))

    @jit
    def jumps(square):
        x, y = square
        for across, up in leaps:
            yield (across, up), (x + across, y + up), 1

    return Workload([(0, 0)], (distance, distance), jumps, None, "bfs")


def ring(start, jit=plain):
    """TopSpin, as docs/native-speed.md writes it."""

    @jit
    def turns(ring):
        size = len(ring)
        for first in range(size):
            ends = swapped(ring, first, (first + 3) % size)
            yield first, swapped(ends, (first + 1) % size, (first + 2) % size), 1

    return Workload([start], tuple(sorted(start)), turns, None, "bfs")


def constant(rows, jit):
    """Python indexes nested lists fastest, and numba reads a table only from an array."""
    if jit is plain:
        return rows
    import numpy as np

    return np.array(rows)


EIGHT_GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
HARDEST_EIGHT = (8, 6, 7, 2, 5, 4, 3, 0, 1)
FIFTEEN_GOAL = tuple(range(16))
KORF_12 = (14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15)  # Korf 1985: 45 moves.
KORF_9 = (3, 14, 9, 11, 5, 4, 8, 2, 13, 12, 6, 7, 10, 1, 15, 0)  # 46 moves.
NEAR_FIFTEEN = (4, 1, 7, 6, 8, 0, 3, 2, 9, 5, 10, 11, 12, 13, 14, 15)

WORKLOADS = {
    "Hardest 8-puzzle, A*": partial(tiles, [HARDEST_EIGHT], EIGHT_GOAL, "a*"),
    "8-puzzle, BFS": partial(tiles, [HARDEST_EIGHT], EIGHT_GOAL, "bfs"),
    "50 12-pancakes, A*": partial(pancakes, 12, 50, "a*"),
    "Hanoi, 4 pegs, 8 discs, BFS": partial(hanoi, 8),
    "300x300 weighted grid, A*": partial(grid, 300),
    "Korf 12, A*": partial(tiles, [KORF_12], FIFTEEN_GOAL, "a*"),
    "Korf 12, IDA*": partial(tiles, [KORF_12], FIFTEEN_GOAL, "ida*"),
    "200x200 terrain, real costs, A*": partial(terrain, 200),
    "Knight to (120, 120), BFS": partial(knight, 120),
}

LARGE = {
    "15-puzzle, BFS": partial(tiles, [NEAR_FIFTEEN], FIFTEEN_GOAL, "bfs"),
    "20 28-pancakes, A*": partial(pancakes, 28, 20, "a*"),
    "Hanoi, 4 pegs, 10 discs, BFS": partial(hanoi, 10),
    "800x800 weighted grid, A*": partial(grid, 800),
    "Korf 9, A*": partial(tiles, [KORF_9], FIFTEEN_GOAL, "a*"),
    "Korf 9, IDA*": partial(tiles, [KORF_9], FIFTEEN_GOAL, "ida*"),
    "600x600 terrain, real costs, A*": partial(terrain, 600),
    "Knight to (400, 400), BFS": partial(knight, 400),
}
