"""The goals that have names, and which arrangements can reach which."""

from collections.abc import Callable
from functools import lru_cache

from nsearch.puzzles.tiles.geometry import BLANK, Shape, Tiles, steps_between


def _blank_last(shape: Shape) -> Tiles:
    return (*range(1, shape[0] * shape[1]), BLANK)


def _blank_first(shape: Shape) -> Tiles:
    return tuple(range(shape[0] * shape[1]))


def _spiral(shape: Shape) -> Tiles:
    rows, columns = shape
    grid = [tuple(range(row * columns, (row + 1) * columns)) for row in range(rows)]
    clockwise: list[int] = []
    while grid:
        clockwise += grid[0]
        grid = list(zip(*grid[1:], strict=True))[::-1]
    return tuple(tile for _, tile in sorted(zip(clockwise, _blank_last(shape), strict=True)))


GOALS: dict[str, Callable[[Shape], Tiles]] = {
    "blank-last": _blank_last,
    "blank-first": _blank_first,
    "spiral": _spiral,
}


def parity(tiles: Tiles, columns: int) -> int:
    """Return what no move changes: each is one swap and one step of the blank."""
    cells = list(tiles)
    swaps = 0
    for cell, tile in enumerate(cells):
        while tile != cell:
            cells[tile], tile = tile, cells[tile]
            swaps += 1
    return (swaps + steps_between(tiles.index(BLANK), 0, columns)) % 2


_goal_parity = lru_cache(parity)


def can_reach(tiles: Tiles, goal: Tiles, shape: Shape) -> bool:
    if 1 in shape:
        return [tile for tile in tiles if tile] == [tile for tile in goal if tile]
    return parity(tiles, shape[1]) == _goal_parity(goal, shape[1])


def explain_unreachable(tiles: Tiles, shape: Shape) -> str:
    """Say why a goal is out of reach, and which of the usual goals are not."""
    if 1 in shape:
        cause = "tiles in a single line cannot pass each other, and the goal has another order"
    else:
        cause = (
            "the start and the goal differ in parity. Every move is one swap and one step of the "
            "blank, so the swaps and the steps between two boards must be both even or both odd; "
            "here one is even and one is odd"
        )
    usual = [repr(name) for name, goal in GOALS.items() if can_reach(tiles, goal(shape), shape)]
    if usual:
        return f"{cause}. Is the goal right? This board can reach {' and '.join(usual)}"
    return f"{cause}. This board reaches none of the usual goals; are two tiles swapped?"
