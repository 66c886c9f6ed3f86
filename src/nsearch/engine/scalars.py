"""Reads numpy's scalars as Python's numbers: a sum of `uint8` would wrap, and `float16` round."""

from typing import Any

from nsearch.inlining import inlinable
from nsearch.primitives.markers import when_compiled


@when_compiled(lambda number: True)
@inlinable
def is_plain(number: Any) -> bool:
    return type(number) is int or type(number) is float


@when_compiled(lambda number: number)
def plain(number: Any) -> Any:
    return number.item() if type(number).__module__ == "numpy" else number
