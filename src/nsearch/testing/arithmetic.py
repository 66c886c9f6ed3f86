"""Compares estimates with distances: exactly, unless one of them is a float."""

import sys
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from numbers import Rational
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nsearch.engine.numbers import plain

Values: TypeAlias = NDArray[np.int64] | NDArray[np.object_]
"""Costs or estimates: integers too small to overflow, or else what `exact` returns."""

LARGEST_WHOLE_FLOAT = 2**53  # Past this, a float is whole only because it was rounded.
OWN_ROUNDINGS = 8  # How often a heuristic or a cost is taken to round in its own formula.


def exact(number: Any) -> Any:
    """Return an int or a Fraction where the number is one, and otherwise a float."""
    if type(number) is float:
        return int(number) if number.is_integer() and abs(number) < LARGEST_WHOLE_FLOAT else number
    if isinstance(number := plain(number), Decimal) and number.is_finite():
        number = Fraction(number)
    if isinstance(number, Rational):
        return int(number.numerator) if number.denominator == 1 else number
    return exact(float(+number))  # The sign refuses text, which `float` would read.


def exact_values(numbers: list[Any]) -> Values:
    """Put numbers in an array without rounding any."""
    if set(map(type, numbers)) != {int}:
        numbers = list(map(exact, numbers))
    are_small = set(map(type, numbers)) == {int} and max(map(abs, numbers)) < LARGEST_WHOLE_FLOAT
    return np.array(numbers, np.int64 if are_small else object)


def any_rounded(numbers: Iterable[object]) -> bool:
    if isinstance(numbers, np.ndarray) and numbers.dtype != object:
        return False
    return any(isinstance(number, float) and isfinite(number) for number in numbers)


def rounding_error(additions: int) -> float:
    """Return the relative error that floats can have gathered after so many additions."""
    return (OWN_ROUNDINGS + additions) * sys.float_info.epsilon


@np.errstate(invalid="ignore")  # An estimate may be NaN.
def exceeds(values: Values, bounds: Values, tolerance: float) -> NDArray[np.bool_]:
    """Tell which values are above their bounds, allowing floats a relative error."""
    over: NDArray[np.bool_] = values > bounds
    if values.dtype == object or bounds.dtype == object:
        over[over] = [
            not (any_rounded((value, bound)) and value <= bound + tolerance * abs(bound))
            for value, bound in zip(values[over].tolist(), bounds[over].tolist(), strict=True)
        ]
    return over
