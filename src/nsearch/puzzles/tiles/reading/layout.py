"""Decides which rows belong to one board, and which only stand above it.

Files mark the end of a board in many ways, or not at all, so the tiles decide: a row whose tiles
are all new carries the board on, and one that repeats them starts the next. The opening lines can
be read in several ways: `2 3` is a size or a row, and `12` is a count, a tile or two tiles. Each
way is tried, and the one with the fewest faults is taken.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, tee
from math import inf
from typing import NamedTuple, TypeAlias

from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.reading.cells import count_faults, is_blank
from nsearch.puzzles.tiles.reading.entries import Entry, Fault, Grid, Row
from nsearch.puzzles.tiles.reading.rows import WHOLE_BOARD, are_successive, is_nearly_board, tidied

_Tokens: TypeAlias = Iterator[Row | Entry]
_Split: TypeAlias = Callable[[list[str]], list[str]]

_SMALLEST_SQUARE = 4


class _Guess(NamedTuple):
    """One way to read the lines that come next."""

    headers: list[Row]  # Sizes, counts and the labels of columns.
    rows: list[Row]
    cells: list[list[str]]
    size: Shape | None
    following: Row | Entry | None

    @property
    def is_number(self) -> bool:
        return len(self.rows) == 1 and bool(self.rows[0].numbers)

    @property
    def is_closed(self) -> bool:
        """Whether more than the tiles show that the board ends here."""
        return bool(self.size) or not isinstance(self.following, Row) or self.following.after_gap

    def faults(self) -> float:
        if self.is_number:
            return inf
        cells = list(chain.from_iterable(self.cells))
        ragged = sum(len(row) != len(self.cells[0]) for row in self.cells)
        is_wrong_size = self.size is not None and self.size[0] * self.size[1] != len(cells)
        return count_faults(cells) + ragged + is_wrong_size

    def odd_numbers(self, places: tuple[int, ...]) -> list[Row]:
        """Return the numbers above that are not the side, the cells, the tiles or the place."""
        cells = sum(map(len, self.cells))
        known = (*places, cells, cells - 1, cells**0.5)
        return [
            row for row in self.headers if len(row.numbers) == 1 and row.numbers[0] not in known
        ]


def gather_boards(tokens: Iterable[Row | Entry], pairs: bool) -> Iterator[Entry]:
    """Yield each board, checked against the numbers above it."""
    (tokens,) = tee(tokens, 1)
    if _is_table_header(list(islice(_ahead(tokens), 2))):
        next(tokens)
    numbered = _are_numbered(islice(_ahead(tokens), 3))
    count: Row | None = None
    place = 0
    while first := next(_ahead(tokens), None):
        place += 1
        if isinstance(first, Entry):
            next(tokens)
            yield first
            continue
        places = (place, (place + 1) // 2) if pairs else (place,)
        guess = _best_guess(first, tokens, places)
        taken = list(islice(tokens, len(guess.headers) + len(guess.rows)))
        odd = guess.odd_numbers(places) if guess.headers else []
        if place == 1 and odd and not _lacks_rows(odd[0].numbers[0], guess.cells):
            count = odd.pop(0)
        role = next((row.role for row in reversed(taken) if row.role), None)
        pairs = pairs or role in ("goal", "end")
        yield Entry(_board(guess, odd, numbered), role)
    if count and (total := count.numbers[0]) != place and not (pairs and 2 * total == place):
        cause = f"{total} is neither the size of a board nor the number of boards ({place})"
        yield Entry(Fault(count.line, cause))


def _ahead(tokens: _Tokens) -> _Tokens:
    """Go over the tokens of a `tee` without using them up."""
    return tee(tokens)[1]


def _best_guess(first: Row, tokens: _Tokens, places: tuple[int, ...]) -> _Guess:
    plain = _guess([], tokens, list)
    is_one_line = len(plain.rows) == 1 and len(first.cells) >= WHOLE_BOARD
    if is_one_line or (not plain.faults() and (plain.is_closed or not _may_be_header(first))):
        return plain

    def doubts(guess: _Guess) -> tuple[float, int, bool]:
        odd = len(guess.odd_numbers(places))
        may_be_count = odd > 0 and places[0] == 1
        return guess.faults() + odd - may_be_count, odd, not guess.is_closed

    return min(_guesses(tokens), key=doubts)


def _guesses(tokens: _Tokens) -> Iterator[_Guess]:
    """Read the board under no header, one or two, with each way to split its rows."""
    headers: list[Row] = []
    for row in islice(_ahead(tokens), 3):
        if isinstance(row, Entry):
            return
        for split in list, _spelled, _without_index:
            guess = _guess(headers, tokens, split)
            if _labels_fit(guess, split is _without_index):
                yield guess
        if not _may_be_header(row):
            return
        headers = [*headers, row]


def _guess(headers: list[Row], tokens: _Tokens, split: _Split) -> _Guess:
    """Take rows from under the headers, until the board ends."""
    size: Shape | None = None
    for header in headers:
        size = header.numbers if len(header.numbers) == 2 else header.size or size
    rows: list[Row] = []
    grid: list[list[str]] = []
    seen: set[str] = set()
    following = None
    for token in islice(_ahead(tokens), len(headers), None):
        if isinstance(token, Entry) or (
            rows and _starts_another(token, split(token.cells), grid, seen, size)
        ):
            following = token
            break
        size = token.size or size
        rows.append(token)
        grid.append(split(token.cells))
        seen.update(filter(None, grid[-1]))
    return _Guess(headers, rows, tidied(grid), size, following)


def _starts_another(
    row: Row, cells: list[str], grid: list[list[str]], seen: set[str], size: Shape | None
) -> bool:
    first, height = grid[0], len(grid)
    if row.size or (row.role and row.after_gap):
        return True
    repeats = sum(map(seen.__contains__, cells))
    if len(cells) == len(first) == 1:
        return height > 1 and (row.after_gap or (repeats > 0 and height >= _SMALLEST_SQUARE))
    if row.numbers and size and height == size[0]:
        return True
    if len(cells) == len(first) and not repeats:
        return False
    if row.after_gap or (height == 1 and _is_whole(first)) or _is_whole(cells):
        return True
    # What is left is a damaged row, or the next board with nothing between the two.
    width = len(first) - first.count("")
    is_full = height >= (size[0] if size else width) or (height == 1 and width >= _SMALLEST_SQUARE)
    if row.numbers and len(cells) != len(first):
        return is_full or repeats == len(cells) or f"{cells[0]}.0" in seen
    return is_full and 2 * repeats > len(cells) - cells.count("")


def _board(guess: _Guess, odd: list[Row], numbered: bool) -> Grid | Fault:
    lines = [row.line for row in guess.rows]
    if guess.is_number:
        return Fault(lines[0], "a size or count with no board after it, or a broken board")
    if odd:
        side, cells = odd[0].numbers[0], sum(map(len, guess.cells))
        found = f"{len(guess.cells)} rows and {cells} cells"
        return Fault(odd[0].line, f"the size is {side}x{side}, but the board has {found}")
    return Grid(lines[0], lines, guess.cells, guess.size, numbered)


def _spelled(cells: list[str]) -> list[str]:
    """Read a lone word such as `12` as two tiles."""
    return list(cells[0]) if len(cells) == 1 else cells


def _without_index(cells: list[str]) -> list[str]:
    at = cells.index(next(filter(None, cells)))
    return cells[:at] + cells[at + 1 :] if any(cells[at + 1 :]) else cells


def _labels_fit(guess: _Guess, has_index: bool) -> bool:
    """Tell whether the labels of columns, and the index of rows, frame a grid."""
    widths = [sum(map(bool, row.cells)) for row in guess.headers if not row.numbers]
    if widths and not (len(guess.cells) > 1 and widths == [len(guess.cells[0])]):
        return False
    if not has_index:
        return not (widths and guess.rows[0].after_gap)
    # The first column of a small board may count up by chance.
    is_sure = bool(widths) or sum(map(len, guess.cells)) >= WHOLE_BOARD
    return is_sure and are_successive([next(filter(None, row.cells)) for row in guess.rows])


def _is_table_header(opening: list[Row | Entry]) -> bool:
    """Tell whether the first row is labels or a count, over records or numbered lines."""
    match opening:
        case [Row(role=None) as first, Entry(role=None)]:
            return _may_be_header(first) and bool(first.numbers or count_faults(first.cells))
        case [Row(cells=["", "0", "1", *_]), Row(cells=["0", *_], after_gap=True)]:
            return True
        case [Row(cells=cells) as first, Row(after_gap=False) as second]:
            return len(second.cells) - 1 == len(cells) >= WHOLE_BOARD and _may_be_header(first)
    return False


def _may_be_header(row: Row) -> bool:
    labels = list(filter(None, row.cells))
    return bool(row.numbers) or (labels[0] in ("0", "1", "a", "x") and are_successive(labels))


def _is_whole(cells: list[str]) -> bool:
    """Tell a board on one line, perhaps after its number, from a row of a large board."""
    return len(cells) >= WHOLE_BOARD and any(map(is_blank, cells)) and is_nearly_board(cells)


def _are_numbered(opening: Iterable[Row | Entry]) -> bool:
    """Tell whether two boards open with successive instance numbers, as the rest will then."""
    lines = [row.cells for row in opening if isinstance(row, Row) and not row.numbers][:2]
    numbers = [cells[0] for cells in lines if cells[0].isdecimal()]
    return are_successive(numbers) and any(map(count_faults, lines))


def _lacks_rows(side: int, rows: list[list[str]]) -> bool:
    return len(rows) > 1 and side in map(len, rows)
