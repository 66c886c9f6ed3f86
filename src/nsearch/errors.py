"""The ways that a search fails. Bad input raises `ValueError` or `TypeError` instead."""

from collections.abc import Iterable
from typing import Any

from nsearch.results import Stats


class SearchError(Exception):
    """A well-formed problem that was not solved: the base of `Unsolvable` and `LimitReached`.

    >>> from nsearch import solve
    >>> try:
    ...     solve("213456780")
    ... except SearchError as error:
    ...     print(type(error).__name__)
    Unsolvable
    """


class Unsolvable(SearchError):
    """It is proved that no goal can be reached.

    >>> from nsearch import solve
    >>> solve(0, 5, successors=lambda n: [("next", (n + 1) % 3, 1)])
    Traceback (most recent call last):
    nsearch.errors.Unsolvable: no goal can be reached: the search ended after 3 expansions
    """


class GoalOfWrongType(Unsolvable, TypeError):
    """No goal can be reached, and the likely cause is that no state has the goal's type."""


class LimitReached(SearchError):
    """The search stopped early, at a limit on nodes, time or memory, or because it was cancelled.

    Attributes:
        stats: The work that it did.
        lower_bound: No solution costs less, if the heuristic never overestimates.

    >>> from nsearch import solve
    >>> try:
    ...     solve(0, 100, successors=lambda n: [("next", n + 1, 1)], max_nodes=10)
    ... except LimitReached as limit:
    ...     print(limit.stats.expanded, limit.lower_bound)
    10 9
    """

    def __init__(self, message: str, stats: Stats, lower_bound: float) -> None:
        super().__init__(message)
        self.stats = stats
        self.lower_bound = lower_bound

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.stats, self.lower_bound)


class NotCompiledWarning(UserWarning):
    """A search was given `numba.njit` functions but has to run interpreted.

    >>> import warnings
    >>> from numba import njit
    >>> from nsearch import solve
    >>> steps = njit(lambda n: [("add one", n + 1, 1)])
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     _ = solve(0, 2, successors=steps, heuristic=abs)
    >>> print(caught[0].message)
    the search runs interpreted: `abs` is not an njit function
    """


def unknown_name(kind: str, name: object, choices: Iterable[str]) -> str:
    """Word the message for a name that is not one of the choices."""
    return f"unknown {kind} {name!r}; choose from {', '.join(map(repr, choices))}"
