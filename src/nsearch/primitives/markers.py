"""Marks that tell the compiler about plain functions, without importing it."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

# Types for fields that never change. Code is made for each value, and is the faster for it.
Flag = Annotated[bool, "constant"]
Size = Annotated[int, "constant"]

unregistered: list[Callable[..., Any]] = []


def compilable(function: F) -> F:
    """Let compiled code call this function. Methods of parts need no mark."""
    unregistered.append(function)
    return function


def when_compiled(stand_in: Callable[..., Any]) -> Callable[[F], F]:
    """Compiled code that calls the marked function or method runs the stand-in instead."""

    def mark(function: F) -> F:
        function.__dict__["when_compiled"] = stand_in
        return compilable(function)

    return mark


def _give_up(*arguments: Any) -> None:
    raise NeedsInterpreter


interpreted_only = when_compiled(_give_up)


class NeedsInterpreter(Exception):
    """A compiled search met something that only the interpreted one can do or explain."""


class StartOver(Exception):
    """A compiled search outgrew its packing. The next attempt will have one that goes further."""


class CannotCompile(Exception):
    """Says why a user's functions must be interpreted."""
