"""Reads the header and the rows of a table, by `csv`."""

import csv
import re
from collections.abc import Sequence
from itertools import zip_longest
from string import ascii_lowercase
from typing import NamedTuple

from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reading.cells import MAX_CELLS, count_faults, is_cell
from nsearch.puzzles.tiles.reading.entries import Entry
from nsearch.puzzles.tiles.reading.records import NO_BOARD, field_role, read_record
from nsearch.puzzles.tiles.reading.roles import END, GOAL, named_role
from nsearch.puzzles.tiles.reading.rows import cells_in, flat, plain

_DIGITS = "".join(map(str, range(MAX_CELLS + 1)))
_QUOTED_OR_BRACKETED = re.compile(r'"[^"]*"|[(\[{][^"\t]*[)\]}]|[(\[{][^"\t,;|]*')
_WHOLE_NUMBER = re.compile(r"^(\d+)(?:\.0*|\.?0*e\+00)$")
_NOT_A_NAME = re.compile(rf"[:=]|\d.*\d.*\d|^(?:{'|'.join(GOALS)})$")
_IN_SERIES = re.compile(r"[a-z]|\d+|[a-z][a-z_ .\[]*\d[\w\[\]]{0,5}")  # As c, 3, t3 or row[3] is.
_SUMMARY = re.compile(r"\W*(?:grand )?(?:totals?|sum|mean|average)\W*")
_LEAST_WIDE_CELLS = 12  # A 3x4 board.


class Table(NamedTuple):
    """What a header says. A series is columns such as t1 to t9, in that order, with their name."""

    mark: str = ""
    names: Sequence[str] = ()
    series: Sequence[tuple[str, list[int]]] = ()

    @classmethod
    def under(cls, text: str, below: str) -> "Table | None":
        """Return the table that a line heads, if it names a board, a goal or a series."""
        mark = _marks_in(text)[0]
        names, first_row = _fields(text, mark), _fields(below, mark) if mark in below else []
        if any(_NOT_A_NAME.search(name) and not is_cell(name) for name in names):
            return None
        if mark == " " and len(first_row) == len(names) + 1 and first_row[0] in ("0", "1"):
            names = ["", *names]  # As pandas prints them, with nothing above the index.
        if _may_be_tiles(names, first_row):
            return None
        series = _series_in(names)
        has_roles = mark != " " and sum(map(bool, names)) > 1 and any(map(field_role, names))
        return cls(mark, names, series) if series or has_roles or names == ["", "0"] else None

    def read_row(self, line: int, text: str, pairs: bool) -> list[Entry] | str:
        """Return the boards in a row's fields, or else the part of its text that may hold tiles."""
        marks = _marks_in(text)
        if self.mark in marks:
            return self._read_fields(line, text, pairs)
        if marks == [" "]:
            return text
        entries = Table(marks[0])._read_fields(line, text, pairs)
        # The fields may be the rows of one wide board.
        is_one_board = isinstance(entries, list) and _is_wide_board(text)
        return text if is_one_board else entries

    def _read_fields(self, line: int, text: str, pairs: bool) -> list[Entry] | str:
        fields = _fields(text, self.mark)
        roles, extra = set(map(field_role, self.names)) - {"", END}, fields[len(self.names) :]
        record = list(zip_longest(self.names, fields, fillvalue=""))
        series = [(name, "|".join(record[at][1] for at in places)) for name, places in self.series]
        # A lone series may be a board or one row of a board, which is for `layout` to say.
        has_lone_series = len(series) == 1 and GOAL not in roles
        entries = read_record(line, record if has_lone_series else record + series, pairs)
        tiles = series[0][1] if has_lone_series and not any(map(str.isdecimal, extra)) else text
        if _is_summary(fields, entries, tiles):
            return []
        if entries and entries[0].goal and any(extra):
            return [Entry([line], fault="more fields than the header; is a name unquoted?")]
        if entries:
            said = _role_among(fields, has_named_columns=bool(roles))
            return [entry._replace(roles=said or entry.roles) for entry in entries]
        is_plain_row = len(fields) > 2 and all(map(is_cell, fields))
        if roles and not (has_lone_series or is_plain_row):
            return [Entry([line], fault=NO_BOARD)]
        return tiles


def _is_summary(fields: list[str], entries: list[Entry], tiles: str) -> bool:
    """A row named "Total" or "Average" is one, unless it holds a board without a fault."""
    if not any(map(_SUMMARY.fullmatch, fields)):
        return False
    cells = flat(entries[0].rows) if entries else cells_in(plain(tiles))
    return len(cells) < 4 or count_faults(cells) > 0


def _role_among(fields: list[str], has_named_columns: bool) -> tuple[str, ...]:
    """A field may give a role, as in `goal,123804765`. Under a header, it may be just a name."""
    for role in filter(None, map(named_role, fields)):
        return (END if role == GOAL and has_named_columns else role,)
    return ()


def counts_up(names: Sequence[str]) -> bool:
    """Tell whether these are the first few numbers or letters, in order."""
    runs = _DIGITS, _DIGITS[1:], ascii_lowercase, "xyz"
    return any(run.startswith("".join(names)) for run in runs)


def whole(field: str) -> str:
    """Write 7.0 and 7.000e+00 as 7."""
    return _WHOLE_NUMBER.sub(r"\1", field)


def _marks_in(text: str) -> list[str]:
    outside = _QUOTED_OR_BRACKETED.sub("", text)
    return [mark for mark in "\t;|," if mark in outside] or [" "]


def _fields(text: str, mark: str) -> list[str]:
    try:
        fields = next(csv.reader([text.strip(" ")], delimiter=mark, skipinitialspace=True))
    except csv.Error:
        return []
    return [whole(plain(field).strip()) for field in fields]


def _is_wide_board(text: str) -> bool:
    cells = cells_in(plain(text))
    return len(cells) >= _LEAST_WIDE_CELLS and not count_faults(cells)


def _may_be_tiles(names: list[str], first_row: list[str]) -> bool:
    """Names such as 0,1,2 are a header only if a column of numbers has a word above it, or none."""
    labels = sorted(sorted(name for name in names if name and is_cell(name)), key=len)
    if len(labels) < 2 and names != ["", "0"]:
        return False
    tops = [name for name, under in zip(names, first_row, strict=False) if under.isdecimal()]
    has_index = "" in tops and "0" in names
    return not (counts_up(labels) and (has_index or "name" in names or any(map(str.isalpha, tops))))


def _series_in(names: list[str]) -> list[tuple[str, list[int]]]:
    places: dict[str, list[int]] = {}
    for at, name in sorted(enumerate(names), key=lambda each: (len(each[1]), each[1])):
        if _IN_SERIES.fullmatch(name):
            stem = re.sub(r"\W*\d.*|^.$", "", name)
            places.setdefault(stem, []).append(at)
    return [(stem if field_role(stem) else "board", at) for stem, at in places.items() if at[1:]]
