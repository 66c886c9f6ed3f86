"""Marks that tell the compiler about plain functions, without importing it."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

unregistered: list[Callable[..., Any]] = []


def compilable(function: F) -> F:
    """Let compiled code call this function. Methods of parts need no mark."""
    unregistered.append(function)
    return function


def interpreted_only(function: F) -> F:
    """Compiled code that calls this function or method raises `NeedsInterpreter` instead."""
    function.__dict__["interpreted_only"] = True
    return compilable(function)


class NeedsInterpreter(Exception):
    """A compiled search met something that only the interpreted one can do or explain."""
