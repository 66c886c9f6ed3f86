"""Reads a start and a goal together, since either may give the other its shape."""

import re
from contextlib import suppress
from typing import NamedTuple

from nsearch.errors import unknown_name
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reader import only_problem, read_shape
from nsearch.puzzles.tiles.reading.cells import EQUAL_TILES, REPEATED, ShapeUnknown, shape_name
from nsearch.puzzles.tiles.reading.entries import Field
from nsearch.puzzles.tiles.reading.rows import cells_in, is_nearly_board, plain

_WORD = re.compile(r"[^\W\d]{2}")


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
    """Return both as boards of one shape. The goal may be a name.

    With no goal, it is the one that comes with the start, or else "blank-last".
    """
    if isinstance(start, Pair):
        return _with_own_goal(*start, goal)
    if isinstance(start, str) and _WORD.search(start) and (found := only_problem(start)).goal:
        return _with_own_goal(found.board, found.goal, goal)
    if name := goal_name(goal):
        board = _read(start)
        return board, Board.goal(name, board.shape)
    try:
        board = _read(start)
    except ShapeUnknown:
        target = _read_target(goal)
        return _read(start, target.shape), target
    except ValueError as error:
        if REPEATED in str(error) and EQUAL_TILES not in str(error):  # The goal may repeat it too.
            raise ValueError(f"{error}{EQUAL_TILES}") from None
        raise
    try:
        target = _read_target(goal)
    except ShapeUnknown:
        target = _read_target(goal, board.shape)
    return (board, target) if board.shape == target.shape else _reshaped(start, goal, board, target)


def read_goal(goal: object = None, shape: Shape | None = None) -> Board:
    """Return a goal as a board.

    Args:
        goal: A board in any form, or "blank-last" (the default), "blank-first" or "spiral".
        shape: The rows and columns. Without it, a name gives a 4x4 board.

    >>> read_goal("spiral", (3, 3))
    Board('1 2 3/8 0 4/7 6 5')
    """
    if name := goal_name(goal):
        return Board.goal(name, (4, 4) if shape is None else read_shape(shape))
    return _read_target(goal.rows if isinstance(goal, Board) else goal, shape)


def goal_name(goal: object) -> str | None:
    """Return the name that a goal is given by, or None if it is a board."""
    if goal is None:
        return "blank-last"
    text = goal.value if isinstance(goal, Field) else goal
    if not isinstance(text, str) or any(map(str.isdigit, text)):
        return None
    name = text if text in GOALS else "-".join(plain(text).replace("_", " ").split())
    if name in GOALS:
        return name
    if is_nearly_board(cells_in(plain(text)), 4):  # Its tiles are letters.
        return None
    where = f"line {goal.line}: " if isinstance(goal, Field) else ""
    raise ValueError(f"{where}{unknown_name('goal', text, GOALS)}, or give a board")


def _with_own_goal(start: object, own: object, given: object) -> tuple[Board, Board]:
    board, target = read_pair(start, own)
    if given is not None and read_pair(board, given)[1] != target:
        raise ValueError(f"the start comes with the goal {target!r}, but another goal is given")
    return board, target


def _reshaped(start: object, goal: object, board: Board, target: Board) -> tuple[Board, Board]:
    """Give a flat list, which was read as a square, the shape that the other board states."""
    with suppress(ValueError):
        return Board(start, target.shape), target
    with suppress(ValueError):
        return board, Board(goal, board.shape)
    sizes = shape_name(board.shape), shape_name(target.shape)
    raise ValueError(f"the shapes differ: the start is {sizes[0]} and the goal is {sizes[1]}")


def _read_target(goal: object, shape: Shape | None = None) -> Board:
    try:
        return _read(goal, shape)
    except ValueError as error:
        raise type(error)(f"in the goal: {error}") from None


def _read(value: object, shape: Shape | None = None) -> Board:
    return value if isinstance(value, Board) else Board(value, shape)
