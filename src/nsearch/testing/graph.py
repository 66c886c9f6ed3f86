"""A puzzle laid out in arrays: numbered states, the moves between them, and their distances."""

from collections.abc import Hashable, Iterable, Sequence
from math import inf
from typing import Any, Protocol, TypeAlias

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.api.arguments import AnyOf
from nsearch.api.explore import explore
from nsearch.api.solve import solve
from nsearch.protocols import Heuristic, Successors
from nsearch.testing.arithmetic import Values, any_rounded, exact_values, rounding_error

Indices: TypeAlias = NDArray[np.integer[Any]]


class CompiledStates(Protocol):
    """States that are held in a form which compiled code can estimate."""

    def estimates(self, heuristic: Heuristic) -> Values:
        """Estimate every state, or raise `CannotCompile`."""


@frozen(eq=False)
class Edges:
    """Move `i` leads from state number `sources[i]` to `targets[i]`, and costs `costs[i]`."""

    sources: Indices
    targets: Indices
    costs: Values

    def as_successors(self, count: int) -> Successors:
        """Return the moves as a puzzle for the engine, whose states are the numbers."""
        order = np.argsort(self.sources, kind="stable")
        firsts = np.searchsorted(self.sources[order], np.arange(count + 1)).data
        targets, costs = self.targets[order].data, self.costs[order].tolist()

        def successors(number: int) -> Iterable[tuple[int, int, float]]:
            edges = slice(firsts[number], firsts[number + 1])
            return zip(targets[edges], targets[edges], costs[edges], strict=True)

        return successors

    def distances_to(self, goals: list[int], count: int) -> Values:
        backward = Edges(self.targets, self.sources, self.costs).as_successors(count)
        reached = explore(AnyOf(*goals), successors=backward, progress=False)
        return exact_values([reached.get(number, inf) for number in range(count)])


@frozen(eq=False, repr=False)
class Graph:
    """In a `complete` graph the distances are exact, and infinite at dead ends.

    In any other they are the costs of the best routes known, so they can refute but not prove.
    """

    states: Sequence[Hashable]
    edges: Edges
    goals: Indices
    distances: Values
    complete: bool

    def route(self, number: int) -> list[Hashable]:
        """Return the states on the best known route from a state that has one."""
        goals, moves = AnyOf(*self.goals.tolist()), self.edges.as_successors(len(self.states))
        found = solve(number, goals, successors=moves, heuristic=self.distances.item)
        return [self.states[each] for each in found.states]

    def rounding_error(self) -> float:
        """Return the relative error that adding up a route can put into a distance."""
        costs = self.edges.costs
        if not any_rounded(costs):
            return rounding_error(0)
        most_moves = self.distances[self.distances < inf].max() / costs[costs > 0].min()
        return rounding_error(int(min(most_moves, len(self.states))))
