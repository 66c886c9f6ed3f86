"""Sliding-tile puzzles of any shape."""

from nsearch.puzzles.tiles.files import read_boards
from nsearch.puzzles.tiles.notation import NOTATIONS, WrongMoves
from nsearch.puzzles.tiles.pairing import read_goal
from nsearch.puzzles.tiles.reading.cells import ShapeUnknown
from nsearch.puzzles.tiles.replaying import apply_moves, read_moves, verify, write_moves

__all__ = [
    "NOTATIONS",
    "ShapeUnknown",
    "WrongMoves",
    "apply_moves",
    "read_boards",
    "read_goal",
    "read_moves",
    "verify",
    "write_moves",
]
