"""Reads a start and a goal together, since either may give the other its shape."""

from nsearch.errors import unknown_name
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reader import ShapeUnknown


def read_pair(start: object, goal: object = None) -> tuple[Board, Board]:
    """Return both as boards of one shape. The goal may be a name; None is "blank-last"."""
    if goal is None or (isinstance(goal, str) and not any(map(str.isdigit, goal))):
        board = _read(start)
        return board, Board.goal(_goal_name(goal), board.shape)
    try:
        board = _read(start)
    except ShapeUnknown:
        target = _read(goal)
        board = _read(start, target.shape)
    else:
        try:
            target = _read(goal)
        except ShapeUnknown:
            target = _read(goal, board.shape)
    if board.shape != target.shape:
        sizes = ["x".join(map(str, each.shape)) for each in (board, target)]
        raise ValueError(f"the shapes differ: the start is {sizes[0]} and the goal is {sizes[1]}")
    return board, target


def _read(value: object, shape: Shape | None = None) -> Board:
    return value if isinstance(value, Board) else Board(value, shape)


def _goal_name(goal: str | None) -> str:
    if goal is None:
        return "blank-last"
    name = "-".join(goal.lower().replace("_", " ").split())
    if name not in GOALS:
        raise ValueError(unknown_name("goal", goal, GOALS) + ", or give a board")
    return name
