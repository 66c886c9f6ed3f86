"""Compares what adapters give with the users' Python source, for a sample of states.

Checked arithmetic catches an overflow in a user's own `njit` functions. This is for all else that
numba may do otherwise than Python, such as in `sum` or in a `register_jitable` function.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from time import perf_counter
from typing import Any

from attrs import Factory, define

from nsearch.compiled.containers.columns import Column
from nsearch.compiled.user_code.adapters import Closure, child_type
from nsearch.compiled.user_code.faithful import Faithful
from nsearch.compiled.user_code.layouts import Layout
from nsearch.primitives.markers import CannotCompile

FIRST_EXPANSIONS = 1 << 13  # A shorter search is not worth a check of its own.
SHARE_OF_TIME = 0.01


@define
class Audit:
    pack: Callable[[Any], Any]  # Gives a state as the adapters take it.
    first_states: Callable[[], Iterable[Any]]  # Each new adapter is tried on these.
    _checks: list[tuple[Faithful, Callable[[Any], Any], Callable[[Any], Any]]] = Factory(list)
    _next_check: float = 0

    def add_expander(self, function: Any, expand: Closure, layout: Layout, branching: int) -> None:
        def children(packed: Any) -> list[Any]:
            room = Column.zeros(branching, child_type(layout))
            return [(layout.unpack(to), cost) for _, to, cost in room[: expand.call(packed, room)]]

        self._add(function, expand, children, lambda triples: [each[1:] for each in triples])

    def add_value(self, function: Any, closure: Closure, read: Callable[[Any], Any]) -> None:
        self._add(function, closure, closure.call, read)

    def is_due(self, expanded: int) -> bool:
        return expanded >= FIRST_EXPANSIONS and perf_counter() >= self._next_check

    def check(self, state: Any) -> None:
        began = perf_counter()
        for check in self._checks:
            self._compare(state, *check)
        self._next_check = began + (perf_counter() - began) / SHARE_OF_TIME

    def _add(self, function: Any, closure: Closure, compiled: Any, read: Any) -> None:
        if isinstance(function, Faithful):  # The others are nsearch's own.
            self._checks.append((function, compiled, read))
            for state in self.first_states() if closure.is_new else ():
                self._compare(state, function, compiled, read)

    def _compare(self, state: Any, function: Faithful, compiled: Any, read: Any) -> None:
        with suppress(Exception):  # The search meets any error for itself, if it comes this way.
            function.difference(state, compiled(self.pack(state)), read)
        if function.copies.difference:
            raise CannotCompile(function.copies.difference)
