"""Chooses the fields of a record that hold its start and its goal. The others may hold anything."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reading.cells import count_faults, has_blank, is_nearly_board
from nsearch.puzzles.tiles.reading.entries import Entry
from nsearch.puzzles.tiles.reading.roles import END, GOAL, START, named_role, roles_in
from nsearch.puzzles.tiles.reading.rows import best_rows, flat, plain

Record: TypeAlias = Sequence[tuple[str, object]]

BOARD_NAMES = ("board", "tiles", "puzzle", "state", "grid", "position", "scramble")
NO_BOARD = "no field of this record holds a board"
# An object, a list of boards as strings, or a list of boards as lists of rows.
JSON = re.compile(r"""(\w+ *=)?(?=[\s\[]*+\{\s*["'].*:|\s*\[\s*"[^"]{9}|(\[\s*){3}\d+,)""")

_SEVERAL = "several fields hold a board; name one 'start' and one 'goal', or read pairs"
_SIDES = ("rows", "height", "columns", "cols", "width", "shape", "size")
_LAST_COMMA = re.compile(r"[,;](?=\s*(?:[]}]|\Z))")
# What a spreadsheet makes of 012345678: 12345678, 1.2345678e+07 or 12,345,678.
_AS_NUMBER = re.compile(r"[1-9]\d{7,8}(?:\.0*)?|[1-9]\.\d+e\+0[78]|\d{2,3}(?:([., ])\d{3}){2}")


def read_json(line: int, text: str, pairs: bool) -> list[Entry]:
    import json  # Here, to keep it out of `import nsearch`.

    if '"' not in text:  # As Python writes a dict.
        text = text.translate(str.maketrans("'()", '"[]')).lower().replace("none", "null")
    try:
        entries = _within(line, json.loads(_LAST_COMMA.sub("", text)), pairs)
    except (ValueError, RecursionError) as error:
        cause = f"this is not valid JSON: {getattr(error, 'msg', 'it is too large')}"
        return [Entry([line + getattr(error, "lineno", 1) - 1], fault=cause)]
    return entries or [Entry([line], fault=NO_BOARD)]


def read_record(line: int, record: Record, pairs: bool) -> list[Entry]:
    """Return the record's start, with its goal if it has one, or else the records within it."""
    starts: dict[tuple[bool, ...], list[Entry]] = {}  # By how sure they are.
    goals, others = [], []
    sides = [value for side in _SIDES for name, value in record if name == side]
    has_start = any(field_role(name) == START for name, _ in record)
    for name, value in record:
        role, entry = field_role(name), _entry(line, value, sides)
        cells = flat(entry.rows)
        if role == END and ((has_start and name in ("end", "to")) or _is_goal(entry)):
            role = GOAL
        if role == GOAL and value is not None:
            goals += _within(line, value, pairs) if isinstance(value, dict) else [entry]
        elif role != END and _is_board(cells, is_named=bool(role)):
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


@lru_cache(maxsize=256)
def field_role(name: str) -> str:
    """Say what a field's name makes of it. An end is a goal only if it holds one."""
    role = "board" if name in BOARD_NAMES else "".join(roles_in(f"{name}:")[:1])
    return END if role == GOAL and (named_role(name) != GOAL or name[-1].isdigit()) else role


def _is_board(cells: list[str], is_named: bool) -> bool:
    """A name lets a board be small or broken. Without one, 1230 is more likely a number."""
    if not is_named:
        return is_nearly_board(cells, 9 if count_faults(cells) else 6)
    return is_nearly_board(cells, 4) or sum(map(str.isdecimal, cells)) >= max(8, len(cells) - 1)


def _is_goal(entry: Entry) -> bool:
    """Unlike a list of moves, a goal has a blank."""
    cells = flat(entry.rows)
    return entry.name in GOALS or (_is_board(cells, is_named=True) and has_blank(cells))


def _within(line: int, value: object, pairs: bool) -> list[Entry]:
    if isinstance(value, dict):
        return read_record(line, [(plain(name), item) for name, item in value.items()], pairs)
    items = value if isinstance(value, list) else []
    found = [read_record(line, [("board", item)], pairs) for item in items]
    missing = [Entry([line], fault=NO_BOARD)] if any(found) else []
    return [entry for entries in found for entry in entries or missing]


def _entry(line: int, value: object, stated: list[object]) -> Entry:
    """Split a field into rows. A flat list takes the sides that the record gives, if they fit."""
    text = plain(str(value)).strip()
    if found := _AS_NUMBER.fullmatch(text):
        text = f"{float(text.replace(found[1] or ' ', '')):09.0f}"
    rows = [] if ":" in text or "=" in text else best_rows(text)  # A label is for `lines`.
    sides = list(map(int, re.findall(r"(?<![\d.])\d\d?(?!\d)", str(stated))))
    fits = len(rows) == 1 and len(sides) > 1 and sides[0] * sides[1] == len(rows[0])
    name = "" if re.search(r"\d", text) else text
    return Entry(
        [line] * max(1, len(rows)), rows, (sides[0], sides[1]) if fits else None, name=name
    )
