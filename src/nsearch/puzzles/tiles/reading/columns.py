"""Reads the header of a table, where several columns may hold one board between them."""

import re
from itertools import groupby
from string import digits
from typing import TypeAlias

from nsearch.puzzles.tiles.reading.cells import is_cell, is_square
from nsearch.puzzles.tiles.reading.rows import WHOLE_BOARD, are_successive

Columns: TypeAlias = list[tuple[str, list[int]]]  # The name of each field, and its columns.

_TILE_NAME = re.compile(r"[a-z]+[ _.[]?\d[\w\[\]]{0,5}")
_USUAL_NAMES = frozenset({"id", "index", "name", "moves", "cost"})


def join_columns(names: list[str]) -> Columns:
    """Make one field of the columns for each tile, such as t1 to t9, or for each row."""
    columns: Columns = []
    for stem, group in groupby(range(len(names)), lambda at: _stem(names[at])):
        places = list(group)
        if len({names[at].rstrip(digits) for at in places}) == 1:  # They may run t1, t10, t2.
            places.sort(key=lambda at: (len(names[at]), names[at]))
        if stem and len(places) >= (2 if stem == "row" else WHOLE_BOARD):
            columns.append((stem, places))
        else:
            columns += [(names[at], [at]) for at in places]
    return columns


def names_tiles(names: list[str], below: str) -> bool:
    """Tell whether a line labels a column for each tile. `below` is the field under its first."""
    labels = [name for name in names if name and is_cell(name)]
    if len(labels) < WHOLE_BOARD:
        return sum(bool(_TILE_NAME.fullmatch(name)) for name in names) >= WHOLE_BOARD
    if not (below and is_square(len(labels)) and are_successive(labels)):
        return False
    # `,0,1,…,8` and `a,b,…,i` would pass for boards, and `,1,2,…,9` for the top of a wide one.
    has_index = not names[0] and labels[0] in ("0", "a", below)
    has_letters = labels[0] == "a" and below.isdecimal()
    return has_index or has_letters or not _USUAL_NAMES.isdisjoint(names)


def _stem(name: str) -> str:
    stem = re.sub(r"[\W\d_]", "", name)
    return "tiles" if name and len(stem) < 2 else stem
