"""The ways that a search fails. Bad input raises `ValueError` or `TypeError` instead."""

from collections.abc import Iterable
from typing import Any

from nsearch.results import Stats


class SearchError(Exception):
    """A well-formed problem that was not solved."""


class Unsolvable(SearchError):
    """It is proved that no goal can be reached."""


class LimitReached(SearchError):
    """The search stopped early. No solution costs less than `lower_bound`, if h is admissible."""

    def __init__(self, message: str, stats: Stats, lower_bound: float) -> None:
        super().__init__(message)
        self.stats = stats
        self.lower_bound = lower_bound

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.stats, self.lower_bound)


class NotCompiledWarning(UserWarning):
    """A search was given `numba.njit` functions but has to run interpreted."""


def unknown_name(kind: str, name: object, choices: Iterable[str]) -> str:
    """Word the message for a name that is not one of the choices."""
    return f"unknown {kind} {name!r}; choose from {', '.join(map(repr, choices))}"
