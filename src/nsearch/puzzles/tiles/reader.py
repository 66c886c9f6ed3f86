"""Reads one board from text, a number, a sequence or an array."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from operator import index
from typing import Any

from nsearch.puzzles.tiles.geometry import MAX_SIDE, Shape
from nsearch.puzzles.tiles.text.cells import (
    MAX_CELLS,
    TOO_LARGE,
    BadRow,
    ShapeUnknown,
    is_square,
    quoted,
    read_flat,
    read_grid,
)
from nsearch.puzzles.tiles.text.rows import WORD, split_rows
from nsearch.puzzles.tiles.text.text import Reading, read_lines, read_rows

__all__ = ["ShapeUnknown", "read_shape", "read_tiles"]

MAX_TEXT = 100_000

# Such text has nothing for the tokenizer to remove.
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


def _read_text(text: str, shape: Shape | None) -> Reading:
    if len(text) > MAX_TEXT:
        raise ValueError(f"the text of one board is limited to {MAX_TEXT:,} characters")
    if _BARE.fullmatch(text):
        return read_rows(split_rows(text), shape)
    first, *others = islice(read_lines(text.splitlines(), shape), 2)
    if isinstance(first, ValueError):
        raise first
    for other in others:
        if isinstance(other, ValueError):
            raise other
        raise ValueError("this is more than one board, and only one is wanted here")
    return first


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
