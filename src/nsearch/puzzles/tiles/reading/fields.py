"""Chooses the fields of a record that hold its start and its goal. The others may hold anything."""

import re
from typing import TypeAlias

from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reading.cells import count_faults, is_blank, is_cell
from nsearch.puzzles.tiles.reading.entries import Entry, Fault, Field
from nsearch.puzzles.tiles.reading.roles import named_role, remarked_role, role_of
from nsearch.puzzles.tiles.reading.rows import WHOLE_BOARD, cells_in, is_nearly_board, plain

Record: TypeAlias = list[tuple[str, object]]  # Names are in lower case, and empty if unknown.

NO_BOARD = "no field of this record holds a board"

_BOARD = r"(?:board|tiles|puzzle|state|grid|position)"
_START_NAME = re.compile(rf"(?:start|initial|from|scramble)?[ _-]?{_BOARD}?(?<=\w)")
_GOAL_NAME = re.compile(rf"(?:goal|target)s?[ _-]?{_BOARD}?")
_STARTS = ("start", "init")
_NUMBER = re.compile(r"[1-9]\d{3,9}(?:\.0*)?|[1-9]\.\d+e\+0\d")
_SIDES = [("rows", "columns", "cols"), ("height", "width"), ("shape",), ("size",)]
_SMALLEST_UNNAMED = 6  # Fewer cells, such as 1230, are more likely a number.


def is_column_name(name: str) -> bool:
    return bool(_START_NAME.fullmatch(name) or _GOAL_NAME.fullmatch(name))


def choose_fields(line: int, record: Record, pairs: bool) -> list[Entry]:
    """Return the record's start, with its goal if it has one, or else the records within it."""
    size = _size(record)
    has_start = any(name == "start" and _rank(name, value) for name, value in record)
    goals = [field for field in record if _is_goal(*field) or (has_start and field[0] == "end")]
    others = [field for field in record if field not in goals]
    ranks = [_rank(*field) for field in others]
    best = max(filter(None, ranks), default=())
    starts = [field for field, rank in zip(others, ranks, strict=True) if rank == best]
    if len(goals) > 1 or (len(starts) > 1 and not pairs and _are_described(starts, record)):
        cause = "several fields hold a board; name one 'start' and one 'goal', or read pairs"
        return [Entry(Fault(line, cause))]
    # A field may say what the board is, as in `goal,123804765`.
    roles = ((remarked_role if name else named_role)(str(value).lower()) for name, value in others)
    role = next(filter(None, roles), None) if len(starts) == 1 and not goals else None
    entries = [Entry(Field(line, _unpacked(value), size), role) for _, value in starts]
    entries = entries or [entry for _, value in others for entry in _within(line, value, pairs)]
    for _, value in goals:
        inner = _within(line, value, pairs) if isinstance(value, dict) else []
        goal = inner[0].board if len(inner) == 1 else Field(line, _unpacked(value), size)
        if entries and not str(value).strip():
            return [Entry(Fault(line, "the goal is empty; write blank-last for the usual one"))]
        if not entries and all(isinstance(other, int) for _, other in others):
            return [Entry(goal, "goal")]  # An object with only a goal, and perhaps its size.
        entries = [entry if entry.goal else entry._replace(goal=goal) for entry in entries]
    return entries


def _within(line: int, value: object, pairs: bool) -> list[Entry]:
    if isinstance(value, dict):
        return choose_fields(line, [(plain(name), item) for name, item in value.items()], pairs)
    if not isinstance(value, list):
        return []
    found = [choose_fields(line, [("board", item)], pairs) for item in value]
    missing = [Entry(Fault(line, NO_BOARD))] if any(found) else []
    return [entry for entries in found for entry in entries or missing]


def _rank(name: str, value: object) -> tuple[int, ...] | None:
    """Say how surely a field is the start, if it may be."""
    is_named = bool(_START_NAME.fullmatch(name))
    if isinstance(value, list) and len(value) > is_named and _are_boards(value):
        return None
    cells = [] if is_column_name(str(value).lower()) else _cells(value)
    if is_nearly_board(cells, 2 if is_named else _SMALLEST_UNNAMED):
        faults = count_faults(cells)
        if is_named or not faults or len(cells) >= WHOLE_BOARD:
            return len(cells) >= _SMALLEST_UNNAMED, name.startswith(_STARTS), is_named, -faults
    is_broken = is_named and len(cells) >= WHOLE_BOARD and all(map(is_cell, cells))
    return (False,) if is_broken else None


def _is_goal(name: str, value: object) -> bool:
    if _GOAL_NAME.fullmatch(name):
        return value is not None
    if not name or role_of(f"{name}:") in ("start", None):
        return False
    cells = _cells(value)  # A list of the tiles that move has no blank.
    return str(value).lower() in GOALS or (is_nearly_board(cells, 4) and any(map(is_blank, cells)))


def _are_boards(items: list[object]) -> bool:
    return 2 * sum(is_nearly_board(_cells(item), _SMALLEST_UNNAMED) for item in items) >= len(items)


def _are_described(starts: Record, record: Record) -> bool:
    """Tell a table with several columns of boards from a plain line of boards."""
    return any(name for name, _ in starts) or len(starts) < sum(bool(value) for _, value in record)


def _cells(value: object) -> list[str]:
    text = str(_unpacked(value))
    return [] if ":" in text or len(text) < 3 else cells_in(plain(text))


def _unpacked(value: object) -> object:
    """Undo what a spreadsheet does to 012345678, which it takes for a number."""
    text = str(value).strip().lower() if isinstance(value, str | float) else ""
    text = re.sub(r"^(\d{2,3})\.(\d{3})\.(\d{3})$", r"\1\2\3", text) if "." in text else text
    return int(float(text)) if _NUMBER.fullmatch(text) and float(text).is_integer() else value


def _size(record: Record) -> Shape | None:
    values = dict(record)
    for names in (names for names in _SIDES if names[0] in values):
        text = " ".join(str(values.get(name)) for name in names)
        if len(sides := re.findall(r"(?<![\d.])\d\d?(?!\d)", text)) == 2:
            return int(sides[0]), int(sides[1])
    return None
