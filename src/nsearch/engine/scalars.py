"""Reads numpy's scalars as Python's numbers: a sum of `uint8` would wrap, and `float16` round."""

from typing import Any

from nsearch.inlining import inlinable
from nsearch.marks import idle_when_compiled


@idle_when_compiled
@inlinable
def plain(number: Any) -> Any:
    return number if type(number) is int or type(number) is float else _converted(number)


def _converted(number: Any) -> Any:
    return number.item() if type(number).__module__ == "numpy" else number
