"""Numbers the orders in which a group's tiles can be read.

An order keeps its number if higher tiles are added at its end. So what is worked out here for one
count of tiles serves every lower count too.
"""

from itertools import permutations
from math import factorial

import numpy as np
from numpy.typing import NDArray

from nsearch.primitives.bits import popcount
from nsearch.primitives.markers import compilable

MOST_TILES = 8


def block_size(count: int) -> int:
    """The builder holds the orders of a block in whole 64-bit words."""
    return -(-factorial(count) // 64) * 64


def reorders(tiles: int) -> NDArray[np.uint16]:
    """Return, at [order, old, new] flattened, the order with its tile at `old` moved to `new`."""
    readings = np.array(list(permutations(range(tiles))), np.int8)
    readings = readings[np.argsort(_orders(readings))]
    rows = np.zeros((MOST_TILES, MOST_TILES, len(readings)), np.uint16)
    swaps = [
        _orders(readings[:, [*range(at), at + 1, at, *range(at + 2, tiles)]])
        for at in range(tiles - 1)
    ]
    for old in range(tiles):
        rows[old, old] = np.arange(len(readings))
        for new in range(old + 1, tiles):
            rows[old, new] = swaps[new - 1][rows[old, new - 1]]
        for new in reversed(range(old)):
            rows[old, new] = swaps[new][rows[old, new + 1]]
    return rows.transpose(2, 0, 1).ravel()


@compilable
def reorder_index(order: int, before_old: int, before_new: int) -> int:
    """The masks hold the tiles that are read before the moved one, in its old place and its new."""
    return (order * MOST_TILES + popcount(before_old)) * MOST_TILES + popcount(before_new)


def _orders(readings: NDArray[np.int8]) -> NDArray[np.int64]:
    """Each pair of tiles that is read the wrong way round adds its `inversion_weight`."""
    weights = np.array([inversion_weight(tile) for tile in range(readings.shape[1])])
    orders = np.zeros(len(readings), np.int64)
    for place in range(readings.shape[1]):
        lower_later = (readings[:, place + 1 :] < readings[:, place, None]).sum(axis=1)
        orders += weights[readings[:, place]] * lower_later
    return orders


def inversion_weight(higher: int) -> int:
    return factorial(higher)
