"""Operations that are a few machine instructions when compiled; see `compiled.intrinsics`."""

from functools import cache
from operator import mul
from typing import Any

WORD_MASK = (1 << 64) - 1
GOLDEN = 0x9E3779B97F4A7C15


def popcount(mask: int) -> int:
    return mask.bit_count()


def lowest_bit(mask: int) -> int:
    """Return the index of the lowest set bit."""
    return (mask & -mask).bit_length() - 1


def fingerprint(state: int | tuple[int, ...]) -> int:
    """Hash a word or a tuple of words to 32 bits, the same interpreted as compiled."""
    words = state if isinstance(state, tuple) else (state,)
    total = sum(map(mul, words, multipliers(len(words)))) & WORD_MASK
    return ((total ^ total >> 32) * GOLDEN & WORD_MASK) >> 32


@cache
def multipliers(count: int) -> list[int]:
    return [pow(0xD1342543DE82EF95, place + 1, 1 << 64) for place in range(count)]


def is_less(first: tuple[float, ...], second: tuple[float, ...]) -> bool:
    """Compare tuples of numbers that are 0 or more. Compiled, it is one long subtraction."""
    return first < second


def prefetch(column: Any, index: int) -> None:
    """Start fetching an item from memory, so that reading it later does not wait."""
