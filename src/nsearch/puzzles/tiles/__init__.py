"""Sliding-tile puzzles of any shape."""

from nsearch.puzzles.tiles.files import read_boards
from nsearch.puzzles.tiles.moves import apply_moves, read_moves, verify, write_moves
from nsearch.puzzles.tiles.notation import NOTATIONS, WrongMoves
from nsearch.puzzles.tiles.reading.cells import ShapeUnknown
from nsearch.puzzles.tiles.start_and_goal import Pair, read_goal

__all__ = [
    "NOTATIONS",
    "Pair",
    "ShapeUnknown",
    "WrongMoves",
    "apply_moves",
    "read_boards",
    "read_goal",
    "read_moves",
    "verify",
    "write_moves",
]
