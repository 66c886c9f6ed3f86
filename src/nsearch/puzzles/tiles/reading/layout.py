"""Gathers lines into boards: of all the ways to read on from a line, the best score is taken."""

import reprlib
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reading.cells import (
    MAX_CELLS,
    count_faults,
    has_room_for_number,
    is_nearly_board,
    is_square,
)
from nsearch.puzzles.tiles.reading.entries import Entry, Line, Otherwise, Split
from nsearch.puzzles.tiles.reading.roles import END, GOAL, START
from nsearch.puzzles.tiles.reading.rows import FAULT_WEIGHT, Rows, flat, score, tidied

_PAST_THE_END = Line(0, Otherwise.HEADING)
_LONGEST_HEAD = 8
_NO_BOARD = "no board or name follows this line"
_AMBIGUOUS = "this can be read in two ways; delete a header such as 0,1,2, or part tiles by spaces"


class Lines:
    """The lines that are yet to be read, from 0. Each is fetched when it is first asked for."""

    def __init__(self, source: Iterable[Line]) -> None:
        self._source, self._fetched = iter(source), deque[Line]()

    def __getitem__(self, place: int) -> Line:
        while len(self._fetched) <= place:
            self._fetched.append(next(self._source, _PAST_THE_END))
        return self._fetched[place]

    def take(self, count: int) -> list[Line]:
        return [self._fetched.popleft() for _ in range(count)]


class Candidate(NamedTuple):
    """The boards that some lines would hold. Of two with one score, the larger is the better."""

    score: int
    cells: int
    places: list[int]  # Of the lines.
    boards: list[Entry]


def gather_boards(source: Iterable[Line]) -> Iterator[Entry]:
    """Yield each board, with the roles and the size that the lines above give it."""
    count, total = None, 0
    for head, (board, *others) in _blocks(Lines(source)):
        for line in head:
            board = board._replace(roles=line.roles or board.roles, size=line.size or board.size)
        stated = [line for line in head if line.numbers]
        for line in stated:
            size = line.numbers[0], line.numbers[-1]
            if _describes(line.numbers, board, total):
                continue
            if not (total or count) and _may_be_count(line, board, is_nearest=line is stated[-1]):
                count = line
            elif board.size in (None, size):
                board = board._replace(size=size)
            else:
                yield Entry([line.number], fault="this is not the size that a line above gives")
        yield from (board, *others)
        total += 1 + len(others)
    if count and count.numbers[0] not in (total, total / 2):  # It may count pairs.
        cause = f"is neither the size of a board nor the number of boards ({total})"
        yield Entry([count.number], fault=f"{count.numbers[0]} {cause}")


def _may_be_count(line: Line, board: Entry, is_nearest: bool) -> bool:
    """A lone number may count the boards, unless it is the width of the rows right under it."""
    is_width = is_nearest and line.numbers[0] in map(len, board.rows[1:])
    return len(line.numbers) == 1 and not is_width


def _describes(numbers: tuple[int, ...], board: Entry, earlier: int) -> bool:
    """A number above a board may give its side, its cells, its tiles, its place or its pair's."""
    cells = sum(map(len, board.rows))
    meanings = cells**0.5, cells, cells - 1, earlier + 1, earlier / 2 + 1
    return len(numbers) == 1 and numbers[0] in meanings


def _blocks(lines: Lines) -> Iterator[tuple[list[Line], list[Entry]]]:
    """Yield the boards of each run of lines, after the lines that say something of them."""
    head: list[Line] = []
    above = None  # The first line of the board just above, unless that is a square of rows.
    while lines[0] is not _PAST_THE_END:
        length, boards = _first_boards(lines, head, above)
        taken = lines.take(length)
        if head and head[-1].roles == (GOAL,) and taken[0].roles == (START,):
            yield [], [_missing_goal(head.pop())]
        is_square_of_rows = boards and length > 1 and is_square(len(flat(boards[0].rows)))
        above = taken[0] if boards and not is_square_of_rows else None
        if boards:
            said = [line._replace(numbers=()) for line in taken if line.roles or line.size]
            yield head + said, boards
            head = []
        elif taken[0].roles or taken[0].numbers:
            head = head[-_LONGEST_HEAD:] + taken
    if stray := [line for line in head if line.numbers]:  # They were a very small board after all.
        yield [], _best(Lines(stray), 0).boards
    elif head and GOAL in head[-1].roles:
        yield [], [_missing_goal(head[-1])]


def _missing_goal(label: Line) -> Entry:
    return Entry([label.number], roles=(GOAL,), fault=_NO_BOARD)


def _first_boards(lines: Lines, head: list[Line], above: Line | None) -> tuple[int, list[Entry]]:
    """Return how many lines to take next, and the boards in them, if any."""
    line = lines[0]
    if line.entry:
        return 1, [line.entry]
    if line.name in GOALS and head and head[-1].roles in ((GOAL,), (END,)):
        return 1, [Entry([line.number], name=line.name)]
    if line.splits and _is_numbered(line, above or lines[1]):
        return 1, [Entry([line.number], [_as_numbered(line)[1:]])]
    if line.splits and _is_meant(best := _best(lines, 0), lines):
        heads_others = not above and best.places == [0] and lines[1].otherwise is Otherwise.FAULT
        if line.is_header and heads_others:
            return 1, [Entry([line.number], fault=_AMBIGUOUS)]
        return best.places[-1] + 1, best.boards
    if line.otherwise is Otherwise.TITLE and above:
        return 1, [Entry([line.number], fault=f"{reprlib.repr(line.name)} is not a board")]
    return 1, []


def _is_numbered(line: Line, beside: Line) -> bool:
    """An instance number may be a tile too, but not if the list beside it has the next number."""
    row = _as_numbered(line)
    if not (has_room_for_number(row) and row[0].isdecimal() and beside.splits):
        return False
    other = _as_numbered(beside)
    is_next = other[0] in (str(int(row[0]) - 1), str(int(row[0]) + 1))
    whole, rest = (count_faults(row[first:]) + count_faults(other[first:]) for first in (0, 1))
    return is_next and rest < min(whole, 2)


def _as_numbered(line: Line) -> list[str]:
    return max((flat(split.rows) for split in line.splits), key=has_room_for_number)


def _is_meant(candidate: Candidate, lines: Lines) -> bool:
    """Weigh a candidate against what its first line would otherwise be."""
    line, size = lines[0], len(flat(candidate.boards[0].rows))
    if line.otherwise is Otherwise.FAULT:
        return True
    is_comment = line.otherwise is Otherwise.COMMENT
    is_whole_line = len(candidate.places) == 1 and is_square(size)
    must_be_perfect = len(line.numbers) == 2 or (is_comment and not is_whole_line)
    slips = 0 if must_be_perfect else min(2, size // 2 - 2)
    if size < 4 or candidate.score < candidate.cells - FAULT_WEIGHT * slips:
        return False
    if len(candidate.places) > 1:
        return not _is_outdone(candidate, lines)
    # Four cells, as in "year: 2013", make a board by chance.
    is_alone = is_comment and not lines[1].splits
    return size > 5 or is_alone or line.is_header or bool(line.numbers)


def _is_outdone(candidate: Candidate, lines: Lines) -> bool:
    """Tell whether the lines do as well without their first, and then leave no row over."""
    rival = _best(lines, candidate.places[1])
    first, last = rival.places[0], rival.places[-1]
    is_whole_run = last - first < len(rival.places) and not lines[last + 1].splits
    return is_whole_run and rival.score >= candidate.score


def _best(lines: Lines, first: int) -> Candidate:
    splits = lines[first].splits
    return max(
        (candidate for split in splits for candidate in _candidates(lines, first, split)),
        key=lambda candidate: (candidate.score, candidate.cells),
    )


def _candidates(lines: Lines, first: int, split: Split) -> Iterator[Candidate]:
    """Add rows for as long as they carry on, and yield a candidate wherever the board may end."""
    rows, places = list(split.rows), [first]
    for place in range(first + 1, first + MAX_CELLS if len(rows) == 1 else 0):
        line, is_apart = lines[place], place > places[-1] + 1
        row = _row_like(split, line)
        if row and _carries_on(rows, row, is_apart):
            may_head_another = line.otherwise is not Otherwise.FAULT and lines[place + 1].splits
            if is_apart or may_head_another or line.otherwise is Otherwise.COMMENT:
                yield _candidate(rows, places, lines)
            rows, places = [*rows, row], [*places, place]
        elif line.otherwise is not Otherwise.COMMENT:
            break
    yield _candidate(rows, places, lines)


def _row_like(first: Split, line: Line) -> list[str] | None:
    """Return the row in a line that is most like the first."""
    width = len(first.rows[0])
    rows = [
        rows[0] for rows, spelled in line.splits if spelled == first.is_spelled and not rows[1:]
    ]
    return min(rows, key=lambda row: abs(len(row) - width), default=None)


def _carries_on(rows: Rows, row: list[str], is_apart: bool) -> bool:
    """Tiles that are mostly new carry a board on. So do any, until it could be complete."""
    width, cells = len(rows[0]), set(row) - {""}
    if 2 * len(cells.difference(*rows)) > len(cells):
        return len(row) == width if is_apart else width / 2 < len(row) < 2 * width
    if is_apart or len(row) != width:
        return False
    if len(rows) == 1:
        return not (is_nearly_board(rows[0], 4) or is_nearly_board(row, 4))
    so_far = tidied(rows)
    return not (len(so_far) == len(so_far[0]) and is_nearly_board(flat(so_far), 4))


def _candidate(rows: Rows, places: list[int], lines: Lines) -> Candidate:
    """Read rows as one board or, if tiles repeat, as several: stacked, or two side by side."""
    numbers = [lines[place].number for place in places] * (len(rows) // len(places))
    cells = flat(rows := tidied(rows))
    cuts, boards = [[rows]], round(len(cells) / len(set(cells)))
    if boards > 1 and len(places) == 1 and len(rows) % boards == 0:
        height = len(rows) // boards
        cuts.append([rows[top : top + height] for top in range(0, len(rows), height)])
    if boards == 2 and (half := len(rows[0]) // 2) > 1:
        cuts.append([tidied([row[:half] for row in rows]), tidied([row[half:] for row in rows])])
    cuts[1:] = [cut for cut in cuts[1:] if sum(map(score, cut)) >= len(cells) - FAULT_WEIGHT]
    scores = [sum(map(score, cut)) for cut in cuts]
    entries = [Entry(numbers, board) for board in cuts[scores.index(max(scores))]]
    if scores.count(len(cells)) > 1:
        entries = [Entry(numbers, fault=_AMBIGUOUS)]
    return Candidate(max(scores), len(cells), places, entries)
