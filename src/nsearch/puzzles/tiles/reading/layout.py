"""Decides which rows belong to one board, and which are sizes and counts.

Files mark the end of a board in many ways, or not at all, so the tiles decide: a row whose tiles
are all new carries the board on, and one that repeats them starts the next.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.reading.cells import count_faults, is_blank
from nsearch.puzzles.tiles.reading.entries import Entry, Fault, Grid, Role
from nsearch.puzzles.tiles.reading.rows import is_nearly_board, tidied
from nsearch.puzzles.tiles.reading.tokens import Heading, Row, Token

_SMALLEST_SQUARE = 4
_NO_GOAL = "no board or name follows the label"


class _Draft:
    """The rows that seem to make one board, and what stands above them."""

    def __init__(self) -> None:
        self.line = 0  # Of the last heading.
        self.role: Role = None
        self.size: Shape | None = None
        self.counts: list[Row] = []  # Each is a side, a place in the file, or a number of boards.
        self.rows: list[Row] = []
        self._seen: set[str] = set()

    def add_heading(self, heading: Heading) -> None:
        self._take_headers(len(self.rows))
        self.line = heading.line
        self.role, self.size = heading.role or self.role, heading.size or self.size

    def add_row(self, row: Row) -> None:
        if self.rows and self.rows[0].numbers:
            self._take_headers(self._headers_above(row))
        self.rows.append(row)
        self._seen.update(filter(None, row.cells))

    def ends_before(self, token: Row | Heading | Entry, after_gap: bool) -> bool:
        if not isinstance(token, Row):
            return bool(self.rows) and not self._has_only_headers()
        if not self.rows or (self.rows[0].numbers and self._headers_above(token)):
            return False
        first, height = self.rows[0].cells, len(self.rows)
        repeats = sum(map(self._seen.__contains__, token.cells))
        if len(token.cells) == len(first) == 1:
            return height > 1 and (after_gap or (repeats > 0 and height >= _SMALLEST_SQUARE))
        if token.numbers and self.size and height == self.size[0]:
            return True
        if len(token.cells) == len(first) and not repeats:
            return False
        if after_gap or (height == 1 and _is_whole(first)) or _is_whole(token.cells):
            return True
        # What is left is a damaged row, or the next board with nothing between the two.
        width = len(first) - first.count("")
        is_full = height >= (self.size[0] if self.size else width)
        is_full = is_full or (height == 1 and width >= _SMALLEST_SQUARE)
        if token.numbers and len(token.cells) != len(first):
            return is_full or repeats == len(token.cells)
        return is_full and 2 * repeats > len(token.cells) - token.cells.count("")

    def _has_only_headers(self) -> bool:
        if sum(len(row.numbers) or 3 for row in self.rows[:3]) > 2:
            return False
        digits = "".join(self._seen)
        return len(digits) != _SMALLEST_SQUARE or count_faults(digits) > 0  # Unlike 12 and 30.

    def _headers_above(self, row: Row) -> int:
        """Count the opening rows that this one shows to be sizes or counts."""
        first, last = self.rows[0], self.rows[-1]
        is_long_count = len(last.numbers) == 1 < len(last.cells)
        if self.size:
            return 0
        if self._has_only_headers() and (len(row.cells) != len(last.cells) or is_long_count):
            return len(self.rows)
        if first.cells[1:] != ["x", "3"]:
            return int(first.cells == ["2", "2"])
        # 2x3 is a row that holds the blank, unless its cells recur before the board is full.
        is_full = len(self.rows) > 2 and not count_faults(list(self._seen))
        return int(not is_full and any(is_blank(c) or c in first.cells for c in row.cells))

    def _take_headers(self, count: int) -> None:
        for row in self.rows[:count]:
            if len(row.numbers) == 1:
                self.counts.append(row)
            else:
                self.line, self.size = row.line, (row.numbers[0], row.numbers[1])
        del self.rows[:count]
        self._seen = {cell for row in self.rows for cell in row.cells if cell}


def gather_boards(tokens: Iterable[Token], pairs: bool) -> Iterator[Entry]:
    """Yield each board, checked against the numbers above it."""
    drafts = _drafts(tokens)
    opening = list(islice(drafts, 2))
    numbered = _are_numbered(opening)
    count: Row | None = None
    place = 0
    for place, draft in enumerate(chain(opening, drafts), start=1):
        pairs = pairs or draft.role == "goal"
        if isinstance(draft, Entry):
            yield draft
            continue
        rows = tidied([row.cells for row in draft.rows])
        lines = [row.line for row in draft.rows]
        places = (place, (place + 1) // 2) if pairs else (place,)
        odd = [row for row in draft.counts if not _describes(row.numbers[0], rows, places)]
        if place == 1 and odd and not _lacks_rows(odd[0].numbers[0], rows):
            count = odd.pop(0)
        board = (
            _wrong_size(odd[0], rows) if odd else Grid(lines[0], lines, rows, draft.size, numbered)
        )
        yield Entry(board, draft.role)
    if count and (total := count.numbers[0]) != place and not (pairs and 2 * total == place):
        cause = f"{total} is neither the size of a board nor the number of boards ({place})"
        yield Entry(Fault(count.line, cause))


def _drafts(tokens: Iterable[Token]) -> Iterator[_Draft | Entry]:
    draft, after_gap = _Draft(), False
    for token in tokens:
        if token is not None and draft.ends_before(token, after_gap):
            yield draft
            draft = _Draft()
        after_gap = token is None
        if isinstance(token, Row):
            draft.add_row(token)
        elif isinstance(token, Heading):
            if (draft.role, token.role) == ("goal", "start"):
                yield Entry(Fault(draft.line, _NO_GOAL), "goal")
            draft.add_heading(token)
        elif token is not None:
            yield token._replace(role=token.role or draft.role)
            draft = _Draft()
    if draft.rows and not (len(draft.rows) == 1 and draft.rows[0].numbers):
        yield draft
    elif draft.rows or draft.size:
        line = draft.rows[0].line if draft.rows else draft.line
        cause = "a size or count with no board after it, or a broken board"
        yield Entry(Fault(line, cause), draft.role)
    elif draft.role == "goal":
        yield Entry(Fault(draft.line, _NO_GOAL), "goal")


def _is_whole(cells: list[str]) -> bool:
    """Tell a board on one line, perhaps after its number, from a row of a large board."""
    return any(map(is_blank, cells)) and is_nearly_board(cells)


def _are_numbered(drafts: list[_Draft | Entry]) -> bool:
    """Tell whether two boards open with successive instance numbers, as the rest will then."""
    lines = [draft.rows[0].cells for draft in drafts if isinstance(draft, _Draft)]
    numbers = [int(cells[0][:9]) for cells in lines if cells[0].isdecimal()]
    return len(numbers) == 2 and numbers[0] + 1 == numbers[1] and any(map(count_faults, lines))


def _describes(number: int, rows: list[list[str]], places: tuple[int, ...]) -> bool:
    """Tell whether a number is the board's side, its cells, its tiles, or its place in the file."""
    cells = sum(map(len, rows))
    return number in (*places, cells, cells - 1) or number**2 == cells


def _lacks_rows(side: int, rows: list[list[str]]) -> bool:
    return len(rows) > 1 and side in map(len, rows)


def _wrong_size(count: Row, rows: list[list[str]]) -> Fault:
    side, found = count.numbers[0], f"{len(rows)} rows and {sum(map(len, rows))} cells"
    return Fault(count.line, f"the size is {side}x{side}, but the board has {found}")
