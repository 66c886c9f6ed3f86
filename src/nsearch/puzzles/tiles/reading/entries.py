"""What text is found to hold. A board stays unread until the other of its pair may give a shape."""

from typing import NamedTuple

from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.reading.roles import Role


class Row(NamedTuple):
    """Cells on one line, with what the text above or beside them says of their board."""

    line: int
    cells: list[str]
    numbers: tuple[int, ...] = ()  # What the line says if it is really a count or a size.
    after_gap: bool = False
    role: Role = None
    size: Shape | None = None


class Grid(NamedTuple):
    """The rows of one board. If it is `numbered`, a cell too many is an instance number."""

    line: int
    lines: list[int]
    rows: list[list[str]]
    size: Shape | None = None
    numbered: bool = False


class Field(NamedTuple):
    """A value from a record, with the size that the record's other fields suggest."""

    line: int
    value: object
    size: Shape | None = None


class Fault(NamedTuple):
    line: int
    cause: str


class Entry(NamedTuple):
    """A board, or the fault in its place."""

    board: Grid | Field | Fault
    role: Role = None
    goal: Grid | Field | Fault | None = None
