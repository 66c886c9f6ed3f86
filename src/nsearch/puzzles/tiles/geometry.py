"""The grid of a sliding-tile board. Cells are numbered row by row, from 0."""

from functools import cache
from typing import TypeAlias

Shape: TypeAlias = tuple[int, int]
Tiles: TypeAlias = tuple[int, ...]

MAX_SIDE = 32
BLANK = 0

# The way the blank goes. Of equally short solutions, IDA* returns the first in this order.
STEPS = {"U": (-1, 0), "L": (0, -1), "R": (0, 1), "D": (1, 0)}
MOVES = tuple(STEPS)
OPPOSITE = dict(zip(MOVES, reversed(MOVES), strict=True))


@cache
def neighbours(shape: Shape) -> tuple[dict[str, int], ...]:
    """For each cell, the cell that each legal move takes the blank to."""
    rows, columns = shape
    return tuple(
        {
            move: (row + down) * columns + column + right
            for move, (down, right) in STEPS.items()
            if 0 <= row + down < rows and 0 <= column + right < columns
        }
        for row in range(rows)
        for column in range(columns)
    )


def steps_between(cell: int, other: int, columns: int) -> int:
    return abs(cell // columns - other // columns) + abs(cell % columns - other % columns)
