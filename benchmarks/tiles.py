"""Times `solve` on sliding tiles, beside any native peer, for the blank-first goal.

    python benchmarks/tiles.py --random 100 --peer './yardstick 663'
    python benchmarks/tiles.py --boards korf100.tsv --tables large --threads 2 --many

A peer reads one board a line and prints one optimal length a line; see `harness.run_peer`.
"""

import argparse
import os
import secrets
import tempfile
from itertools import islice
from pathlib import Path

from harness import run_peer, show, timed

from nsearch import Board, prepare, scrambles, solve, solve_many
from nsearch.puzzles.tiles import read_boards

GOAL = "blank-first"


def parse():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--boards", type=Path, help="a file of boards")
    parser.add_argument("--random", type=int, default=100, help="or this many random 15-puzzles")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--heuristic")
    parser.add_argument("--tables", choices=["small", "large"], default="small")
    parser.add_argument("--threads", type=int, nargs="+", default=[1], help="one row for each")
    parser.add_argument("--many", action="store_true", help="go through solve_many")
    parser.add_argument("--rounds", type=int, default=3, help="each side keeps its fastest")
    parser.add_argument("--peer", action="append", default=[], metavar="COMMAND")
    return parser.parse_args()


def random_boards(count, seed):
    return list(islice(scrambles((4, 4), GOAL, seed=seed), count))


def search_all(boards, options, threads):
    settings = {"heuristic": options.heuristic, "threads": threads}
    if options.many:
        return list(solve_many(boards, GOAL, "ida*", **settings))
    return [solve(board, GOAL, "ida*", **settings) for board in boards]


def warm_up(goal, options):
    """Compile and load now, so that only searching is timed."""
    if options.tables == "large":
        prepare(goal)
    warming = next(scrambles(goal.shape, goal, seed=0))
    for result in solve_many([warming], goal, heuristic=options.heuristic, max_nodes=300_000):
        assert result.stats.compiled


def measure(options):
    if options.boards:
        boards = list(read_boards(options.boards))
        for mistake in (board for board in boards if not isinstance(board, Board)):
            raise SystemExit(mistake)
    else:
        boards = random_boards(options.random, options.seed)
    goal = Board.goal(GOAL, boards[0].shape)
    print(f"{len(boards)} boards from {options.boards or f'seed {options.seed}'}")
    print(f"set-up, not counted: {timed(lambda: warm_up(goal, options))[0]:.2f} s\n")

    ours, theirs, generated = {}, {}, {}
    for _ in range(options.rounds):
        for threads in options.threads:
            seconds, solutions = timed(lambda n=threads: search_all(boards, options, n))
            assert all(solution.states[-1] == goal for solution in solutions)
            ours[threads] = min(seconds, ours.get(threads, seconds))
            generated[threads] = sum(solution.stats.generated for solution in solutions)
        for peer in options.peer:
            run = run_peer(peer, boards)
            assert run.lengths == [solution.cost for solution in solutions], f"{peer} disagrees"
            theirs[peer] = min(run.search, theirs.get(peer, run.search))

    show(
        ["", "seconds", "generated", *(f"speed / {peer}" for peer in theirs)],
        *([peer, f"{time:.3f}", "", *[""] * len(theirs)] for peer, time in theirs.items()),
        *(
            [f"nsearch, threads={threads}", f"{time:.3f}", f"{generated[threads]:,}"]
            + [f"{peers / time:.2f}x" for peers in theirs.values()]
            for threads, time in ours.items()
        ),
    )
    print(f"total length {sum(solution.cost for solution in solutions)}")


def main():
    options = parse()
    with tempfile.TemporaryDirectory() as empty:
        if options.tables == "small":  # Large tables in the usual cache would be used at once.
            os.environ.update(NSEARCH_CACHE_DIR=empty, NSEARCH_LARGE_TABLES="never")
        measure(options)


if __name__ == "__main__":
    main()
