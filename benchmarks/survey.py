"""Times every public feature, small and large, to find slow corners.

Within a group the cases do comparable work, so each is shown as a multiple of the group's median
time for one unit. Anything above 3 is marked. Each case runs untimed first, and a short one
keeps the fastest of three rounds.
"""

import argparse
import random
import secrets
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from itertools import islice, product
from math import inf
from pathlib import Path
from statistics import median

import numpy as np
from harness import best_of, show, timed
from numba import njit

from nsearch import (
    AnyOf,
    Board,
    LimitReached,
    Search,
    all_solutions,
    compare,
    explore,
    layers,
    scramble,
    scrambles,
    solve,
    solve_many,
)
from nsearch.algorithms.presets import ALGORITHMS
from nsearch.drawing import SearchTree
from nsearch.puzzles.tiles import read_boards, verify, write_moves
from nsearch.puzzles.tiles.heuristics import NAMES as HEURISTICS
from nsearch.testing import check_heuristic, exact_distances

SIZES = 10_000, 100_000
NAMED = [name for name in ALGORITHMS if name not in ("best-first", "reduction")]
SHAPES = (2, 8), (5, 3), (4, 4), (3, 6), (10, 2), (4, 5), (5, 5)
ROUGH = "weighted-a*", "greedy", "local-best-first"
EASY = (3, SIZES[0]), (3, SIZES[1]), (4, SIZES[0]), (5, SIZES[0]), (10, SIZES[0])  # Side, count.
SCRIPT = """
import pathlib, sys, nsearch
for solution in nsearch.solve_many(nsearch.puzzles.tiles.read_boards(pathlib.Path(sys.argv[1]))):
    print(solution.cost)
"""
HARD_FIFTEEN = "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0"
SUSPECT = 3
WARMING_SECONDS = 0.4  # Long enough for a stream of small searches to earn compiled code.


def wander(board, steps, rng):
    for _ in range(steps):
        _, board, _ = rng.choice(list(board.successors()))
    return board


def generated(boards, goal, enough, *arguments, **options):
    """Solve boards until `enough` nodes are generated, and return how many were."""
    total = 0
    for board in boards:
        try:
            total += solve(board, goal, *arguments, max_nodes=enough, **options).stats.generated
        except LimitReached as limit:
            total += limit.stats.generated
        if total >= enough:
            break
    return total


def tuned_search(rng):
    for shape, name in product(SHAPES, ("blank-last", "spiral")):
        goal = Board.goal(name, shape)
        boards = [scramble(goal=goal, seed=rng.random()) for _ in range(50)]
        for heuristic in HEURISTICS if shape == (4, 4) else [None]:
            label = f"{shape[0]}x{shape[1]} {name}, {heuristic or 'default'}"
            yield label, partial(generated, boards, goal, 2_000_000, heuristic=heuristic)


def compiled_engine(rng):
    boards = [scramble(seed=rng.random()) for _ in range(50)]
    search = partial(generated, boards, None, 500_000)
    for algorithm in (name for name in NAMED if name not in (*ROUGH, "dfs")):
        yield algorithm, partial(search, algorithm, visited="dict" if algorithm == "ida*" else None)
    for heuristic in HEURISTICS:
        yield f"a*, {heuristic}", partial(search, "a*", heuristic=heuristic)
    for algorithm, visited in product(("bfs", "a*"), ("dict", "hash-chain", "cantor")):
        small = [scramble((2, 5), seed=rng.random()) for _ in range(50)]
        case = partial(generated, small, None, 500_000, algorithm, visited=visited)
        yield f"2x5 {algorithm}, {visited}", case


def large_boards(rng):
    """A state grows with its board, so the unit is one cell of one node."""

    def cells(board):
        return generated([board], None, 300_000, "a*") * len(board.tiles)

    yield "4x4 a*", partial(cells, Board(HARD_FIFTEEN))
    for side in 5, 6, 10, 20:
        yield f"{side}x{side} a*", partial(cells, scramble((side, side), seed=rng.random()))


def rough_solutions(rng):
    """These expand so few nodes that their time goes on building the solution, move by move."""
    for algorithm, shape in product(ROUGH, ((3, 3), (3, 4), (4, 4))):
        boards = [scramble(shape, seed=rng.random()) for _ in range(200)]
        many = partial(solve_many, boards, None, algorithm, threads=1)
        yield f"{algorithm}, {shape}", lambda many=many: sum(found.cost for found in many())


def long_paths(rng):
    def steps(number):
        yield "on", number + 1, 1

    def steps_back(number):
        yield "on", number - 1, 1

    def walk(length, algorithm, **options):
        puzzle = {
            "successors": steps,
            "predecessors": steps_back,
            "heuristic": lambda n: length - n,
        }
        return len(solve(0, length, algorithm, **puzzle, **options).states)

    for length in SIZES:
        for algorithm in NAMED:
            yield f"{length:,} steps, {algorithm}", partial(walk, length, algorithm)
        yield f"{length:,} steps, hash-chain", partial(walk, length, "a*", visited="hash-chain")
        yield f"{length:,} steps, buckets", partial(walk, length, "a*", frontier="buckets")
        every = partial(all_solutions, 0, length, successors=steps)
        yield f"{length:,} steps, all_solutions", lambda every=every: len(next(every()).states)
        deep = partial(layers, 0, successors=steps)
        yield f"{length:,} layers", lambda d=deep, n=length: len(list(islice(d(), n)))


def near_goal(side, count, rng):
    goal = Board.goal("blank-last", (side, side))
    return [wander(goal, 8, rng) for _ in range(count)]


def easy_boards(rng):
    """These take a few hundred nodes at most, so their time is that of the call."""
    sets = {f"{count:,} {side}x{side}": near_goal(side, count, rng) for side, count in EASY}
    for shape in (3, 3), (2, 6), (3, 4):
        sets[f"1,000 random {shape}"] = list(islice(scrambles(shape, seed=rng.random()), 1000))
    for label, boards in sets.items():
        yield f"{label}, solve", lambda boards=boards: len([solve(board) for board in boards])
        yield f"{label}, solve_many", lambda boards=boards: len(list(solve_many(boards)))
        yield f"{label}, compare", lambda b=boards: len(compare(b, None, "ida*")["ida*"].results)


def whole_processes(rng, folder):
    """The command, beside a script that solves the same file. Both start Python and load numba."""

    def run(count, *arguments):
        printed = subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
        assert printed.stdout.count(b"\n") == count
        return count

    for side, count in EASY:
        label, path = f"{count:,} {side}x{side}", folder / f"{side}-{count}.txt"
        boards = near_goal(side, count, rng)
        path.write_text("".join(" ".join(map(str, board.tiles)) + "\n" for board in boards))
        yield f"{label}, command", partial(run, count, "-m", "nsearch", "solve", "--json", path)
        yield f"{label}, script", partial(run, count, "-c", SCRIPT, path)


def text_and_pictures(rng, folder):
    """The unit is one number or move read or written."""
    for (side, count), mark in product(((4, 1000), (4, 10_000), (10, 1000)), (" ", ",")):
        path = folder / f"read-{side}-{count}-{ord(mark)}.txt"
        board = scramble((side, side), seed=rng.random())
        path.write_text(("\n".join(mark.join(map(str, r)) for r in board.rows) + "\n\n") * count)
        label = f"read {count:,} {side}x{side}, {mark!r}"
        yield label, lambda path=path: sum(len(board.tiles) for board in read_boards(path))
    for length in SIZES:
        moves = "LR" * (length // 2)
        yield f"verify {length:,} moves", partial(verify, "123456780", moves)
        yield f"write {length:,} moves", lambda m=moves: len(write_moves("123456780", m).split())
    for side in 4, 5:
        solution = solve(scramble((side, side), seed=rng.random()), None, "greedy")
        yield f"svg, {solution.cost} moves", lambda found=solution: found.svg() and found.cost


def watched(rng):
    board = scramble((3, 3), distance=20, seed=rng.random())
    small = partial(generated, [board], None, 100, "bfs")
    large = partial(generated, [board], None, 10_000, "bfs")
    yield "observer, 100 nodes", partial(small, observer=lambda step: None)
    yield "observer, 10,000 nodes", partial(large, observer=lambda step: None)
    yield "tree, 100 nodes", lambda: small(observer=SearchTree())
    yield "priority=", partial(generated, [board], None, 10_000, priority=lambda g, h: g)
    yield (
        "sorted-table, 2x4",
        partial(generated, ["0 7 2 1/4 3 6 5"], None, 20_000, "bfs", visited="sorted-table"),
    )


def checks(rng):
    """The unit is one state checked."""
    for shape in (2, 4), (3, 3), (2, 5):
        goal = Board.goal("spiral", shape)
        count = goal.rank_count()
        for name in "manhattan", "pattern-database":
            yield (
                f"prove {name}, {shape}",
                lambda g=goal, h=name, n=count: check_heuristic(h, g) and n,
            )
        yield f"exact distances, {shape}", lambda goal=goal: len(exact_distances(goal))


def grid_steps(cell, weights):
    row, column = cell
    for down, right in (-1, 0), (0, -1), (0, 1), (1, 0):
        y, x = row + down, column + right
        if 0 <= y < len(weights) and 0 <= x < len(weights):
            yield (down, right), (y, x), weights[y][x]


def grid_steps_back(cell, weights):
    row, column = cell
    for down, right in (-1, 0), (0, -1), (0, 1), (1, 0):
        y, x = row + down, column + right
        if 0 <= y < len(weights) and 0 <= x < len(weights):
            yield (-down, -right), (y, x), weights[row][column]


compiled_steps, compiled_steps_back = njit(grid_steps), njit(grid_steps_back)


def in_pieces(search):
    while True:
        with suppress(LimitReached):
            return search.run(max_nodes=100)


def grid_questions(side, weights, steps, steps_back):
    """Yield each question about one grid. All of them expand about every cell once."""
    ends, puzzle = ((0, 0), (side - 1, side - 1)), {"successors": steps, "args": (weights,)}
    both_ways = {**puzzle, "predecessors": steps_back}
    far_row = AnyOf(*((side - 1, column) for column in range(side)))
    yield "solve", partial(solve, *ends, **puzzle)
    yield "solve, timeout", partial(solve, *ends, **puzzle, timeout=1000)
    yield "solve, max_memory", partial(solve, *ends, **puzzle, max_memory=10**10)
    yield "solve, a row of goals", partial(solve, ends[0], far_row, **puzzle)
    yield "solve, dfs", partial(solve, *ends, "dfs", **puzzle)
    yield "solve, bidirectional-a*", partial(solve, *ends, "bidirectional-a*", **both_ways)
    yield "Search, 100 nodes a run", lambda: in_pieces(Search(*ends, **puzzle))
    yield "explore", partial(explore, ends[0], **puzzle)
    yield "explore, every cost read", lambda: dict(explore(ends[0], **puzzle).items())
    yield "explore, route", lambda: explore(ends[0], **puzzle).route(ends[1])
    yield "explore, count", lambda: explore(ends[0], **puzzle).count(ends[1])
    yield "10 best routes", lambda: list(islice(all_solutions(*ends, **puzzle, slack=inf), 10))


def grids(rng, compiled):
    """The unit is one cell of a weighted grid."""
    for side in (100, 1000) if compiled else (30, 300):
        weights = [rng.choices(range(1, 10), k=side) for _ in range(side)]
        moves = (compiled_steps, compiled_steps_back) if compiled else (grid_steps, grid_steps_back)
        table = np.array(weights) if compiled else weights
        for label, case in grid_questions(side, table, *moves):
            yield f"{side}x{side} {label}", lambda case=case, side=side: (case(), side * side)[1]


def report(title, unit, cases):
    rows = []
    for label, case in cases:
        warming = 0
        while warming < WARMING_SECONDS:
            warming += timed(case)[0]
        [(seconds, units)] = best_of(3 if warming < 1 else 1, case)
        rows.append((label, seconds, seconds / units))
    usual = median(each for _, _, each in rows)

    def mark(each):
        return "<--" if each > SUSPECT * usual else ""

    show(
        [title, "seconds", f"microseconds a {unit}", "/ median", ""],
        *(
            [label, f"{seconds:.3f}", f"{each * 1e6:.3f}", f"{each / usual:.1f}", mark(each)]
            for label, seconds, each in rows
        ),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("only", nargs="*", help="the groups to run")
    options = parser.parse_args()
    print(f"seed {options.seed}\n")
    rng = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as folder:
        groups = {
            "tuned": ("node", tuned_search(rng)),
            "compiled": ("node", compiled_engine(rng)),
            "large": ("cell", large_boards(rng)),
            "rough": ("move", rough_solutions(rng)),
            "paths": ("step", long_paths(rng)),
            "easy": ("board", easy_boards(rng)),
            "processes": ("board", whole_processes(rng, Path(folder))),
            "text": ("item", text_and_pictures(rng, Path(folder))),
            "watched": ("node", watched(rng)),
            "grids": ("cell", grids(rng, compiled=False)),
            "njit-grids": ("cell", grids(rng, compiled=True)),
            "checks": ("state", checks(rng)),
        }
        for title in options.only or groups:
            report(title, *groups[title])


if __name__ == "__main__":
    main()
