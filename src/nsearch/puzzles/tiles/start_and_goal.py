"""Reads a start and a goal together, since either may give the other its shape."""

import re
from contextlib import suppress
from typing import NamedTuple

from nsearch.errors import unknown_name
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reader import only_start, read_shape
from nsearch.puzzles.tiles.reading.cells import EQUAL_TILES, ShapeUnknown, is_nearly_board, refusal
from nsearch.puzzles.tiles.reading.entries import Entry
from nsearch.puzzles.tiles.reading.rows import cells_in, plain

_MAY_GIVE_GOAL = re.compile(r"[^\W\d]{2}|[>→]")


class Pair(NamedTuple):
    """A start that comes with its goal. `solve`, `solve_many` and `verify` take it as a start.

    Args:
        start: The board to be solved.
        goal: The board to be reached.

    >>> from nsearch import solve
    >>> solve(Pair(Board("283104765"), Board("123804765"))).cost
    4
    """

    start: Board
    goal: Board


def read_pair(start: object, goal: object = None) -> tuple[Board, Board]:
    """Return both as boards of one shape. The goal may be a name, or may come with the start."""
    if isinstance(start, str) and _MAY_GIVE_GOAL.search(start):
        start = only_start(start)
    if not isinstance(start, (Pair, Entry)) or start.goal is None:
        return _in_one_shape(start, goal)
    board, own = _in_one_shape(start.start if isinstance(start, Pair) else start, start.goal)
    if goal is not None and _in_one_shape(board, goal)[1] != own:
        raise ValueError(f"the start comes with the goal {own!r}, but another goal is given")
    return board, own


def read_goal(goal: object = None, shape: Shape | None = None) -> Board:
    """Return a goal as a board.

    Args:
        goal: A board in any form, or "blank-last" (the default), "blank-first" or "spiral".
        shape: The rows and columns. Without it, a name gives a 4x4 board.

    >>> read_goal("spiral", (3, 3))
    Board('1 2 3/8 0 4/7 6 5')
    """
    if name := _goal_name(goal):
        return Board.goal(name, (4, 4) if shape is None else read_shape(shape))
    try:
        return Board(goal, shape)
    except ValueError as error:
        hint = EQUAL_TILES if re.search("repeated[^;]*$", str(error)) else ""  # It may be meant.
        raise type(error)(f"in the goal: {error}{hint}") from None


def _in_one_shape(start: object, goal: object) -> tuple[Board, Board]:
    """Give a flat list the shape of the other board."""
    if name := _goal_name(goal):
        return (board := _read(start)), Board.goal(name, board.shape)
    try:
        target = goal if isinstance(goal, Board) else read_goal(goal)
    except ShapeUnknown:
        return (board := _read(start)), read_goal(goal, board.shape)
    with suppress(ValueError):
        return _read(start, target.shape), target
    board = _read(start)
    with suppress(ValueError):
        return board, _read(goal, board.shape)
    sizes = (*board.shape, *target.shape)
    raise ValueError("the shapes differ: the start is {}x{} and the goal is {}x{}".format(*sizes))


def _read(item: object, shape: Shape | None = None) -> Board:
    return item if isinstance(item, Board) and shape in (None, item.shape) else Board(item, shape)


def _goal_name(goal: object) -> str | None:
    """Return the name that a goal is given by, or None if it is a board."""
    if goal is None:
        return "blank-last"
    text, lines = (goal.name or None, goal.lines) if isinstance(goal, Entry) else (goal, ())
    if not isinstance(text, str) or any(map(str.isdigit, text)):
        return None
    name = text if text in GOALS else "-".join(plain(text).replace("_", " ").split())
    if name not in GOALS and not is_nearly_board(cells_in(plain(text)), 4):  # Tiles may be letters.
        raise refusal(f"{unknown_name('goal', text, GOALS)}, or give a board", lines)
    return name if name in GOALS else None
