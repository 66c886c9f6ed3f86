"""Times the engine's compiled loop on boards, and `solve` on warm 8-puzzles."""

import argparse
import resource
import secrets
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import psutil
from harness import best_of, run_peer, show, timed
from workloads import HARDEST_EIGHT, WORKLOADS

from nsearch import LimitReached, layers, prepare, scrambles, solve
from nsearch.puzzles.tiles import read_boards

WARMING_ROUNDS = 50
HARD = {
    "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0": 72,
    "0 12 9 13/15 11 10 14/3 7 5 6/4 8 2 1": 80,  # From Princeton's algs4 course files.
}


def in_new_process(work, *arguments):
    """Peak memory can be read only once in a process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def peak_memory():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024  # Linux counts in kB.


def a_star(board):
    search = partial(solve, goal="blank-first", algorithm="a*", heuristic="manhattan")
    with suppress(LimitReached):
        search(board, max_nodes=100)  # Loads the code.
    before = psutil.Process().memory_info().rss
    stats = search(board).stats
    assert stats.compiled
    return stats, peak_memory() - before


def report_a_star(boards, peer):
    runs = [in_new_process(a_star, board) for board in boards]
    rate = sum(stats.expanded for stats, _ in runs) / sum(stats.seconds for stats, _ in runs)
    sizes = [size / stats.stored for stats, size in runs]
    print(f"A*, Manhattan: {rate / 1e6:.2f}M expansions/s")
    print(f"  peak bytes a stored state: {min(sizes):.1f} to {max(sizes):.1f}")
    if peer:
        run = run_peer(peer, boards)
        theirs = run.expanded / run.search
        print(f"  peer: {theirs / 1e6:.2f}M expansions/s; nsearch is {rate / theirs:.2f}x\n")


def report_visited_sets():
    hand = WORKLOADS["8-puzzle, BFS"]().by_hand
    rows = []
    for visited in "dict", "cantor", "hash-chain":
        searches = [
            partial(solve, HARDEST_EIGHT, algorithm=algorithm, visited=visited)
            for algorithm in ("bfs", "bidirectional-bfs", "a*")
        ]
        for search in searches:
            assert any(search().stats.compiled for _ in range(WARMING_ROUNDS))
        by_hand, bfs, *others = (seconds for seconds, _ in best_of(15, hand, *searches))
        times = (f"{1000 * seconds:.2f}" for seconds in (bfs, *others))
        rows.append([visited, *times, f"{by_hand / bfs:.1f}x"])
    show(["hardest 8-puzzle, ms", "bfs", "bidirectional", "a*", "hand loop / bfs"], *rows)


def report_weighted(seed):
    search = partial(solve, algorithm="weighted-a*", weight=2, timeout=20)
    first, *boards = islice(scrambles((5, 5), seed=seed), 22)
    search(first)
    times = [timed(lambda board=board: search(board))[0] for board in boards]
    print(f"5x5, weight 2, 21 boards: median {median(times):.3f} s, slowest {max(times):.2f} s")


def report_warm_eight(seed):
    prepare(shape=(3, 3))
    boards = list(islice(scrambles((3, 3), seed=seed), 5000))
    for kind, starts in ("Board", boards), ("text", ["".join(map(str, b.tiles)) for b in boards]):
        [(seconds, _)] = best_of(5, lambda starts=starts: [solve(start) for start in starts])
        print(f"warm 8-puzzle from {kind}: {seconds / len(starts) * 1e6:.1f} microseconds")


def report_hard():
    prepare()
    for board, length in HARD.items():
        solution = solve(board, threads=1)
        assert (solution.cost, solution.states[-1]) == (length, solution.start.default_goal())
        print(f"{board}: {length} moves, {solution.stats.seconds:.2f} s")


def count_layers():
    seconds, counts = timed(lambda: [len(layer) for layer in layers("1 2 3 4/5 6 7 8/9 10 11 0")])
    return seconds, counts, peak_memory()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--a-star", type=Path, metavar="FILE", help="15-puzzles for A*")
    parser.add_argument("--peer", metavar="COMMAND", help="an A* that reports `expanded N`")
    parser.add_argument("--layers", action="store_true", help="count the 3x4 board's layers")
    options = parser.parse_args()
    print(f"seed {options.seed}\n")
    if options.a_star:
        report_a_star(list(read_boards(options.a_star)), options.peer)
    if options.layers:
        seconds, counts, peak = in_new_process(count_layers)
        print(f"3x4 layers: {seconds:.1f} s, {peak / 1e6:.0f} MB at peak:", *counts, "\n")
    report_visited_sets()
    report_weighted(options.seed)
    report_warm_eight(options.seed)
    report_hard()


if __name__ == "__main__":
    main()
