"""Finds the boards and the goal that the arguments point to."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from nsearch import Board
from nsearch.cli.prompts import ask_for_goal, ask_for_start
from nsearch.puzzles.tiles import ShapeUnknown, read_boards, read_goal

STANDARD_INPUT = "-"

_EXTENSION = re.compile(r"\w\.[g-z][a-z]{1,3}$|\.(csv|dat)$", re.IGNORECASE)
_PLAIN_PATH = re.compile(r"(?=.*[g-wyz]{2})[\w./\\-]+", re.IGNORECASE)


class Start(NamedTuple):
    """A board, or the error in its place. Text stays unread, since the goal may give its shape."""

    label: str
    board: Board | str | ValueError


def starts_and_goal(options: Namespace) -> tuple[Iterator[Start], Board | str | None]:
    """Return the starts, lazily. A label is empty if its board is the only one."""
    if not options.boards and sys.stdin.isatty():
        start = ask_for_start(options.shape)
        goal = goal_from(options) if options.goal else ask_for_goal(start.shape)
        return iter([Start("", start)]), goal
    goal = goal_from(options)
    sources = options.boards or [STANDARD_INPUT]
    if not all(map(_is_file, sources)):
        if len(sources) > 1 and all(_is_board(source, options.shape) for source in sources):
            raise ValueError("give one board, with its goal after --goal; several go in a file")
        return iter([Start("", one_board(" ".join(sources), options.shape))]), goal
    shape = options.shape or _unusual_shape(goal)
    if len(sources) == 1:
        return _starts_in(sources[0], "", shape), goal
    return chain.from_iterable(_starts_in(name, name, shape) for name in sources), goal


def goal_from(options: Namespace) -> Board | str | None:
    """Return the goal, having checked it now rather than once for each board."""
    goal: Board | str | None = options.goal
    if options.goal and (os.path.exists(options.goal) or _EXTENSION.search(options.goal)):
        goal = one_board(options.goal, options.shape)
    with suppress(ShapeUnknown):
        read_goal(goal, options.shape)
    return goal


def one_board(argument: str, shape: tuple[int, int] | None) -> Board | str:
    if not _is_file(argument):
        return Board(argument, shape) if shape else argument
    board, *others = islice(_boards_in(argument, shape), 2)
    for result in board, *others:
        if isinstance(result, ValueError):
            raise result
    if others:
        raise ValueError(f"{argument} holds more than one board")
    assert isinstance(board, Board)
    return board


def _is_file(argument: str) -> bool:
    """Tell a file from a board, so that a mistyped name is reported as a missing file."""
    if argument == STANDARD_INPUT or os.path.exists(argument):
        return True
    return bool(_EXTENSION.search(argument) or _PLAIN_PATH.fullmatch(argument))


def _is_board(argument: str, shape: tuple[int, int] | None) -> bool:
    """Tell a whole board from a tile or a row of one that was typed without quotes."""
    with suppress(ValueError):
        Board(argument, shape)
        return True
    return False


def _starts_in(source: str, name: str, shape: tuple[int, int] | None) -> Iterator[Start]:
    boards = _boards_in(source, shape)
    first = list(islice(boards, 2))
    if len(first) == 1:
        yield Start(name, first[0])
        return
    for number, board in enumerate(chain(first, boards), start=1):
        yield Start(f"{name} board {number}".lstrip(), board)


def _boards_in(source: str, shape: tuple[int, int] | None) -> Iterator[Board | ValueError]:
    """Put a file that cannot be read in a board's place, to keep the results around it."""
    try:
        yield from read_boards(sys.stdin.buffer if source == STANDARD_INPUT else source, shape)
    except OSError as error:
        yield ValueError(f"cannot read {source}: {error.strerror}")
    except ValueError as error:
        yield error


def _unusual_shape(goal: Board | str | None) -> tuple[int, int] | None:
    """Return the goal's shape if it is no square, since flat boards then need it."""
    with suppress(ShapeUnknown):
        rows, columns = read_goal(goal).shape
        if rows != columns:
            return rows, columns
    return None
