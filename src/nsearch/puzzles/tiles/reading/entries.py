"""What the stages of the reader hand to each other."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from nsearch.puzzles.tiles.geometry import Shape


class Entry(NamedTuple):
    """A board in a text, with the line of each row. It is unread, as its goal may give a shape."""

    lines: Sequence[int]
    rows: Sequence[list[str]] = ()
    size: Shape | None = None
    roles: tuple[str, ...] = ()  # Two are taken in turn, by this board and those after it.
    goal: "Entry | None" = None
    name: str = ""  # Such as "spiral", which a goal may have in the place of rows.
    fault: str = ""  # Why there is no board here.


class Otherwise(Enum):
    """What a line is if it proves to be no part of a board."""

    FAULT = auto()
    HEADING = auto()  # A label, a size, a count or a header.
    TITLE = auto()  # Other words. Where they could be a further row or list of tiles, a fault.
    COMMENT = auto()  # Or an empty line. It may stand between the rows of a board.


class Split(NamedTuple):
    rows: list[list[str]]
    is_spelled: bool = False  # Each character is a cell.


class Line(NamedTuple):
    number: int
    otherwise: Otherwise
    splits: Sequence[Split] = ()  # The ways in which it may hold tiles.
    roles: tuple[str, ...] = ()
    size: Shape | None = None
    numbers: tuple[int, ...] = ()  # What it says if it is a count or a size.
    name: str = ""  # The goal that it may name.
    is_header: bool = False  # It counts up, as the header 0,1,2 does.
    entry: Entry | None = None  # What needs no other line, such as a record.


def line_of(entry: Entry) -> Line:
    return Line(entry.lines[0], Otherwise.FAULT, roles=entry.roles, entry=entry)


def bad_line(number: int, cause: str) -> Line:
    return line_of(Entry([number], fault=cause))
