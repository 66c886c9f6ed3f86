"""Prints the README's figures beside their baselines: `python benchmarks/headline.py`.

It needs the `dev` extra, a C and a C++20 compiler, and Boost 1.81 or later. It takes about two
minutes, draws new inputs each time, and keeps its tables in a temporary folder.
"""

import argparse
import os
import random
import subprocess
import tempfile
from itertools import islice
from pathlib import Path
from statistics import geometric_mean

import yardstick
from harness import best_of, run_peer, show
from workloads import WORKLOADS

from nsearch import prepare, scrambles, solve

BASELINES = Path(__file__).parent / "baselines"
GOAL = "blank-first"


def build(folder):
    tiles, general = folder / "tiles", folder / "general"
    subprocess.run(
        ["cc", "-O3", "-march=native", BASELINES / "yardstick.c", "-o", tiles], check=True
    )
    subprocess.run([*yardstick.BUILD, yardstick.SOURCE, "-o", general], check=True)
    return tiles, general


def fifteen_puzzles(boards, peer):
    """Return how many times as fast as the peer the search is. Neither side's tables are timed."""
    solve(boards[0], GOAL, heuristic="pattern-database")
    theirs = min((run_peer(peer, boards) for _ in range(2)), key=lambda run: run.search)
    [(ours, costs)] = best_of(3, lambda: [solve(board, GOAL, threads=1).cost for board in boards])
    assert costs == theirs.lengths
    return theirs.search / ours


def plain_python():
    ratios = []
    for make in WORKLOADS.values():
        work = make()
        (hand, _), (ours, _) = best_of(7, work.by_hand, work.by_nsearch)
        ratios.append(hand / ours)
    return geometric_mean(ratios)


def with_njit(program, rng):
    makers = yardstick.workloads(rng, program)
    return geometric_mean(yardstick.compare(program, name, *makers[name]())[0] for name in makers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    seed = parser.parse_args().seed
    boards = list(islice(scrambles((4, 4), GOAL, seed=seed), 300))
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(NSEARCH_CACHE_DIR=folder, NSEARCH_LARGE_TABLES="never")
        tiles, general = build(Path(folder))
        small = fifteen_puzzles(boards, f"{tiles} 663")
        prepare(GOAL)
        large = fifteen_puzzles(boards, f"{tiles} 663")
        rows = [
            ("300 random 15-puzzles, 6-6-3 tables", "C, with 6-6-3 tables", small),
            ("The same, with 199 MB of 8-7 tables", "C, with 6-6-3 tables", large),
            ("Nine puzzles in plain Python", "Hand-written Python loops", plain_python()),
            ("Seven puzzles with @njit", "C++", with_njit(general, random.Random(seed))),
        ]
    show(
        [f"Seed {seed}, one thread", "Baseline", "Times as fast"],
        *([work, baseline, f"{ratio:.2f}"] for work, baseline, ratio in rows),
    )


if __name__ == "__main__":
    main()
