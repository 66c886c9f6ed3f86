"""Finds the boards and the goal that the arguments point to."""

import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from nsearch import Board
from nsearch.cli.prompts import ask_for_goal, ask_for_start
from nsearch.puzzles.tiles import Pair, ShapeUnknown, read_boards, read_goal
from nsearch.puzzles.tiles.reading.cells import is_nearly_board
from nsearch.puzzles.tiles.reading.rows import cells_in

STANDARD_INPUT = "-"

_EXTENSION = re.compile(r"\w\.[g-z][a-z]{1,3}$|\.(csv|dat)$", re.IGNORECASE)
_PLAIN_PATH = re.compile(r"(?=.*[g-wyz]{2})[\w./\\-]+", re.IGNORECASE)


class Start(NamedTuple):
    """A board, or the error in its place. Text stays unread, since the goal may give its shape."""

    label: str
    board: Board | Pair | str | ValueError


def starts_and_goal(options: Namespace) -> tuple[Iterator[Start], Board | str | None]:
    """Return the starts, lazily. A label is empty if its board is the only one."""
    if not (options.boards or options.pairs) and sys.stdin and sys.stdin.isatty():
        start = ask_for_start(options.shape)
        goal = goal_from(options) if options.goal else ask_for_goal(start.shape)
        return iter([Start("", start)]), goal
    goal = goal_from(options)
    sources = options.boards or [STANDARD_INPUT]
    shape = options.shape or _unusual_shape(goal)
    if all(map(_is_file, sources)):
        names = sources if len(sources) > 1 else [""]
        files = (_boards_in(source, shape, options.pairs) for source in sources)
        return chain.from_iterable(map(_labelled, names, files)), goal
    if options.pairs:
        return _labelled("", read_boards(sources, shape, pairs=True)), goal
    if len(sources) > 1 and all(_is_board(source, options.shape) for source in sources):
        raise ValueError("give one board, with its goal after --goal; several go in a file")
    return iter([Start("", one_board(" ".join(sources), options.shape))]), goal


def goal_from(options: Namespace) -> Board | str | None:
    """Return the goal, having checked it now rather than once for each board."""
    goal: Board | str | None = options.goal
    if options.goal and _names_a_file(options.goal):
        found = one_board(options.goal, options.shape)
        goal = found.goal if isinstance(found, Pair) else found
    with suppress(ShapeUnknown):
        read_goal(goal, options.shape)
    return goal


def moves_from(options: Namespace) -> list[str] | str:
    moves: list[str] = options.moves
    if moves != [STANDARD_INPUT]:
        return moves
    if STANDARD_INPUT in (options.board, options.goal):
        raise ValueError("standard input can hold the moves or a board, but not both")
    data = _standard_input().read()
    return data.decode(json.detect_encoding(data), errors="replace")


def one_board(argument: str, shape: tuple[int, int] | None) -> Board | Pair | str:
    if not _is_file(argument):
        return Board(argument, shape) if shape else argument
    board, *others = islice(_boards_in(argument, shape), 2)
    for result in board, *others:
        if isinstance(result, ValueError):
            raise result
    if others:
        raise ValueError(f"{argument} holds more than one board")
    assert not isinstance(board, ValueError)
    return board


def _is_file(argument: str) -> bool:
    """Tell a file from a board, so that a slip in either is reported as what it is."""
    is_path = _PLAIN_PATH.fullmatch(argument) and not is_nearly_board(cells_in(argument.lower()), 8)
    return _names_a_file(argument) or bool(is_path)


def _names_a_file(argument: str) -> bool:
    is_there = argument == STANDARD_INPUT or os.path.exists(argument)
    return is_there or bool(_EXTENSION.search(argument))


def _is_board(argument: str, shape: tuple[int, int] | None) -> bool:
    """Tell a whole board from a tile or a row of one that was typed without quotes."""
    with suppress(ValueError):
        Board(argument, shape)
        return True
    return False


def _labelled(name: str, boards: Iterator[Board | Pair | ValueError]) -> Iterator[Start]:
    first = list(islice(boards, 2))
    if len(first) == 1:
        yield Start(name, first[0])
        return
    for number, board in enumerate(chain(first, boards), start=1):
        yield Start(f"{name} board {number}".lstrip(), board)


def _boards_in(
    source: str, shape: tuple[int, int] | None, pairs: bool = False
) -> Iterator[Board | Pair | ValueError]:
    """Put a file that cannot be read in a board's place, to keep the results around it."""
    try:
        file = _standard_input() if source == STANDARD_INPUT else source
        yield from read_boards(file, shape, pairs=pairs)
    except OSError as error:
        yield ValueError(f"cannot read {source}: {error.strerror}")
    except ValueError as error:
        yield error


def _standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise ValueError("standard input is closed")
    return sys.stdin.buffer


def _unusual_shape(goal: Board | str | None) -> tuple[int, int] | None:
    """Return the goal's shape if it is no square, since flat boards then need it."""
    with suppress(ShapeUnknown):
        rows, columns = read_goal(goal).shape
        if rows != columns:
            return rows, columns
    return None
