"""Reads one board from text, a number, a sequence or an array."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from operator import index
from typing import Any

from nsearch.puzzles.tiles.geometry import MAX_SIDE, Shape
from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reading.cells import (
    MAX_CELLS,
    Reading,
    ShapeUnknown,
    agreed_shape,
    count_faults,
    has_room_for_number,
    is_square,
    read_rows,
    refusal,
)
from nsearch.puzzles.tiles.reading.entries import Entry
from nsearch.puzzles.tiles.reading.layout import gather_boards
from nsearch.puzzles.tiles.reading.lines import read_lines
from nsearch.puzzles.tiles.reading.roles import with_goals
from nsearch.puzzles.tiles.reading.rows import WORD, best_rows

MAX_TEXT = 100_000

_BARE = re.compile(r"[0-9x]{6,25}|[0-9x]\d*+(?:[ /][0-9x]\d*+){3,1023}")  # Nothing but tiles.


def read_tiles(value: Any, shape: Shape | None = None) -> Reading:
    """Return the tiles and the shape, or raise a `ValueError` or `TypeError` that says why not."""
    shape = None if shape is None else read_shape(shape)
    if isinstance(value, str):
        return _read_text(value, shape)
    return _read_entry(value, shape) if isinstance(value, Entry) else _read_object(value, shape)


def read_shape(shape: Any) -> Shape:
    try:
        rows, columns = map(index, shape)
    except (TypeError, ValueError):
        raise TypeError(f"a shape is (rows, columns), not {reprlib.repr(shape)}") from None
    if not (0 < rows <= MAX_SIDE and 0 < columns <= MAX_SIDE):
        raise ValueError(f"a board has 1 to {MAX_SIDE} rows and columns, not {rows}x{columns}")
    return rows, columns


def find_starts(lines: Iterable[str], pairs: bool = False) -> Iterator[Entry]:
    """Yield each start in lines of text, unread, with its goal if the text gives one."""
    return with_goals(gather_boards(read_lines(lines, pairs)), pairs)


def only_start(text: str) -> Entry:
    if len(text) > MAX_TEXT:
        raise ValueError(f"the text of one board is limited to {MAX_TEXT:,} characters")
    first, *others = islice(find_starts(re.split(r"\r\n?|\n", text)), 2)
    if others:
        for entry in first, *others:
            _read_entry(entry, None)  # A broken board is the likelier cause.
        raise ValueError("this is more than one board, and only one is wanted here")
    return first


def _read_text(text: str, shape: Shape | None) -> Reading:
    if _BARE.fullmatch(text):
        return _read_numbered(best_rows(text), shape, ())
    start = only_start(text)
    tiles, shape = _read_entry(start, shape)
    goal = start.goal and (start.goal.name or _read_entry(start.goal, shape)[0])
    if goal and goal not in ("blank-last", GOALS["blank-last"](shape)):  # It would be lost.
        raise ValueError("this is a start and a goal; pass it to `solve`, or to `read_boards`")
    return tiles, shape


def _read_entry(entry: Entry, shape: Shape | None) -> Reading:
    if entry.fault or not entry.rows:
        raise refusal(entry.fault or "it is empty; write blank-last for the usual one", entry.lines)
    shape = agreed_shape(entry.size, shape, entry.lines) if entry.size else shape
    return _read_numbered(entry.rows, shape, entry.lines)


def _read_numbered(rows: Sequence[list[str]], shape: Shape | None, lines: Sequence[int]) -> Reading:
    """Read rows of text, where a flat list may start with an instance number."""
    row, rest = rows[0], len(rows[0]) - 1
    if len(rows) == 1 and (rest == shape[0] * shape[1] if shape else has_room_for_number(row)):
        last_is_extra = row[0] == row[-1] or count_faults(row[:-1]) < count_faults(row[1:])
        if last_is_extra or not (shape or rest == 16 or count_faults(row)):
            cause = "one cell too many, or an unknown shape; put a colon after an instance number"
            raise refusal(cause, lines, ValueError if shape else ShapeUnknown)
        rows = [row[1:]]
    return read_rows(rows, shape, lines)


def _read_object(value: Any, shape: Shape | None) -> Reading:
    if type(value) is not list and hasattr(value, "__array__"):
        array = value.__array__()  # Iterating over a data frame would give its column labels.
        value = array.tolist() if array.size <= MAX_CELLS else array.flat
    if type(value) is int:
        return _read_text(_digits(value, shape), shape)
    items = _listed(value)
    if items and type(items[0]) is not int and isinstance(items[0], Iterable):
        if not isinstance(items[0], str):
            rows = [[*map(str, _listed(row))] for row in items]
            shape = shape if rows[1:] else agreed_shape((1, len(rows[0])), shape)
            return read_rows(rows, shape)
        words = [*map(str, items)]  # Each is one cell, or each is one row.
        if min(map(len, words)) > 2 or any(WORD.findall(word)[1:] for word in words):
            return _read_text("\n".join(words), shape)
    return read_rows([[*map(str, items)]], shape)


def _listed(value: Any) -> Sequence[Any]:
    if type(value) is list or type(value) is tuple:
        return value[: MAX_CELLS + 1]
    if not isinstance(value, Iterable) or isinstance(value, Set | Mapping):
        kinds = "text, a list of tiles, a list of rows or an array"
        raise TypeError(f"a board is {kinds}; {reprlib.repr(value)} is none of these, and no row")
    return list(islice(value, MAX_CELLS + 1))


def _digits(number: int, shape: Shape | None) -> str:
    """Write a number as a compact board, with the leading 0 that a number cannot keep."""
    if not 0 < number < 16**16:
        raise ValueError("a board given as a number has one decimal or hexadecimal digit a tile")
    text = str(number) if number < 10**10 else f"{number:#018x}"
    has_room = len(text) + 1 == shape[0] * shape[1] if shape else is_square(len(text) + 1)
    return f"0{text}" if has_room and "0" not in text else text
