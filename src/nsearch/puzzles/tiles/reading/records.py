"""Takes boards out of records: the rows of a table, by `csv`, and objects, by `json`.

The fields that hold the start and the goal are chosen, and the others may hold anything.
"""

import csv
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reading.cells import count_faults, has_blank, is_cell, is_nearly_board
from nsearch.puzzles.tiles.reading.layout import Line, bad_line
from nsearch.puzzles.tiles.reading.roles import END, GOAL, START, Entry, named_role, roles_in
from nsearch.puzzles.tiles.reading.rows import cells_in, flat, plain, split_rows, tidied

_NO_BOARD = "no field of this record holds a board"
_SEVERAL = "several fields hold a board; name one 'start' and one 'goal', or read pairs"
_BOARD_NAMES = ("board", "tiles", "puzzle", "state", "grid", "position", "scramble")
_SIDES = ("rows", "height", "columns", "cols", "width", "shape", "size")
_DIGITS = "".join(map(str, range(1025)))
_COUNTING = (_DIGITS, _DIGITS[1:], "abcdefghijklmnopqrstuvwxyz", "xyz")
_QUOTED_OR_BRACKETED = re.compile(r'"[^"]*"|[(\[{][^"\t]*[)\]}]|[(\[{][^"\t,;|]*')
_WHOLE_NUMBER = re.compile(r"^(\d+)(?:\.0*|\.?0*e\+00)$")
_AS_NUMBER = re.compile(r"[1-9]\d{7,8}(?:\.0*)?|[1-9]\.\d+e\+0[78]|\d{2,3}(?:([., ])\d{3}){2}")
_NOT_A_NAME = re.compile(rf"[:=]|\d.*\d.*\d|^(?:{'|'.join(GOALS)})$")
_IN_SERIES = re.compile(r"[a-z]|\d+|[a-z][a-z_ .\[]*\d[\w\[\]]{0,5}")
_REMARK = re.compile(r"[^\W\d]{2}[^:=#\[{]*")
_SUMMARY = re.compile(r"\W*(?:grand )?(?:totals?|sum|mean|average)\W*")


class Table(NamedTuple):
    """What a header says. A series is columns such as t1 to t9, in that order, with their name."""

    mark: str
    names: Sequence[str] = ()
    series: Sequence[tuple[str, list[int]]] = ()


def read_json(line: int, text: str, pairs: bool) -> list[Line]:
    import json  # Here, to keep it out of `import nsearch`.

    if '"' not in text:  # As Python writes a dict.
        text = text.translate(str.maketrans("'()", '"[]')).lower().replace("none", "null")
    try:
        entries = _within(line, json.loads(re.sub(r"[,;](?=\s*(?:[]}]|\Z))", "", text)), pairs)
    except (ValueError, RecursionError) as error:
        cause = f"this is not valid JSON: {getattr(error, 'msg', 'it is too large')}"
        return [bad_line(line + getattr(error, "lineno", 1) - 1, cause)]
    return [Line(line, entry=entry) for entry in entries] or [bad_line(line, _NO_BOARD)]


def read_row(
    line: int, text: str, below: str, table: Table, pairs: bool
) -> tuple[Table, list[Line] | None]:
    """Return the table that now holds, and what the line holds unless it is plain text."""
    outside = _QUOTED_OR_BRACKETED.sub("", text)
    marks = [mark for mark in "\t;|," if mark in outside] or [" "]
    own = table if table.mark in marks else Table(marks[0])
    fields = _fields(text, own.mark)
    if header := _read_header(fields, own.mark, below):
        return header, [Line(line, roles=roles_in(plain(text)))]
    if not own.names:  # The fields may be the rows of one wide board.
        cells = cells_in(plain(text)) if own.mark != " " and sum(map(bool, fields)) > 1 else []
        if not cells or (len(cells) > 11 and not count_faults(cells)):
            return table, None
    return table, _read_fields(line, fields, own, pairs)


def _fields(text: str, mark: str) -> list[str]:
    try:
        fields = next(csv.reader([text.strip(" ")], delimiter=mark, skipinitialspace=True))
    except csv.Error:
        return []
    return [_WHOLE_NUMBER.sub(r"\1", plain(field).strip()) for field in fields]


def _read_header(names: list[str], mark: str, line_below: str) -> Table | None:
    if any(_NOT_A_NAME.search(name) and not is_cell(name) for name in names):
        return None
    labels = sorted(sorted(name for name in names if name and is_cell(name)), key=len)
    if len(labels) > 1 or names == ["", "0"]:
        if not any(run.startswith("".join(labels)) for run in _COUNTING):
            return None
        below = _fields(line_below, mark) if mark in line_below else []
        if len(below) == len(names) + 1 and below[0] in ("0", "1") and below[-1].isdecimal():
            names = ["", *names]  # As pandas prints them, with nothing above the index.
        # They would pass for tiles, unless a column of numbers has a word above it, or is an index.
        tops = [name for name, under in zip(names, below, strict=False) if under.isdecimal()]
        if not ("name" in names or any(map(str.isalpha, tops)) or ("" in tops and "0" in names)):
            return None
    stems: dict[str, list[int]] = {}
    for at, name in sorted(enumerate(names), key=lambda each: (len(each[1]), each[1])):
        if _IN_SERIES.fullmatch(name):
            stems.setdefault(re.sub(r"\W*\d.*|^.$", "", name), []).append(at)
    series = [(stem if _role(stem) else "board", at) for stem, at in stems.items() if len(at) > 1]
    has_roles = mark != " " and sum(map(bool, names)) > 1 and any(map(_role, names))
    return Table(mark, names, series) if series or has_roles or names == ["", "0"] else None


def _read_fields(line: int, fields: list[str], table: Table, pairs: bool) -> list[Line] | None:
    """Find the field that holds a board, or else the columns that hold tiles."""
    roles, extra = set(map(_role, table.names)) - {"", END}, fields[len(table.names) :]
    record = list(zip_longest(table.names, fields, fillvalue=""))
    series = [(name, ";".join(record[at][1] for at in columns)) for name, columns in table.series]
    entries = _read_record(line, record + series * (len(series) > 1 or GOAL in roles), pairs)
    cells = ["" if _REMARK.fullmatch(field) and not is_cell(field) else field for field in fields]
    in_series = len(series) == 1 and not any(map(str.isdecimal, extra))
    cells = series[0][1].split(";") if in_series else cells if all(map(is_cell, cells)) else []
    tiles = flat(entries[0].rows) if entries else list(filter(None, cells))
    if any(map(_SUMMARY.fullmatch, fields)) and (len(tiles) < 4 or count_faults(tiles)):
        return []
    if entries and entries[0].goal and any(extra):
        return [bad_line(line, "more fields than the header; is a name unquoted?")]
    # A field may say what the board is, as in `goal,123804765`. Under a header, it may be a name.
    said = tuple(filter(None, map(named_role, fields)))[:1]
    said = (END,) if roles and said == (GOAL,) else said
    if entries:
        return [Line(line, roles=said, entry=entry) for entry in entries]
    counts_up = not series and any(run.startswith("".join(tiles)) for run in _COUNTING[:2])
    if len(tiles) > 1 and GOAL not in roles and (in_series or counts_up or cells != fields):
        rows = split_rows(";".join(cells)) if min(map(len, tiles)) > 2 else [cells]
        return [Line(line, rows, said, may_be_header=counts_up)]
    return [bad_line(line, _NO_BOARD)] if roles and (cells != fields or len(tiles) < 3) else None


def _read_record(line: int, record: Sequence[tuple[str, object]], pairs: bool) -> list[Entry]:
    """Return the record's start, with its goal if it has one, or else the records within it."""
    starts: dict[tuple[bool, ...], list[Entry]] = {}  # By how sure they are.
    goals, others = [], []
    sides = [value for side in _SIDES for name, value in record if name == side]
    for name, value in record:
        role = _role(name)
        entry = _entry(line, value, sides) if role or len(str(value)) > 5 else Entry(())
        cells = flat(entry.rows)
        # A name lets a board be small or broken. Without one, 1230 is more likely a number.
        is_long = role and sum(map(str.isdecimal, cells)) >= max(8, len(cells) - 1)
        is_board = is_long or is_nearly_board(cells, 4 if role else 9 if count_faults(cells) else 6)
        # An end must hold a board, unlike a list of moves or a time, or else follow a "start".
        is_end = (is_board and has_blank(cells)) or entry.name in GOALS
        is_end = is_end or (name in ("end", "to") and any(rank[1] for rank in starts))
        if (role == GOAL and value is not None) or (role == END and is_end):
            goals += _within(line, value, pairs) if isinstance(value, dict) else [entry]
        elif role != END and is_board:
            starts.setdefault((len(cells) > 4, role == START, bool(role)), []).append(entry)
        else:
            others.append(value)
    entries = starts[max(starts)] if starts else []
    if len(goals) > 1 or (len(entries) > 1 and not pairs):
        return [Entry([line], fault=_SEVERAL)]
    entries = entries or [entry for value in others for entry in _within(line, value, pairs)]
    if goals and not entries and all(isinstance(value, int) for value in others):
        return [goals[0]._replace(roles=(GOAL,))]  # It is alone, but for its size.
    return [entry._replace(goal=entry.goal or goals[0]) for entry in entries] if goals else entries


def _within(line: int, value: object, pairs: bool) -> list[Entry]:
    if isinstance(value, dict):
        return _read_record(line, [(plain(name), item) for name, item in value.items()], pairs)
    items = value if isinstance(value, list) else []
    found = [_read_record(line, [("board", item)], pairs) for item in items]
    missing = [Entry([line], fault=_NO_BOARD)] if any(found) else []
    return [entry for entries in found for entry in entries or missing]


@lru_cache(maxsize=256)
def _role(name: str) -> str:
    """Say what a field's name makes of it. An end is a goal only if it holds a board."""
    role = "board" if name in _BOARD_NAMES else "".join(roles_in(f"{name}:")[:1])
    return END if role == GOAL and (named_role(name) != GOAL or name[-1].isdigit()) else role


def _entry(line: int, value: object, stated: list[object]) -> Entry:
    """Split a field into rows. A flat list takes the sides that the record gives, if they fit."""
    text = plain(str(value)).strip()
    if found := _AS_NUMBER.fullmatch(text):  # What a spreadsheet makes of 012345678.
        text = f"{float(text.replace(found[1] or ' ', '')):09.0f}"
    rows = tidied(split_rows(text)) if ":" not in text else []
    sides = list(map(int, re.findall(r"(?<![\d.])\d\d?(?!\d)", str(stated)))) if stated else []
    fits = len(rows) == 1 and len(sides) > 1 and sides[0] * sides[1] == len(rows[0])
    size, name = (sides[0], sides[1]) if fits else None, "" if re.search(r"\d", text) else text
    return Entry([line] * max(1, len(rows)), rows, size, name=name)
