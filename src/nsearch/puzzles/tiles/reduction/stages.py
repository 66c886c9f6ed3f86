"""The order in which tiles are placed."""

from collections.abc import Iterator
from itertools import product

from attrs import frozen

from nsearch.puzzles.tiles.geometry import Shape, steps_between

ZONE_CELLS = 6


@frozen
class Stage:
    """Bring one tile to any of some cells, without moving the tiles that are fixed by then.

    The last tile of a line cannot pass the one before it. So that one is only brought into a zone
    of two cells by three, and is `held` there while the last is fetched. They go home together.
    """

    tile: int
    ends: tuple[int, ...]
    fixes: tuple[int, ...] = ()  # The tiles that never move again once it is done.
    held: int | None = None
    zone: tuple[int, ...] = ()


@frozen
class Plan:
    """The choices that the order of the stages leaves open."""

    begins_at_last_cell: bool
    turns_when_square: bool  # From rows to columns, or back.
    is_backward: bool  # The goal is led to the start.


PLANS = [Plan(*choices) for choices in product((False, True), repeat=3)]


def stages(shape: Shape, blank: int, plan: Plan) -> Iterator[Stage]:
    """Take the longer side down first, towards the blank's home, until no side is over two."""
    columns = shape[1]
    grid = [list(range(row * columns, (row + 1) * columns)) for row in range(shape[0])]
    latest = grid[-1][-1] if plan.begins_at_last_cell else 0
    while max(len(grid), len(grid[0])) > 2:
        if len(grid) < len(grid[0]) + plan.turns_when_square:
            grid = [list(line) for line in zip(*grid, strict=True)]
        if 2 * next(at for at, line in enumerate(grid) if blank in line) < len(grid) - 1:
            grid.reverse()
        if steps_between(latest, grid[0][-1], columns) < steps_between(latest, grid[0][0], columns):
            grid = [line[::-1] for line in grid]  # Set out from where the last line ended.
        yield from _first_line(grid)
        latest = grid.pop(0)[-1]
    rest = [cell for line in grid for cell in line if cell != blank]
    yield from map(_single, sorted(rest, key=lambda cell: -steps_between(cell, blank, columns)))


def _first_line(grid: list[list[int]]) -> Iterator[Stage]:
    if len(grid[0]) == 1:
        yield _single(grid[0][0])
        return
    *others, held, last = grid[0]
    zone = tuple(cell for line in grid[:3] for cell in line[-2:])
    yield from map(_single, others)
    yield Stage(held, ends=zone)
    yield Stage(last, ends=(last,), fixes=(held, last), held=held, zone=zone)


def _single(tile: int) -> Stage:
    return Stage(tile, ends=(tile,), fixes=(tile,))
