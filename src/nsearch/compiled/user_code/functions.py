"""The functions that a puzzle is compiled from, and what can be told of them without numba."""

import sys
from collections.abc import Callable
from itertools import chain
from typing import Any

from attrs import frozen

from nsearch.engine.abilities import offers
from nsearch.engine.heuristics import parts_of
from nsearch.primitives.with_args import WithArgs
from nsearch.protocols import WrapsFunctions


def _same(value: Any) -> Any:
    return value


@frozen
class Source:
    """A puzzle as functions over integers or tuples of them, and the way to and from those."""

    successors: Any
    predecessors: Any
    accepts: Any
    encode: Callable[[Any], Any] = _same
    decode: Callable[[Any], Any] = _same

    def functions(self) -> list[Any]:
        given = self.successors, self.predecessors, self.accepts
        return [each for each in given if each is not None]


def split(function: Any) -> tuple[Any, tuple[Any, ...]]:
    """Return a function, and the args that it is given after the state."""
    return (function.function, function.args) if isinstance(function, WithArgs) else (function, ())


def is_jitted(function: object) -> bool:
    """Go by the type, since `functools.wraps` copies an `njit` function's attributes."""
    dispatchers = getattr(sys.modules.get("numba.core.dispatcher"), "Dispatcher", ())
    return isinstance(split(function)[0], dispatchers)


def functions_in(heuristic: Any) -> tuple[Any, ...]:
    """Return the user's functions that a heuristic is made from."""
    parts = () if heuristic is None else parts_of(heuristic)
    inner = (part.functions if offers(part, WrapsFunctions) else [part] for part in parts)
    return tuple(chain.from_iterable(inner))


def name_of(function: Any) -> str:
    function, _ = split(function)
    return f"`{getattr(function, '__name__', type(function).__name__)}`"
