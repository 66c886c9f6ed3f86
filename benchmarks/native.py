"""Users' own puzzles at native speed: `python benchmarks/native.py [section ...]`.

It starts from an empty cache, so compiling and building tables are measured too.
"""

import argparse
import os
import random
import tempfile
from contextlib import suppress
from functools import partial
from statistics import median

import numpy as np
from harness import best_of, show, timed
from numba import njit
from workloads import FIFTEEN_GOAL, LARGE, ring, tiles

from nsearch import LimitReached, layers, scramble, solve
from nsearch.puzzles import Pancakes, pocket_cube, topspin
from nsearch.runtime.memory import used_memory

CUBE_POSITIONS = 3_674_160


def jitted():
    """Each workload by a hand loop in plain Python, and by nsearch with `@njit` added."""
    rows = []
    for name, make in LARGE.items():
        twin = make(njit)
        first, _ = timed(twin.by_nsearch)
        (hand, costs), (native, solutions) = best_of(4, make().by_hand, twin.solutions)
        assert [each.cost for each in solutions] == costs
        assert all(each.stats.compiled for each in solutions)
        ratio, compiling = f"{hand / native:.1f}x", f"{first - native:.1f} s"
        rows.append([name, f"{hand:.2f} s", f"{native:.3f} s", ratio, compiling])
    show(["With @njit", "Hand loop", "nsearch", "Gain (target 10x)", "Compiling (4 s)"], *rows)


def steps():
    """The puzzle of docs/native-speed.md, at each step."""
    start = (3, 9, 5, 8, 7, 2, 0, 1, 4, 6)
    plain, twin, declared = ring(start), ring(start, njit), topspin(len(start)).state(start)
    base, [cost] = timed(plain.by_nsearch)
    rows = [["Plain Python", f"{base:.2f} s", f"{base:.2f} s"]]
    works = {
        "@njit": twin.by_nsearch,
        "Declared": lambda: [solve(declared).cost],
    }
    for name, work in works.items():
        first, _ = timed(work)
        [(again, costs)] = best_of(3, work)
        assert costs == [cost]
        rows.append([name, f"{first:.2f} s", f"{again:.2g} s"])
    show([f"TopSpin of 10, {cost} moves", "First call", "Later calls"], *rows)


def lists():
    """A row of 19 lights, where a press flips one and its neighbours."""

    def yielded(lights):
        for place in range(19):
            yield place, lights ^ (7 << place >> 1) & (1 << 19) - 1, 1

    def listed(lights):
        return [(place, lights ^ (7 << place >> 1) & (1 << 19) - 1, 1) for place in range(19)]

    goal = 0
    for place in random.sample(range(19), 13):
        goal = listed(goal)[place][1]
    works = [partial(solve, 0, goal, "bfs", successors=njit(each)) for each in (yielded, listed)]
    (one, first), (other, second) = best_of(6, *works)
    assert first.moves == second.moves
    show(
        ["19 lights, BFS", "Yielded", "Listed", "Ratio (target 1.3x)"],
        ["", f"{1000 * one:.0f} ms", f"{1000 * other:.0f} ms", f"{other / one:.2f}x"],
    )


def goals():
    """New goals on a grid, each a step from its start, so that the time is all set-up."""

    @njit
    def moves(cell, weights, goal):
        for down, right in ((-1, 0), (0, -1), (0, 1), (1, 0)):
            row, column = cell[0] + down, cell[1] + right
            if 0 <= row < len(weights) and 0 <= column < len(weights):
                yield (down, right), (row, column), weights[row, column]

    @njit
    def distance(cell, weights, goal):
        return abs(goal[0] - cell[0]) + abs(goal[1] - cell[1])

    def query():
        row, column = random.randrange(799), random.randrange(800)
        goal = row + 1, column
        return solve(
            (row, column), goal, successors=moves, heuristic=distance, args=(weights, goal)
        )

    weights = np.random.default_rng().integers(1, 10, (800, 800))
    assert query().stats.compiled
    second, _ = timed(query)
    before = used_memory()
    later = [timed(query)[0] for _ in range(2000)]
    growth = (used_memory() - before) / 1e6
    show(
        ["Goals on a grid, by args=", "Measured", "Target"],
        ["The second", f"{1000 * second:.2f} ms", "5 ms"],
        ["2,000 more, median", f"{1000 * median(later):.2f} ms", "5 ms"],
        ["Growth in memory over those", f"{growth:.1f} MB", "none"],
    )


def threads():
    """A long IDA* on a user's 15-puzzle. The board is the first drawn that takes long enough."""
    puzzle = tiles([], FIFTEEN_GOAL, "ida*", njit)
    functions = {"successors": puzzle.successors, "heuristic": puzzle.heuristic}
    while True:
        board = scramble((4, 4), goal=FIFTEEN_GOAL).tiles
        search = partial(solve, board, FIFTEEN_GOAL, "ida*", **functions)
        with suppress(LimitReached):
            is_near = solve(board, FIFTEEN_GOAL).cost <= 52
            if is_near and search(max_nodes=120_000_000).stats.expanded > 40_000_000:
                break
    (one, alone), (two, shared) = best_of(2, *(partial(search, threads=n) for n in (1, 2)))
    assert (alone.moves, alone.stats.expanded) == (shared.moves, shared.stats.expanded)
    show(
        ["IDA* with @njit", "One thread", "Two", "Gain (target 1.8x)"],
        [f"{alone.stats.expanded:,} nodes", f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}x"],
    )


def cube():
    puzzle = pocket_cube()
    tables, _ = timed(puzzle.prepare)
    seconds = solve_each([puzzle.random_state(seed) for seed in range(2000)], rounds=2)
    first, _ = timed(lambda: list(layers(puzzle.goal)))
    [(again, found)] = best_of(2, lambda: list(layers(puzzle.goal)))
    assert sum(map(len, found)) == CUBE_POSITIONS
    farthest = solve_each(list(found[-1]), rounds=2)
    show(
        ["2x2x2 cube", "Measured", "Target"],
        ["Tables, with compiling", f"{tables:.1f} s", "5 s"],
        ["2,000 random positions, median", f"{1000 * median(seconds):.2f} ms", "1 ms"],
        [f"All {len(farthest):,} farthest, slowest", f"{1000 * max(farthest):.2f} ms", "1 ms"],
        ["Every position, by layers", f"{again:.2f} s", "2 s"],
        ["The same, with compiling", f"{first:.2f} s", ""],
    )


def pancakes():
    rng = random.Random(40)
    stacks = [Pancakes(rng.sample(range(40), 40)) for _ in range(26)]
    first, *seconds = solve_each(stacks)
    show_spread("25 stacks of 40 pancakes", seconds, ["One more first, with compiling", first])


def rings():
    puzzle = topspin(16)
    tables, _ = timed(puzzle.prepare)
    first, *seconds = solve_each([puzzle.random_state(seed) for seed in range(26)])
    setup = ["Tables, with compiling", tables], ["One more first, with compiling", first]
    show_spread("25 rings of (16,4) TopSpin", seconds, *setup)


def solve_each(starts, rounds=1):
    seconds = []
    for start in starts:
        runs = [timed(partial(solve, start)) for _ in range(rounds)]
        taken, solution = min(runs, key=lambda run: run[0])
        assert solution.guarantee == "optimal"
        assert solution.states[-1] == start.default_goal()
        seconds.append(taken)
    return seconds


def show_spread(title, seconds, *setup):
    show(
        [title, "Measured", "Target"],
        ["Median", f"{median(seconds):.2f} s", "1 s"],
        ["Slowest", f"{max(seconds):.2f} s", ""],
        *([name, f"{taken:.1f} s", ""] for name, taken in setup),
    )


SECTIONS = {
    "njit": jitted,
    "steps": steps,
    "lists": lists,
    "goals": goals,
    "threads": threads,
    "cube": cube,
    "pancakes": pancakes,
    "topspin": rings,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}")
    chosen = parser.parse_args().sections or SECTIONS
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NSEARCH_CACHE_DIR"] = cache
        for section in chosen:
            SECTIONS[section]()
