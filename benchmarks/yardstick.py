"""Users' `njit` puzzles beside the same in C++: `python benchmarks/yardstick.py [workload ...]`.

It builds baselines/yardstick.cpp, which needs a C++20 compiler and Boost 1.81 or later. Boards,
stacks and weights are drawn afresh for each run. Both sides are timed in CPU seconds on one
thread, search only, and each keeps its fastest round.
"""

import argparse
import random
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean
from time import process_time

import numpy as np
from harness import show
from numba import njit
from workloads import FIFTEEN_GOAL, grid, hanoi, knight, pancakes, tiles

from nsearch import solve

SOURCE = Path(__file__).parent / "baselines" / "yardstick.cpp"
BUILD = ["c++", "-O3", "-march=native", "-std=c++20", "-w"]
ROUNDS = 5


def by_cpp(program, name, numbers):
    """Return the seconds, the total cost and the expansions."""
    text = " ".join(map(str, numbers))
    done = subprocess.run([program, name], input=text, capture_output=True, text=True, check=True)
    seconds, cost, expansions = done.stdout.split()
    return float(seconds), int(cost), int(expansions)


def by_nsearch(workload):
    options = {"successors": workload.successors, "heuristic": workload.heuristic, "threads": 1}
    began = process_time()
    found = [
        solve(start, workload.goal, workload.algorithm, **options) for start in workload.starts
    ]
    seconds = process_time() - began
    assert all(each.stats.compiled for each in found)
    return seconds, sum(each.cost for each in found), sum(each.stats.expanded for each in found)


def random_walk(rng, steps):
    slides = tiles([], FIFTEEN_GOAL, "bfs").successors
    before, board = None, FIFTEEN_GOAL
    for _ in range(steps):
        before, board = board, rng.choice([to for _, to, _ in slides(board) if to != before])
    return board


def workloads(rng, program):
    """Return how to make each workload, and the numbers that tell it to the C++."""

    def fifteen(algorithm, steps, is_wanted):
        """The C++ picks the board, so that the search has about the size that LARGE has."""
        board = random_walk(rng, steps)
        while not is_wanted(*by_cpp(program, "ida15", board)[1:]):
            board = random_walk(rng, steps)
        return tiles([board], FIFTEEN_GOAL, algorithm, njit), board

    def is_hard(cost, expansions):
        return 700_000 < expansions < 3_000_000

    def stacks():
        starts = [tuple(rng.sample(range(28), 28)) for _ in range(20)]
        return replace(pancakes(28, 0, "a*", njit), starts=starts), np.ravel(starts)

    def weighted():
        weights = [rng.choices(range(1, 10), k=800) for _ in range(800)]
        return grid(800, njit, weights), np.ravel(weights)

    return {
        "bfs15": lambda: fifteen("bfs", 19, lambda cost, expansions: cost == 19),
        "astar15": lambda: fifteen("a*", 70, is_hard),
        "ida15": lambda: fifteen("ida*", 70, is_hard),
        "pancakes": stacks,
        "hanoi": lambda: (hanoi(10, njit), []),
        "grid": weighted,
        "knight": lambda: (knight(400, njit), []),
    }


def compare(program, name, workload, numbers):
    rounds = [(by_cpp(program, name, numbers), by_nsearch(workload)) for _ in range(ROUNDS)]
    (theirs, cost, expansions), (ours, our_cost, our_expansions) = map(
        min, zip(*rounds, strict=True)
    )
    assert our_cost == cost
    times = f"{1000 * theirs:.0f} ms", f"{1000 * ours:.0f} ms", f"{theirs / ours:.2f}x"
    return theirs / ours, [name, *times, f"{expansions:,}", f"{our_expansions:,}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="as the C++ names them; all by default")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--program", help="the C++, if it is already built")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        program = given.program or Path(folder, "yardstick")
        if not given.program:
            subprocess.run([*BUILD, SOURCE, "-o", program], check=True)
        makers = workloads(random.Random(given.seed), program)
        results = [compare(program, name, *makers[name]()) for name in given.workloads or makers]
    ratios, rows = zip(*results, strict=True)
    show(
        [f"Seed {given.seed}", "C++", "nsearch", "Speed", "C++ expands", "nsearch expands"],
        *rows,
        ["Geometric mean", "", "", f"{geometric_mean(ratios):.2f}x", "", ""],
    )


if __name__ == "__main__":
    main()
