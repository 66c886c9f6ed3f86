"""Turns rows of cells into checked tiles and a shape. Every form of input ends up here."""

import re
import reprlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import inf, isqrt
from typing import TypeAlias, cast

from nsearch.puzzles.tiles.geometry import BLANK, MAX_SIDE, Shape, Tiles

Cells: TypeAlias = Sequence[str]
Reading: TypeAlias = tuple[Tiles, Shape]

MAX_CELLS = MAX_SIDE * MAX_SIDE
EQUAL_TILES = "; if that is meant, see 'Two blanks or equal tiles' in docs/boards.md"

_BLANK_WORD = re.compile(r"|b|x{1,4}|[_.*·□#-]{1,4}|-1|-1\.0*|blank|empty|none|null|nan")
# Spreadsheets and numpy write whole numbers as 7.0, 7. and 7.000e+00.
_NUMBER = re.compile(r"\d{1,4}(?:\.0*)?|\d(?:\.\d{1,20})?e\+0\d")
_HEXADECIMAL = {letter: int(letter, 16) for letter in "abcdef"}
_ALPHABET = {letter: tile for tile, letter in enumerate("abcdefghijklmnopqrstuvwxyz", start=1)}


class ShapeUnknown(ValueError):
    """The tiles come in one flat list, and their number is not a square.

    >>> from nsearch import Board
    >>> Board("412503")
    Traceback (most recent call last):
    nsearch.puzzles.tiles.reading.cells.ShapeUnknown: 6 cells make no square, ...
    """


def read_rows(rows: Sequence[Cells], shape: Shape | None, lines: Sequence[int] = ()) -> Reading:
    """Read a board's rows, or its one flat list. An error names the row's line, if it has one."""
    cells, width = rows[0], len(rows[0])
    if len(rows) > 1:
        if len(set(map(len, rows))) > 1:
            raise _ragged(rows, lines)
        cells, shape = [*chain(*rows)], agreed_shape((len(rows), width), shape, lines)
    height, columns = shape or (side := isqrt(width), side)
    if not 1 < len(cells) == height * columns or height > MAX_SIDE or columns > MAX_SIDE:
        raise _misshapen(len(cells), shape, lines)
    if set(tiles := _tiles(cells)) != _all_tiles(len(cells)):
        at, cause = _first_fault(cells, tiles)
        raise refusal(cause, lines[at // width :])
    return cast(Tiles, tiles), (height, columns)


def agreed_shape(found: Shape, wanted: Shape | None, lines: Sequence[int] = ()) -> Shape:
    if wanted and found != wanted:
        raise refusal("the board is {}x{}, but should be {}x{}".format(*found, *wanted), lines)
    return found


def refusal(cause: str, lines: Sequence[int], kind: type[ValueError] = ValueError) -> ValueError:
    return kind(f"line {lines[0]}: {cause}" if lines else cause)


def count_faults(cells: Cells) -> int:
    """Count the cells that would have to change for these to be a board."""
    return len(_all_tiles(len(cells)).difference(_tiles(cells)))


def is_nearly_board(cells: Cells, least: int = 9) -> bool:
    """Tell whether cells were meant as a whole board, though they may have a slip or two."""
    return len(cells) >= least and count_faults(cells) <= min(2, len(cells) // 4)


def has_room_for_number(row: Cells) -> bool:
    """Tell whether a flat list is as long as an instance number and a square board."""
    return len(row) > 9 and is_square(len(row) - 1)


def is_cell(word: str) -> bool:
    return len(word) == 1 or _tile(word) is not None


def has_blank(cells: Cells) -> bool:
    return BLANK in map(_tile, cells)


def is_square(count: int) -> bool:
    return isqrt(count) ** 2 == count


def _tiles(cells: Cells) -> tuple[int | None, ...]:
    """Number the cells in the way that they are written. None stands for what is no tile."""
    tiles = tuple(map(_tile, cells))
    if BLANK in tiles and None not in tiles:
        return tiles
    words = [cell.strip().lower() for cell in cells]
    has_digits = len(list(filter(None, tiles))) > 1  # One would be a slip.
    if "a" in words and (len(words) > _HEXADECIMAL["a"] or not has_digits):
        tiles = tuple(map((_HEXADECIMAL if has_digits else _ALPHABET).get, words, tiles))
    if BLANK in tiles or len(tiles) < 4:
        return tiles
    # With no blank, it is the highest tile, or the one character that stands in that tile's place.
    marks = [len(word) == 1 and not word.isdigit() for word in words]
    return tuple(
        BLANK if tile == len(tiles) or (mark and (tile or inf) > len(tiles)) else tile
        for tile, mark in zip(tiles, marks, strict=True)
    )


@lru_cache(maxsize=64)
def _all_tiles(count: int) -> frozenset[int]:
    return frozenset(range(count))


@lru_cache(maxsize=4 * MAX_CELLS)
def _tile(cell: str) -> int | None:
    word = cell.strip().lower()
    if _BLANK_WORD.fullmatch(word):
        return BLANK
    return int(float(word)) if _NUMBER.fullmatch(word) and float(word).is_integer() else None


def _ragged(rows: Sequence[Cells], lines: Sequence[int]) -> ValueError:
    usual = sorted(map(len, rows))[len(rows) // 2]
    at, row = next((at, row) for at, row in enumerate(rows) if len(row) != usual)
    cause = f"the rows differ in length: row {at + 1} has {len(row)} where another has {usual}"
    advice = "" if any(map(has_blank, rows)) else "; write the blank as 0 or _"
    return refusal(cause + advice, lines[at:])


def _misshapen(count: int, shape: Shape | None, lines: Sequence[int]) -> ValueError:
    if count < 2:
        return refusal("a board needs at least one tile and the blank", lines)
    if count > MAX_CELLS or max(shape or [0]) > MAX_SIDE:
        return refusal(f"the board is too large: the limit is {MAX_SIDE}x{MAX_SIDE}", lines)
    if shape:
        return refusal(f"the board has {count} cells, but should be {shape[0]}x{shape[1]}", lines)
    sides = range(2, MAX_SIDE + 1)
    shapes = " or ".join(f"{side}x{count // side}" for side in sides if count / side in sides)
    cause = f"{count} cells make no square, so the shape is unknown. If none is missing or extra"
    advice = f"put '/' between the rows or give the shape ({shapes or f'1x{count}'})"
    return refusal(f"{cause}, {advice}", lines, ShapeUnknown)


def _first_fault(cells: Cells, tiles: Sequence[int | None]) -> tuple[int, str]:
    count = len(tiles)
    at = next(at for at, tile in enumerate(tiles) if tile not in range(count) or tile in tiles[:at])
    tile, lost = tiles[at], min(_all_tiles(count).difference(tiles))
    name, lost_name = ("the blank" if each == BLANK else f"tile {each}" for each in (tile, lost))
    if tile is None:
        return (
            at,
            f"{reprlib.repr(cells[at])} is not a tile; tiles count from 1, and 0 is the blank",
        )
    if tile >= count:
        return at, f"{name} is too high for a board of {count} cells, and {lost_name} is missing"
    hint = EQUAL_TILES if tile == BLANK or len(set(tiles)) < count - 1 else ""
    return at, f"{name} is repeated, and {lost_name} is missing{hint}"
