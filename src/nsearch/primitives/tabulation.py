"""Many tabulation (Zobrist) hashes of one state at once; see `compiled.extensions.tabulation`."""

from functools import reduce
from operator import xor
from typing import Any

from nsearch.primitives.bits import GOLDEN, WORD_MASK

LANES = 64  # A key has a byte for each of this many hashes, and so fills a line of the cache.
KEY = f"V{LANES}"
SCATTER = 0x2C1B3C6D
HALF_MASK = (1 << 32) - 1


def unordered_hash(keys: Any, values: Any, places: Any) -> int:
    """Combine `keys[n, values[places[n]]]` for each n, and hash the lanes in no order to 63 bits.

    Where the lanes are hashes of the symmetric images of a state, all those images hash alike.
    `keys` is a column of `KEY` items, and the others are columns of bytes.
    """
    chosen = (int.from_bytes(keys[n, values[place]]) for n, place in enumerate(places))
    scattered = [
        (lane + 1) * SCATTER & HALF_MASK for lane in reduce(xor, chosen, 0).to_bytes(LANES)
    ]
    mixed = [lane ^ lane >> 13 for lane in scattered]
    both = sum(mixed) << 32 | sum(lane * lane for lane in mixed) & HALF_MASK
    product = both * GOLDEN & WORD_MASK
    return (product ^ product >> 32) >> 1
