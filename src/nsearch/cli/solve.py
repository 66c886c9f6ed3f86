"""`nsearch solve`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import tee
from typing import Any

from nsearch import Solution, Step, Trace, solve_many
from nsearch.algorithms import Algorithm, Reduction
from nsearch.cli.exits import Exit, exit_for, graver
from nsearch.cli.forecast import first_forecast_shown
from nsearch.cli.inputs import Start, starts_and_goal
from nsearch.cli.reports import print_json, print_text
from nsearch.drawing import SearchTree

LIMITS = ("max_nodes", "timeout", "max_memory")
_PARTS = ("heuristic", "frontier", "visited", "weight", "beam_width", "threads")


def solve(options: Namespace) -> Exit:
    starts, goal = starts_and_goal(options)
    if options.svg or options.tree:
        starts = _only_one(starts)
    tree = SearchTree()
    starts, ahead = tee(starts)
    boards = (start.board for start in ahead)
    results = solve_many(boards, goal, _algorithm(options), **_search_options(options, tree))
    code = Exit.SOLVED
    with first_forecast_shown():
        for start, result in zip(starts, results, strict=True):
            if options.json:
                print_json(start, goal, result, options)
            else:
                print_text(start.label, result, options)
            code = graver(code, exit_for(result))
            if options.svg and isinstance(result, Solution):
                result.save_svg(options.svg)
    if options.tree and code in (Exit.SOLVED, Exit.LIMIT_REACHED):
        tree.save(options.tree)
    return code


def _algorithm(options: Namespace) -> str | Algorithm:
    name: str = options.algorithm
    if options.effort is None:
        return name
    if name.lower() not in ("auto", "reduction"):
        raise ValueError(f"--effort is an option of 'reduction', not of {name!r}")
    return Reduction(options.effort)


def _search_options(options: Namespace, tree: SearchTree) -> dict[str, Any]:
    chosen = {name: getattr(options, name) for name in (*_PARTS, *LIMITS)}
    if options.no_progress:
        chosen["progress"] = False
    observers: list[Callable[[Step], object]] = [tree] if options.tree else []
    if options.trace:
        observers.append(Trace(sys.stderr if options.json else sys.stdout))
    if observers:
        chosen |= {"threads": 1, "observer": lambda step: [tell(step) for tell in observers]}
    return chosen


def _only_one(starts: Iterator[Start]) -> Iterator[Start]:
    start = next(starts)
    if start.label:
        raise ValueError("--svg and --tree draw one board, and there are several")
    return iter([start])
