"""Turns rows of cells into checked tiles and a shape. Every form of input ends up here."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import inf, isqrt
from typing import TypeAlias, cast

from nsearch.puzzles.tiles.geometry import BLANK, MAX_SIDE, Shape, Tiles

Reading: TypeAlias = tuple[Tiles, Shape]

MAX_CELLS = MAX_SIDE * MAX_SIDE
TOO_LARGE = f"the board is too large: the limit is {MAX_SIDE}x{MAX_SIDE}"

_BLANK_WORD = re.compile(r"|b|x{1,4}|[_.*·□#-]{1,4}|-1|-1\.0*|blank|empty|none|null|nan")
# Spreadsheets and numpy write whole numbers as 7.0, 7. and 7.000e+00.
_NUMBER = re.compile(r"\d{1,4}(?:\.0*)?|\d(?:\.\d{1,20})?e\+0\d")
_HEXADECIMAL = {letter: int(letter, 16) for letter in "abcdef"}
_ALPHABET = {letter: tile for tile, letter in enumerate("abcdefghijklmnopqrstuvwxyz", start=1)}
REPEATED = "is repeated"
EQUAL_TILES = "; if that is meant, see 'Two blanks or equal tiles' in docs/boards.md"


class ShapeUnknown(ValueError):
    """The tiles come in one flat list, and their number is not a square.

    >>> from nsearch import Board
    >>> try:
    ...     board = Board("412503")
    ... except ShapeUnknown:
    ...     board = Board("412503", (2, 3))
    >>> board
    Board('4 1 2/5 0 3')
    """


class BadRow(ValueError):
    """A fault that lies in one row, so that a reader of text can name the line."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


def read_grid(rows: Sequence[Sequence[object]], shape: Shape | None) -> Reading:
    """Read rows, which give the shape."""
    found = len(rows), len(rows[0])
    if len(set(map(len, rows))) > 1:
        raise _ragged(rows)
    if shape is not None and shape != found:
        raise ValueError(f"the board is {shape_name(found)}, but should be {shape_name(shape)}")
    return _read_cells(list(chain.from_iterable(rows)), found), found


def read_flat(cells: Sequence[object], shape: Shape | None) -> Reading:
    """Read one list of cells, as a square unless a shape is given."""
    count = len(cells)
    if shape is None:
        side = isqrt(count)
        if side * side != count:
            raise _shapeless(count)
        shape = side, side
    elif shape[0] * shape[1] != count:
        needed = shape[0] * shape[1]
        raise ValueError(f"a {shape_name(shape)} board has {needed} cells, but this has {count}")
    return _read_cells(cells, shape), shape


def count_faults(cells: Sequence[object]) -> int:
    """Count the cells that would have to change for these to be a board."""
    return len(_full_set(len(cells)).difference(_tiles(cells)))


def is_cell(word: str) -> bool:
    return len(word) == 1 or _tile(word) is not None


def is_blank(word: str) -> bool:
    return _tile(word) == BLANK


def is_square(count: int) -> bool:
    return isqrt(count) ** 2 == count


def shape_name(shape: Shape) -> str:
    return f"{shape[0]}x{shape[1]}"


def quoted(value: object) -> str:
    """Return a repr short enough for a message."""
    text = repr(value)
    return text if len(text) <= 40 else f"{text[:37]}..."


def _read_cells(cells: Sequence[object], shape: Shape) -> Tiles:
    if max(shape) > MAX_SIDE:
        raise ValueError(f"{TOO_LARGE}, and this is {shape_name(shape)}")
    if len(cells) < 2:
        raise ValueError("a board needs at least one tile and the blank")
    try:
        tiles = _tiles(cells)
    except TypeError:
        raise TypeError("a board is a flat list of tiles or a list of rows of tiles") from None
    if set(tiles) != _full_set(len(tiles)):
        raise _misnumbered(cells, tiles, shape[1])
    return cast(Tiles, tiles)


def _tiles(cells: Sequence[object]) -> tuple[int | None, ...]:
    """Number the cells in the way that they are written. None stands for what is no tile."""
    tiles = tuple(map(_tile, cells))
    if BLANK in tiles and None not in tiles:
        return tiles
    words = [str(cell).strip().lower() for cell in cells]
    if "a" in words and (len(words) > _HEXADECIMAL["a"] or not any(tiles)):
        letters = _HEXADECIMAL if any(tiles) else _ALPHABET
        tiles = tuple(map(letters.get, words, tiles))
    if BLANK in tiles or len(tiles) < 4:
        return tiles
    # With no blank, it is the highest tile, or the one character that stands in that tile's place.
    marks = [len(word) == 1 and not word.isdigit() for word in words]
    return tuple(
        BLANK if tile == len(tiles) or (mark and (tile or inf) > len(tiles)) else tile
        for tile, mark in zip(tiles, marks, strict=True)
    )


@lru_cache(maxsize=64)
def _full_set(count: int) -> frozenset[int]:
    return frozenset(range(count))


@lru_cache(maxsize=4 * MAX_CELLS, typed=True)
def _tile(cell: object) -> int | None:
    """Return the tile that a cell stands for, or None."""
    word = str(cell).strip().lower()
    if _BLANK_WORD.fullmatch(word):
        return BLANK
    if _NUMBER.fullmatch(word) and float(word).is_integer():
        return int(float(word))
    return None


def _misnumbered(cells: Sequence[object], tiles: Sequence[int | None], columns: int) -> BadRow:
    count = len(tiles)
    at = next(at for at, tile in enumerate(tiles) if tile not in range(count) or tile in tiles[:at])
    missing = f"{_tile_name(min(_full_set(count).difference(tiles)))} is missing"
    if (tile := tiles[at]) is None:
        cause = f"{quoted(cells[at])} is not a tile; tiles are numbered from 1, and 0 is the blank"
    elif tile >= count:
        cause = f"tile {tile} is too high for a board of {count} cells, and {missing}"
    else:
        is_one_slip = tile != BLANK and len(set(tiles)) == count - 1
        cause = f"{_tile_name(tile)} {REPEATED}, and {missing}" + EQUAL_TILES * (not is_one_slip)
    return BadRow(cause, at // columns)


def _tile_name(tile: int) -> str:
    return "the blank" if tile == BLANK else f"tile {tile}"


def _ragged(rows: Sequence[Sequence[object]]) -> BadRow:
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    at, row = next((at, row) for at, row in enumerate(rows) if len(row) != usual)
    cause = f"the rows differ in length: row {at + 1} has {len(row)} where another has {usual}"
    has_blank = any(is_blank(str(cell)) for cell in chain.from_iterable(rows))
    return BadRow(cause if has_blank else f"{cause}; write the blank as 0 or _", at)


def _shapeless(count: int) -> ValueError:
    if count > MAX_CELLS:
        return ValueError(TOO_LARGE)
    sides = range(2, MAX_SIDE + 1)
    shapes = [f"{rows}x{count // rows}" for rows in sides if count / rows in sides]
    return ShapeUnknown(
        f"{count} cells make no square, so the shape is unknown. If none is missing or extra, "
        f"put '/' between the rows or give the shape ({' or '.join(shapes) or f'1x{count}'})"
    )
