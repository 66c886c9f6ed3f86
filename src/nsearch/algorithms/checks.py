"""Checks the numbers that set an algorithm or a limit."""

from math import inf
from numbers import Integral, Real
from typing import Any

from nsearch.engine.numbers import plain


def read_number(name: str, value: Any, least: int) -> Any:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if value != value or value < least:
        raise ValueError(f"{name} must be {least} or more, not {value!r}")
    return int(value) if isinstance(value, Integral) else plain(value)


def read_whole(name: str, value: Any, least: int = 1) -> int:
    if read_number(name, value, least) % 1 != 0:
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    return int(value)


def read_weight(weight: float) -> float:
    if (checked := read_number("weight", weight, 1)) == inf:
        raise ValueError("weight must be finite; algorithm='greedy' expands by h alone")
    return checked  # type: ignore[no-any-return]
