"""Keeps costs exact where they can be, and rounds bounds toward the safe side where not."""

from fractions import Fraction
from math import inf, nextafter, ulp
from sys import float_info
from typing import Any

EXACT_IN_A_FLOAT = 1 << 53
ROUNDING_MARGIN = 1e-12  # More than thousands of additions can round a float by, as a share.


def plain(number: Any) -> Any:
    """Read numpy's scalars as Python's numbers: a sum of `uint8` would wrap round."""
    return number.item() if type(number).__module__ == "numpy" else number


def exactly_addable(h: float, g: float) -> Any:
    """Return an estimate in a form whose sum with an exact cost does not round that cost."""
    if type(h) is not float or h == inf or isinstance(g, float):
        return h
    is_small = isinstance(g, int) and max(g, h) < EXACT_IN_A_FLOAT >> 2
    return h if is_small else Fraction(h)


def at_most_true(bound: float) -> float:
    """Lower a bound by all that rounding can have added to it."""
    return bound * (1 - ROUNDING_MARGIN) if isinstance(bound, float) and bound else bound or 0


def just_above(cost: float) -> float:
    """Return a float above the cost, however that was rounded."""
    return nextafter(float(cost) * (1 + ROUNDING_MARGIN), inf) if cost < float_info.max else inf


def ratio_of(cost: float, bound: float) -> float:
    """Divide, rounding up."""
    exact = Fraction(cost) / Fraction(bound)
    return float(exact) if float(exact) >= exact else nextafter(float(exact), inf)


def costs_no_more(cost: float, other: float, moves: int) -> bool:
    """Compare sums of about so many moves: exactly, or within their rounding if they are real."""
    if cost <= other:
        return True
    return (_is_rounded(cost) or _is_rounded(other)) and cost - other <= moves * ulp(other)


def _is_rounded(cost: float) -> bool:
    return isinstance(cost, float) and not cost.is_integer()
