"""`nsearch scramble`, `verify`, `compare` and `tables`."""

from argparse import Namespace
from itertools import islice, product
from typing import Any

import nsearch
from nsearch import tables as store
from nsearch.cli.exits import Exit
from nsearch.cli.inputs import goal_from, moves_from, one_board, starts_and_goal
from nsearch.cli.reports import count_of_moves, one_line
from nsearch.cli.solve import LIMITS
from nsearch.puzzles import tiles


def scramble(options: Namespace) -> Exit:
    boards = nsearch.scrambles(
        options.shape,
        goal_from(options),
        distance=options.distance,
        seed=options.seed,
        timeout=options.timeout,
    )
    for board in islice(boards, options.count):
        print(one_line(board), flush=True)
    return Exit.SOLVED


def verify(options: Namespace) -> Exit:
    start = one_board(options.board, options.shape)
    count = tiles.verify(start, moves_from(options), goal_from(options), options.notation)
    print(f"solved in {count_of_moves(count)}")
    return Exit.SOLVED


def compare(options: Namespace) -> Exit:
    starts, goal = starts_and_goal(options)
    limits = {name: getattr(options, name) for name in LIMITS}
    boards = [start.board for start in starts]
    print(nsearch.compare(boards, goal, _configurations(options), **limits))
    return Exit.SOLVED


def tables(options: Namespace) -> Exit:
    if options.action == "build":
        nsearch.prepare(tiles.read_goal(goal_from(options), options.shape))
    elif options.action == "clear":
        store.clear()
    sizes = {path.name: path.stat().st_size for path in store.stored()}
    for name, size in sizes.items():
        print(f"{size / 10**6:9.2f} MB  {name}")
    print(f"{len(sizes) or 'no'} {'table' if len(sizes) == 1 else 'tables'} in {store.folder()}")
    return Exit.SOLVED


def _configurations(options: Namespace) -> list[str] | dict[str, dict[str, Any]] | None:
    """Pair each algorithm with each heuristic."""
    algorithms: list[str] | None = options.algorithm
    if not options.heuristic:
        return algorithms
    return {
        f"{algorithm} {heuristic}": {"algorithm": algorithm, "heuristic": heuristic}
        for algorithm, heuristic in product(algorithms or ["a*"], options.heuristic)
    }
