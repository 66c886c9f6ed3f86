"""Prints one board's result, for people or for programs."""

import json
import sys
from argparse import Namespace
from functools import cache
from typing import Any, TypeAlias

from attrs import asdict

from nsearch import Board, LimitReached, Solution
from nsearch.cli.exits import complain, describe, exit_for
from nsearch.cli.inputs import Start
from nsearch.puzzles.tiles.start_and_goal import read_pair

Result: TypeAlias = Solution[Board, str] | Exception


def print_text(label: str, result: Result, options: Namespace) -> None:
    if isinstance(result, Exception) and not label:
        complain(result)
        return
    line = describe(result) if isinstance(result, Exception) else _summary(result, options)
    line = f"{label}: {line}" if label else line
    if options.steps:
        # All but the boards is comment, so the output can be read back as a file of boards.
        line = "\n\n".join([f"# {line}", *_steps(result, options)])
    _emit(line)


def print_json(start: Start, goal: object, result: Result, options: Namespace) -> None:
    record: dict[str, Any] = {"status": exit_for(result).status}
    if start.label:
        record["label"] = start.label
    if isinstance(result, Solution):
        record |= _solution_record(result, read_pair(start.board, goal)[1], options)
    else:
        record |= {"error": str(result), "cost": None, "moves": None, "guarantee": None}
    if isinstance(result, LimitReached):
        record["lower_bound"] = result.lower_bound
    stats = getattr(result, "stats", None)
    record["stats"] = stats and asdict(stats, recurse=False)
    _emit(json.dumps(record))


def one_line(board: Board) -> str:
    """Write a board so that it reads back with its shape."""
    return json.dumps(board.rows) if board.shape[0] == 1 else _template(*board.shape) % board.tiles


def count_of_moves(count: int) -> str:
    return "1 move" if count == 1 else f"{count} moves"


def _emit(line: str) -> None:
    """Write at once, since the next result may be long in coming, and in one system call."""
    sys.stdout.write(f"{line}\n")
    sys.stdout.flush()


@cache
def _template(rows: int, columns: int) -> str:
    return "/".join([" ".join(["%d"] * columns)] * rows)


def _summary(solution: Solution[Board, str], options: Namespace) -> str:
    claims = {
        "bounded": f"at most {_rounded_up(solution.ratio or 1)} x optimal",
        "none": "may not be optimal",
    }
    claim = claims.get(solution.guarantee, solution.guarantee)
    head = f"{count_of_moves(len(solution.moves))} ({claim})"
    return f"{head}: {solution.notation(options.notation)}" if solution.moves else head


def _rounded_up(ratio: float) -> float:
    rounded = round(ratio, 2)
    return rounded if rounded >= ratio else round(rounded + 0.01, 2)


def _steps(result: Result, options: Namespace) -> list[str]:
    if isinstance(result, Exception):
        return []
    moves = (f"{step}: {move}" for step, move in enumerate(_moves(result, options), start=1))
    captions = ["start", *moves]
    return [f"# {caption}\n{board}" for caption, board in zip(captions, result.states, strict=True)]


def _solution_record(
    solution: Solution[Board, str], goal: Board, options: Namespace
) -> dict[str, Any]:
    compact = options.notation == "compact"
    record = {
        "start": one_line(solution.start),
        "goal": one_line(goal),
        "cost": solution.cost,
        "moves": solution.notation("compact") if compact else _moves(solution, options),
        "guarantee": solution.guarantee,
        "ratio": solution.ratio,
    }
    return record | ({"states": list(map(one_line, solution.states))} if options.steps else {})


def _moves(solution: Solution[Board, str], options: Namespace) -> list[str] | list[int]:
    """List the moves one by one, in the chosen notation."""
    if options.notation in ("blank", "compact"):
        return list(solution.moves)
    words = solution.notation(options.notation).split()
    return list(map(int, words)) if options.notation == "number" else words
