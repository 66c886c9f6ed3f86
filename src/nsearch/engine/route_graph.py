"""The moves between the states that a search has expanded, for finding more routes than one."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple

from attrs import Factory, define

from nsearch.engine.assembly import BestFirst
from nsearch.engine.numbers import costs_no_more, plain
from nsearch.engine.search_tree import SearchTree
from nsearch.runtime.meter import Meter


class Arrival(NamedTuple):
    """A move into a state."""

    move: Any
    origin: Any
    cost: float


@define
class RouteGraph:
    """The search must keep its tree. Moves are listed only once they are asked about."""

    search: BestFirst
    meter: Meter
    _arrivals: defaultdict[Any, list[Arrival]] = Factory(lambda: defaultdict(list))
    _listed: set[Any] = Factory(set)
    _read: int = 0  # How many of the tree's states have been looked at.

    @property
    def tree(self) -> SearchTree:
        assert isinstance(self.search.tree, SearchTree)
        return self.search.tree

    def arrivals(self, state: Any) -> list[Arrival]:
        """Return the moves into a state from those that were reached."""
        search, problem = self.search, self.search.task.problem
        if problem.has_unit_moves and problem.predecessors is not None:
            return [
                Arrival(move, origin, cost)
                for move, origin, cost in problem.moves(backward=not search.backward)(state)
                if search.cost_of(origin) is not None and not problem.is_goal(origin)
            ]
        if self._read < len(self.tree.states):
            self._list_moves()
        return self._arrivals.get(state, [])

    def best_arrivals(self, state: Any, moves: int) -> Iterator[Arrival]:
        """Yield those that lie on a cheapest route to it, which has about so many moves."""
        best = self.search.cost_of(state)
        for arrival in self.arrivals(state):
            if costs_no_more(self.search.cost_of(arrival.origin) + arrival.cost, best, moves):
                yield arrival

    def _list_moves(self) -> None:
        search = self.search
        moves = search.task.problem.moves(backward=search.backward)
        while self._read < len(self.tree.states):
            self.meter.check()
            state = search.backend.unpack(self.tree.states[self._read])
            if state not in self._listed:  # A state that was reopened is in the tree twice.
                for move, child, cost in moves(state):
                    if cost < inf:
                        self._arrivals[child].append(Arrival(move, state, plain(cost)))
                self._listed.add(state)
            self._read += 1
