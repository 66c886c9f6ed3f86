"""Decides which rows belong to one board.

Files mark the end of a board in many ways, or not at all, so the tiles decide: a row whose tiles
are all new carries the board on, and one that repeats them starts the next.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import prod

from nsearch.puzzles.tiles.geometry import MAX_SIDE
from nsearch.puzzles.tiles.text.cells import MAX_CELLS, is_blank
from nsearch.puzzles.tiles.text.headers import Number, Part
from nsearch.puzzles.tiles.text.rows import WHOLE_BOARD
from nsearch.puzzles.tiles.text.tokens import Fault, Gap, Row, Size

_SMALLEST_SQUARE = 4
_SIZE = re.compile(r"([1-9]\d?) (?:x )?([1-9]\d?) *")


class Draft:
    """The rows that seem to make one board, and the headers above them.

    An opening `2 3` or `2x3` is either the size or a row that holds the blank. It is the size if
    its numbers turn up again as tiles, so it is held back until the board is finished.
    """

    def __init__(self) -> None:
        self.numbers: list[Number] = []
        self.size: Size | None = None
        self.rows: list[Row] = []
        self._seen: set[str] = set()
        self._held: Row | None = None

    def add(self, row: Row) -> None:
        if not (self.rows or self.size or self._held) and _sides(row):
            self._held = row
            return
        if self._held and not self.rows and _is_first_row(self._held, row):
            self._release(self._held, is_size=False)
        self.rows.append(row)
        self._seen.update(filter(None, row.cells))

    def has_rows(self) -> bool:
        return bool(self.rows or self._held)

    def finished(self) -> "Draft":
        if self._held:
            tiles = {cell.lstrip("0") for cell in self._seen}
            self._release(self._held, is_size=not tiles.isdisjoint(_sides(self._held)))
        return self

    def _release(self, row: Row, is_size: bool) -> None:
        self._held = None
        if is_size:
            rows, columns = map(int, _sides(row))
            self.size = Size(row.line, (rows, columns))
        else:
            self.rows.insert(0, row)
            self._seen.update(filter(None, row.cells))

    def ends_before(self, part: Part, after_gap: bool) -> bool:
        if not isinstance(part, Row):
            return self.has_rows()
        if not self.rows:
            return self._held is not None and _contradicts(self._held, part)
        return self._starts_another(part, after_gap)

    def _starts_another(self, row: Row, after_gap: bool) -> bool:
        first, height = self.rows[0].cells, len(self.rows)
        repeats = sum(map(self._seen.__contains__, row.cells))
        if not repeats and len(row.cells) == len(first):
            return False
        if after_gap or (height == 1 and _is_whole(first)) or _is_whole(row.cells):
            return True
        # What is left is a damaged row, or the next board with nothing between the two.
        return self._may_be_complete() and 2 * repeats > len(row.cells) - row.cells.count("")

    def _may_be_complete(self) -> bool:
        cells = self.rows[0].cells
        height, width = len(self.rows), len(cells) - cells.count("")
        needed = self.size.shape[0] if self.size else 2 if self._held else width
        return height >= needed or (height == 1 and width >= _SMALLEST_SQUARE)


def draft_boards(parts: Iterable[Part]) -> Iterator[Draft | Fault]:
    draft = Draft()
    after_gap = False
    for part in parts:
        if isinstance(part, Gap):
            after_gap = True
            continue
        if draft.ends_before(part, after_gap):
            yield draft.finished()
            draft = Draft()
        after_gap = False
        match part:
            case Row():
                draft.add(part)
            case Size():
                draft.size = part
            case Number():
                draft.numbers.append(part)
            case Fault():
                yield part
    if draft.has_rows():
        yield draft.finished()
    elif header := draft.numbers[0] if draft.numbers else draft.size:
        yield Fault(header.line, "a size or count with no board after it, or a broken board")


def _sides(row: Row) -> tuple[str, ...]:
    size = _SIZE.fullmatch(" ".join(row.cells))
    return size.groups() if size and max(map(int, size.groups())) <= MAX_SIDE else ()


def _is_first_row(held: Row, second: Row) -> bool:
    """Tell whether a pair is as wide as the row under it, and does not give that width."""
    rows, columns = map(int, _sides(held))
    width = len(second.cells)
    return len(held.cells) == width and (columns != width or rows != columns == 2)


def _contradicts(size: Row, row: Row) -> bool:
    """Tell whether a row is a whole board, and not of this size."""
    return _is_whole(row.cells) and prod(map(int, _sides(size))) != len(row.cells)


def _is_whole(cells: list[str]) -> bool:
    """Tell a board on one line from a row of a large board, which has higher tiles."""
    if len(cells) < WHOLE_BOARD or not any(map(is_blank, cells)):
        return False
    # The first cell may be an instance number.
    return max(map(_number, cells[1:])) <= len(cells)


@lru_cache(maxsize=MAX_CELLS)
def _number(cell: str) -> int:
    return int(cell[:5]) if cell.isdecimal() else 0
