"""Reads a board's tiles and shape from text or sequences."""

from math import isqrt
from typing import Any

from nsearch.puzzles.tiles.geometry import Shape, Tiles


class ShapeUnknown(ValueError):
    """The tiles come in one flat list, and their number is not a square."""


def read_tiles(value: Any, shape: Shape | None = None) -> tuple[Tiles, Shape]:
    if isinstance(value, str):
        value = [[int(t) for t in (r.split() if " " in r else r)] for r in value.split("/")]
        value = value[0] if len(value) == 1 else value
    if hasattr(value[0], "__len__"):
        shape = len(value), len(value[0])
        value = [tile for row in value for tile in row]
    tiles = tuple(map(int, value))
    if shape is None:
        side = isqrt(len(tiles))
        if side * side != len(tiles):
            raise ShapeUnknown(f"{len(tiles)} tiles make no square")
        shape = side, side
    if sorted(tiles) != list(range(shape[0] * shape[1])):
        raise ValueError("a tile is repeated or missing")
    return tiles, shape
