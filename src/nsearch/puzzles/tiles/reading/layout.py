"""Gathers lines into blocks, and cuts each block into boards.

A block's head holds its labels, sizes and counts, and its body is a run of rows. The body's tiles
say how many boards it holds, since each comes once in every board.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.reading.cells import count_faults, has_blank, is_nearly_board
from nsearch.puzzles.tiles.reading.roles import GOAL, Entry
from nsearch.puzzles.tiles.reading.rows import flat, spelled_pairs, tidied

_MOST_STACKED = 5040  # Keeps a block bounded. Most heights divide it.
_NO_BOARD = "no board or name follows this line"
_AMBIGUOUS = "this can be read in two ways; delete a header such as 0,1,2, or part tiles by spaces"


class Line(NamedTuple):
    """What one line holds. A line with nothing is a gap: it is empty, or a mere title."""

    number: int
    rows: Sequence[list[str]] = ()
    roles: tuple[str, ...] = ()
    size: Shape | None = None
    numbers: tuple[int, ...] = ()  # What its row says if it is really a count or a size.
    may_be_header: bool = False  # As `0,1,2` may.
    entry: Entry | None = None  # What needs no other line, such as a record.


def bad_line(number: int, cause: str) -> Line:
    return Line(number, entry=Entry([number], fault=cause))


def gather_boards(lines: Iterable[Line]) -> Iterator[Entry]:
    """Yield each board, with the roles and the size that its block gives it."""
    count, total = None, 0
    for head, body in _blocks(lines):
        first, *others = _boards(head, body)
        for line in head + body:
            first = first._replace(roles=line.roles) if line.roles else first
            first = first._replace(size=line.size) if line.size else first
        for line in [line for line in head if line.numbers]:
            (number, *columns), cells = line.numbers, sum(map(len, first.rows))
            # A number may give the side, the cells, the tiles or the place of a board, or a count.
            if not columns and number in (cells**0.5, cells, cells - 1, total + 1, total / 2 + 1):
                continue
            if total or count or columns or number in map(len, first.rows[1:]):
                first = first._replace(size=(number, line.numbers[-1]))
            else:
                count = line
        yield from (first, *others)
        total += 1 + len(others)
    if count and count.numbers[0] not in (total, total / 2):  # It may count pairs.
        cause = f"is neither the size of a board nor the number of boards ({total})"
        yield Entry([count.number], fault=f"{count.numbers[0]} {cause}")


def _blocks(lines: Iterable[Line]) -> Iterator[tuple[list[Line], list[Line]]]:
    head: list[Line] = []
    body: list[Line] = []
    after_gap = False
    for line in lines:
        if not (line.rows or line.roles or line.size or line.entry):
            after_gap = True
            continue
        if head and len(line.rows) == 2 and any(len(each.roles) == 2 for each in head):
            line = line._replace(rows=[flat(line.rows)])  # A row of each, as in `2 8 3 | 1 2 3`.
        if body and body[0].numbers and _are_numbers(body, line):
            head, body = head + body, []
        is_header = line.may_be_header and not (head or body)
        if body and _ends(body, line, after_gap):
            yield head, body
            head, body = [], []
        (body if (line.rows or line.entry) and not is_header else head).append(line)
        after_gap = False
    if body or any(line.rows or line.size or line.roles == (GOAL,) for line in head):
        yield head, body


def _are_numbers(body: list[Line], line: Line) -> bool:
    """Tell a count or a size from the first rows of a narrow board, by the line under them."""
    is_row = len(line.rows) == 1 and len(line.rows[0]) == len(body[-1].rows[0])
    is_board = body[1:] and not count_faults(flat(spelled_pairs([*body[0].rows, *body[1].rows])))
    sizes = [len(each.numbers) for each in body[:3]]
    return sizes in ([1], [2], [1, 1], [1, 2]) and not (is_row or is_board)


def _ends(body: list[Line], line: Line, after_gap: bool) -> bool:
    """Tell whether a block ends before a line. New tiles carry it on, even over a gap."""
    if not (line.rows and body[-1].rows) or line.size:
        return True
    first, row = body[0].rows[0], line.rows[0]
    is_apart = after_gap or len(line.rows) > 1 or len(body[-1].rows) > 1 or len(line.roles) == 1
    if len(row) == len(first) and len(body) > 1 and not is_apart:
        return len(body) == _MOST_STACKED * len(row)
    repeats = {*filter(None, row)}.intersection(flat([each.rows[0] for each in body]))
    if len(row) == len(first) and not repeats:
        return is_apart and len(row) == 1
    whole_boards = (is_nearly_board(each) and has_blank(each) for each in (first, row))
    if is_apart or len(repeats) > 7 or any(whole_boards):
        return True
    # What is left is a damaged row, or else the size or the first row of another board.
    is_full = len(body) >= max(2, len(first) - first.count(""))
    is_size = len(row) != len(first) and (len(repeats) == len(row) or len(first) > 3 * len(row))
    return bool((is_full and repeats) or (line.numbers and (is_full or is_size)))


def _boards(head: list[Line], body: list[Line]) -> list[Entry]:
    """Read a block in each way that it may be meant, and take the one with the fewest faults."""
    if body and body[0].entry:
        return [body[0].entry]
    under = [line.rows[0] for line in body[1:]] if body and body[0].numbers else []
    if spelled_pairs(under) != under and len(body[0].rows[0][0]) == 1:
        head.append(body.pop(0))  # Only now is `2`, above `12` and `30`, known to be a size.
    header = head[:1] if head and head[0].may_be_header else []
    readings = _cuts(body) + _cuts(header + body) if header else _cuts(body)
    if len(readings) < 2:
        return readings[0] if readings else [Entry([head[-1].number], fault=_NO_BOARD)]
    faults = [sum(count_faults(flat(entry.rows)) for entry in reading) for reading in readings]
    if faults.count(0) > 1:
        return [Entry([(header + body)[0].number], fault=_AMBIGUOUS)]
    return readings[faults.index(min(faults))]


def _cuts(body: list[Line]) -> list[list[Entry]]:
    """List the ways to cut rows into boards: one under another, or two side by side."""
    lines = [line.number for line in body for _ in line.rows]
    cells = flat(rows := spelled_pairs([row for line in body for row in line.rows]))
    if 3 * len(set(cells)) >= 2 * len(cells):  # Few tiles repeat.
        return [[Entry(lines, tidied(rows))]] if rows else []
    copies = sorted(Counter(filter(None, cells)).values())
    boards = copies[(len(copies) - 1) // 2]
    height = len(rows) if len(rows) % boards else len(rows) // boards
    parts = [slice(top, top + height) for top in range(0, len(rows), height)]
    cuts = [[Entry(lines[part], tidied(rows[part])) for part in parts]]
    if boards == 2 and (half := len((rows := tidied(rows))[0]) // 2) > 1:
        sides = slice(half), slice(half, None)
        cuts.append([Entry(lines, tidied([row[side] for row in rows])) for side in sides])
    return cuts
