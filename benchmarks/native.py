"""Users' own puzzles at native speed: `python benchmarks/native.py [section ...]`.

It starts from an empty cache, so compiling and building tables are measured too.
"""

import argparse
import os
import random
import tempfile
from functools import partial
from statistics import median

from harness import best_of, show, timed
from numba import njit
from workloads import LARGE, ring

from nsearch import layers, solve
from nsearch.puzzles import Pancakes, pocket_cube, topspin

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
    rows = [["Plain Python", f"{base:.2f} s", f"{base:.2f} s", "1x"]]
    works = {
        "@njit": twin.by_nsearch,
        "Declared": lambda: [solve(declared, heuristic="pattern-database").cost],
    }
    for name, work in works.items():
        first, _ = timed(work)
        [(again, costs)] = best_of(3, work)
        assert costs == [cost]
        rows.append([name, f"{first:.2f} s", f"{again:.2g} s", f"{base / again:,.0f}x"])
    show([f"TopSpin of 10, {cost} moves", "First call", "Later calls", "Gain"], *rows)


def cube():
    puzzle = pocket_cube()
    tables, _ = timed(lambda: puzzle.goal.heuristic(puzzle.goal)(puzzle.goal))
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
    tables, _ = timed(lambda: puzzle.goal.heuristic(puzzle.goal)(puzzle.goal))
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


SECTIONS = {"njit": jitted, "steps": steps, "cube": cube, "pancakes": pancakes, "topspin": rings}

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
