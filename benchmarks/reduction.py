"""Measures `algorithm="reduction"` on random boards: its moves over the Manhattan distance.

python benchmarks/reduction.py
python benchmarks/reduction.py --shapes 7x7 10x10 --effort 0.1 1 4
"""

import argparse
import secrets
from functools import partial
from itertools import islice

from harness import show, timed

from nsearch import Board, scrambles, solve
from nsearch.algorithms import Reduction

SHAPES = ["6x6", "7x7", "6x10", "8x8", "10x10", "6x16", "6x32", "16x16", "32x12", "24x24", "32x32"]
CELLS_IN_ALL = 700  # So a small shape gets more boards.


def parse():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--shapes", nargs="+", default=SHAPES)
    parser.add_argument("--effort", type=float, nargs="+", default=[1])
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    return parser.parse_args()


def measure(name, effort, seed):
    shape = tuple(map(int, name.split("x")))
    goal = Board.goal("blank-last", shape)
    boards = list(islice(scrambles(shape, seed=seed), 1 + CELLS_IN_ALL // len(goal.tiles)))
    runs = [timed(partial(solve, board, goal, Reduction(effort))) for board in boards]
    manhattan = goal.heuristic(goal, "manhattan")
    ratios = [solution.cost / manhattan(solution.start) for _, solution in runs]
    figures = sum(ratios) / len(ratios), max(ratios), max(seconds for seconds, _ in runs)
    return [name, effort, len(boards), *(f"{figure:.2f}" for figure in figures)]


def main():
    options = parse()
    solve("123456708", algorithm="reduction")  # Compile now, so that only searching is timed.
    print(f"seed {options.seed}\n")
    show(
        ["shape", "effort", "boards", "mean ratio", "worst ratio", "most seconds"],
        *(
            measure(name, effort, options.seed)
            for name in options.shapes
            for effort in options.effort
        ),
    )


if __name__ == "__main__":
    main()
