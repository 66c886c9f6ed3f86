"""Reads one board from text, a number, a sequence or an array."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from itertools import islice
from operator import index
from typing import Any

from nsearch.puzzles.tiles.geometry import MAX_SIDE, Shape
from nsearch.puzzles.tiles.reading.cells import (
    MAX_CELLS,
    TOO_LARGE,
    BadRow,
    Reading,
    ShapeUnknown,
    count_faults,
    is_square,
    quoted,
    read_flat,
    read_grid,
    shape_name,
)
from nsearch.puzzles.tiles.reading.entries import Entry, Fault, Field, Grid
from nsearch.puzzles.tiles.reading.problems import find_problems
from nsearch.puzzles.tiles.reading.rows import WHOLE_BOARD, WORD, split_rows

MAX_TEXT = 100_000

# Such text has nothing for the later stages to remove.
_BARE = re.compile(r"[0-9][0-9 /]{3,}")
_LARGEST_DECIMAL = 9_876_543_210
_LARGEST_HEXADECIMAL = 0xFEDC_BA98_7654_3210


def read_tiles(value: Any, shape: Shape | None = None) -> Reading:
    """Return the tiles and the shape, or raise a `ValueError` or `TypeError` that says why not."""
    if shape is not None:
        shape = read_shape(shape)
    try:
        if isinstance(value, str):
            return _read_text(value, shape)
        if isinstance(value, Grid | Field | Fault):
            return _read_found(value, shape)
        return _read_object(value, shape)
    except BadRow as error:
        raise ValueError(*error.args) from None


def read_shape(shape: Any) -> Shape:
    try:
        rows, columns = map(index, shape)
    except (TypeError, ValueError):
        raise TypeError(f"a shape is (rows, columns), not {quoted(shape)}") from None
    if not (0 < rows <= MAX_SIDE and 0 < columns <= MAX_SIDE):
        raise ValueError(f"a board has 1 to {MAX_SIDE} rows and columns, not {rows}x{columns}")
    return rows, columns


def only_problem(text: str) -> Entry:
    """Return the one start in some text, unread, with its goal if the text has one."""
    if len(text) > MAX_TEXT:
        raise ValueError(f"the text of one board is limited to {MAX_TEXT:,} characters")
    first, *others = islice(find_problems(re.split(r"\r\n?|\n", text)), 2)
    if not others:
        return first
    for entry in first, *others:
        read_tiles(entry.board)  # A broken board is the likelier cause.
    raise ValueError("this is more than one board, and only one is wanted here")


def _read_text(text: str, shape: Shape | None) -> Reading:
    if len(text) <= MAX_TEXT and _BARE.fullmatch(text):
        return _read_rows(split_rows(text), shape)
    start, _, goal = only_problem(text)
    if goal:
        raise ValueError("this is a start and a goal; pass it to `solve`, or to `read_boards`")
    return _read_found(start, shape)


def _read_found(found: Grid | Field | Fault, shape: Shape | None) -> Reading:
    """Read a board that was found in text. An error names its line."""
    try:
        if isinstance(found, Fault):
            raise ValueError(found.cause)
        if isinstance(found, Field):
            with suppress(ValueError):
                return read_tiles(found.value, shape or found.size)
            return read_tiles(found.value, shape)
        if found.size and shape and found.size != shape:
            sizes = shape_name(found.size), shape_name(shape)
            raise ValueError(f"the board is {sizes[0]}, but should be {sizes[1]}")
        return _read_rows(found.rows, found.size or shape, found.numbered)
    except (ValueError, TypeError) as error:
        line = found.line
        if isinstance(error, BadRow) and isinstance(found, Grid) and len(found.rows) > 1:
            line = found.lines[error.row]
        kind = ShapeUnknown if isinstance(error, ShapeUnknown) else ValueError
        raise kind(f"line {line}: {str(error).removeprefix('line 1: ')}") from None


def _read_rows(rows: list[list[str]], shape: Shape | None, numbered: bool = False) -> Reading:
    """Read one board. A single row is a flat list, perhaps after an instance number."""
    if len(rows) > 1:
        return read_grid(rows, shape)
    cells, rest = rows[0], len(rows[0]) - 1
    if not (rest == shape[0] * shape[1] if shape else rest >= WHOLE_BOARD and is_square(rest)):
        return read_flat(cells, shape)
    advice = f"if {cells[0]} is an instance number, put a colon after it"
    if not numbered and cells[0] == cells[-1]:
        raise ValueError(f"one cell too many, either the first or the last; {advice}")
    is_board = not (numbered or shape or count_faults(cells)) and not _is_prime(len(cells))
    try:
        return read_flat(cells if is_board else cells[1:], shape)
    except ValueError as error:
        cause = f"{error}; {advice}" if is_board else f"after an instance number, {error}"
        raise (ValueError if shape else ShapeUnknown)(cause) from None


def _is_prime(count: int) -> bool:
    return all(count % side for side in range(2, count))


def _read_object(value: Any, shape: Shape | None) -> Reading:
    if type(value) not in (list, tuple):
        # Iterating over a data frame would give its column labels.
        value = _from_array(value) if hasattr(value, "__array__") else value
        if isinstance(value, int) and not isinstance(value, bool):
            return _read_text(_digits(value, shape), shape)
        value = _listed(value)
    if len(value) > MAX_CELLS:
        raise ValueError(TOO_LARGE)
    if not value or type(value[0]) is int:
        return read_flat(value, shape)
    if all(isinstance(item, str) for item in value):
        return _read_strings(value, shape)
    if isinstance(value[0], Iterable) and not isinstance(value[0], str):
        return read_grid([row if type(row) is list else _listed(row) for row in value], shape)
    return read_flat(value, shape)


def _read_strings(items: Sequence[str], shape: Shape | None) -> Reading:
    """Read strings that are each one cell, or each one row."""
    several_words = any(len(WORD.findall(item)) > 1 for item in items)
    if several_words or min(map(len, items)) > 2:
        return _read_text("\n".join(items), shape)
    return read_flat(items, shape)


def _from_array(value: Any) -> Any:
    array = value.__array__()
    if array.size > MAX_CELLS:
        raise ValueError(TOO_LARGE)
    return array.tolist()


def _listed(value: Any) -> Sequence[Any]:
    if type(value) is tuple:
        return value
    if not isinstance(value, Iterable) or isinstance(value, Set | Mapping):
        kinds = "text, a list of tiles, a list of rows or an array"
        raise TypeError(f"a board is {kinds}; {quoted(value)} is none of these and no row of one")
    return list(islice(value, MAX_CELLS + 1))


def _digits(number: int, shape: Shape | None) -> str:
    """Write a number as a compact board, with the leading 0 that a number cannot keep."""
    if not 0 < number <= _LARGEST_HEXADECIMAL:
        raise ValueError("a board given as a number has one decimal or hexadecimal digit a tile")
    if number > _LARGEST_DECIMAL:
        return f"{number:#018x}"
    padded = f"0{number}"
    fits = len(padded) == shape[0] * shape[1] if shape else is_square(len(padded))
    return padded if fits and "0" not in str(number) else str(number)
