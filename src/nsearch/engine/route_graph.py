"""The moves between the states that a search has expanded, for finding more routes than one."""

from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple

from attrs import Factory, define

from nsearch.engine.assembly import BestFirstSearch
from nsearch.engine.backend import Origins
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

    search: BestFirstSearch
    meter: Meter
    _origins: Origins | None = None
    _indexed: int = 0  # How many of the tree's states `_origins` covers.
    _arrivals: dict[Any, list[Arrival]] = Factory(dict)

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
        if self._origins is None:
            self._origins = search.backend.origins(search.loop, self.tree)
        if self._indexed < len(self.tree.states):
            self._origins.extend(self._indexed, self.meter)
            self._indexed = len(self.tree.states)
            self._arrivals.clear()
        if state not in self._arrivals:
            self._arrivals[state] = [
                Arrival(move, origin, plain(cost))
                for origin in dict.fromkeys(self._origins.of(state))
                for move, child, cost in problem.moves(backward=search.backward)(origin)
                if child == state and cost < inf
            ]
        return self._arrivals[state]

    def best_arrivals(self, state: Any, moves: int) -> Iterator[Arrival]:
        """Yield those that lie on a cheapest route to it, which has about so many moves."""
        best = self.search.cost_of(state)
        for arrival in self.arrivals(state):
            if costs_no_more(self.search.cost_of(arrival.origin) + arrival.cost, best, moves):
                yield arrival
