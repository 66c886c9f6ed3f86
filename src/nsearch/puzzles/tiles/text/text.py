"""Reads the boards in lines of text: tokens, then headers, then layout, then cells."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TypeAlias

from nsearch.puzzles.tiles.geometry import Shape, Tiles
from nsearch.puzzles.tiles.text.cells import (
    BadRow,
    ShapeUnknown,
    is_square,
    read_flat,
    read_grid,
    shape_name,
    shapes_for,
)
from nsearch.puzzles.tiles.text.headers import Number, find_headers
from nsearch.puzzles.tiles.text.layout import Draft, draft_boards
from nsearch.puzzles.tiles.text.rows import WHOLE_BOARD, without_padding
from nsearch.puzzles.tiles.text.tokenizer import tokenize
from nsearch.puzzles.tiles.text.tokens import Fault

Reading: TypeAlias = tuple[Tiles, Shape]


def read_lines(lines: Iterable[str], shape: Shape | None) -> Iterator[Reading | ValueError]:
    """Yield each board, or the error in its place. Every error names its line."""
    drafts = draft_boards(find_headers(tokenize(lines)))
    opening = list(islice(drafts, 2))
    numbered = _are_numbered(opening, shape)
    count: Number | None = None
    place = 0
    for place, draft in enumerate(chain(opening, drafts), start=1):
        if isinstance(draft, Fault):
            yield draft.error()
            continue
        rows = without_padding([row.cells for row in draft.rows])
        unexplained = [each for each in draft.numbers if not _describes(each, rows, place)]
        if place == 1 and unexplained and not _lacks_rows(unexplained[0], rows):
            count = unexplained.pop(0)
        if unexplained:
            yield _wrong_size(unexplained[0], rows)
        else:
            yield _read_draft(draft, rows, shape, numbered)
    if count and count.value != place:
        cause = f"{count.value} is neither the size of a board nor the number of boards ({place})"
        yield Fault(count.line, cause).error()
    elif not place:
        yield ValueError("no board found: expected tiles, such as 283104765 or '1 2 3/4 5 0'")


def read_rows(rows: list[list[str]], shape: Shape | None, numbered: bool = False) -> Reading:
    """Read one board. A single row is a flat list, perhaps after an instance number."""
    if len(rows) > 1:
        return read_grid(rows, shape)
    cells = rows[0]
    if not _has_extra_cell(cells, shape):
        return read_flat(cells, shape)
    if not numbered:
        _refuse_two_readings(cells, shape)
    try:
        return read_flat(cells[1:], shape)
    except ValueError as error:
        kind = ShapeUnknown if shape is None else ValueError
        raise kind(f"{len(cells)} cells; after an instance number, {error}") from None


def _read_draft(
    draft: Draft, rows: list[list[str]], shape: Shape | None, numbered: bool
) -> Reading | ValueError:
    if draft.size and shape and draft.size.shape != shape:
        cause = f"the board is {shape_name(draft.size.shape)}, but should be {shape_name(shape)}"
        return Fault(draft.size.line, cause).error()
    try:
        return read_rows(rows, draft.size.shape if draft.size else shape, numbered)
    except ValueError as error:
        row = error.row if isinstance(error, BadRow) and len(rows) > 1 else 0
        kind = ShapeUnknown if isinstance(error, ShapeUnknown) else ValueError
        return kind(f"line {draft.rows[row].line}: {error}")


def _has_extra_cell(cells: list[str], shape: Shape | None) -> bool:
    rest = len(cells) - 1
    return rest == shape[0] * shape[1] if shape else rest >= WHOLE_BOARD and is_square(rest)


def _are_numbered(drafts: list[Draft | Fault], shape: Shape | None) -> bool:
    """Tell whether two boards open with successive instance numbers, as the rest will then."""
    lines = [draft.rows[0].cells for draft in drafts if isinstance(draft, Draft)]
    numbers = [int(cells[0][:9]) for cells in lines if cells[0].isdecimal()]
    if len(numbers) < 2 or numbers[0] + 1 != numbers[1]:
        return False
    return all(_has_extra_cell(cells, shape) for cells in lines) and not all(map(_is_board, lines))


def _refuse_two_readings(cells: list[str], shape: Shape | None) -> None:
    advice = f"if {cells[0]} is an instance number, put a colon after it"
    if shape is None and _is_board(cells):
        shapes = " or ".join(map(shape_name, shapes_for(len(cells))))
        raise ShapeUnknown(
            f"{len(cells)} cells make no square, so the shape is unknown. Put '/' between the "
            f"rows or give the shape ({shapes}); {advice}"
        )
    if cells[0] == cells[-1]:
        raise ValueError(f"one cell too many, either the first or the last; {advice}")


def _is_board(cells: list[str]) -> bool:
    """Tell whether all the cells together make a board that is not square."""
    for shape in shapes_for(len(cells))[:1]:
        with suppress(ValueError):
            return bool(read_flat(cells, shape))
    return False


def _describes(number: Number, rows: list[list[str]], place: int) -> bool:
    """Tell whether a number is the board's side, its cells, its tiles, or its place in the file."""
    cells = sum(map(len, rows))
    return number.value in (place, cells, cells - 1) or number.value**2 == cells


def _lacks_rows(number: Number, rows: list[list[str]]) -> bool:
    return len(rows) > 1 and number.value in map(len, rows)


def _wrong_size(number: Number, rows: list[list[str]]) -> ValueError:
    side = number.value
    found = f"{len(rows)} rows and {sum(map(len, rows))} cells"
    return Fault(number.line, f"the size is {side}x{side}, but the board has {found}").error()
