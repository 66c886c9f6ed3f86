"""The functions that a puzzle is compiled from, and what can be told of them without numba."""

from collections.abc import Callable
from typing import Any, TypeAlias

from attrs import frozen

from nsearch.primitives.markers import CannotCompile

Refuse: TypeAlias = Callable[[CannotCompile], None]


def _same(value: Any) -> Any:
    return value


@frozen
class Source:
    """A puzzle as functions over integers or tuples of them, and the way to and from those."""

    successors: Any
    predecessors: Any
    accepts: Any
    heuristic: Any
    encode: Callable[[Any], Any] = _same
    decode: Callable[[Any], Any] = _same

    def functions(self) -> list[Any]:
        given = self.successors, self.predecessors, self.accepts
        return [*(each for each in given if each is not None), *functions_in(self.heuristic)]


def is_jitted(function: object) -> bool:
    return hasattr(function, "py_func")


def unjitted(function: Any) -> Any:
    """Return the Python behind an `njit` function, or behind a heuristic made from such."""
    return function.py_func if is_jitted(function) else getattr(function, "in_python", function)


def functions_in(heuristic: Any) -> tuple[Any, ...]:
    """Return the user's functions that a heuristic is made from."""
    return () if heuristic is None else getattr(heuristic, "functions", (heuristic,))


def name_of(function: Any) -> str:
    return f"`{getattr(function, '__name__', type(function).__name__)}`"
