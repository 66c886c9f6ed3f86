"""A puzzle laid out in arrays: numbered states, the moves between them, and their distances."""

from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.engine.assembly import assemble
from nsearch.engine.kit import Kit, never
from nsearch.engine.plan import ALGORITHMS
from nsearch.engine.problem import MISSING, Problem
from nsearch.engine.trails import retrace
from nsearch.protocols import Successors
from nsearch.runtime.meter import Meter

Numbers: TypeAlias = NDArray[np.integer[Any]]
Reals: TypeAlias = NDArray[np.float64]


@frozen(eq=False)
class Edges:
    """Move `i` leads from state number `sources[i]` to `targets[i]`, and costs `costs[i]`."""

    sources: Numbers
    targets: Numbers
    costs: Reals

    def __add__(self, other: "Edges") -> "Edges":
        return Edges(
            np.concatenate([self.sources, other.sources]),
            np.concatenate([self.targets, other.targets]),
            np.concatenate([self.costs, other.costs]),
        )

    def reversed(self) -> "Edges":
        return Edges(self.targets, self.sources, self.costs)

    def as_successors(self, count: int) -> Successors:
        """Return the moves as a puzzle for the engine, whose states are the numbers."""
        order = np.argsort(self.sources, kind="stable")
        firsts = np.searchsorted(self.sources[order], np.arange(count + 1)).data
        targets, costs = self.targets[order].data, self.costs[order].data

        def successors(number: int) -> Any:
            edges = slice(firsts[number], firsts[number + 1])
            return zip(targets[edges], targets[edges], costs[edges], strict=True)

        return successors


@frozen(eq=False, repr=False)
class Graph:
    """In a `complete` graph the distances are exact, and infinite at dead ends.

    In any other they are the costs of the best routes known, so they can refute but not prove.
    """

    states: Sequence[Any]
    edges: Edges
    goals: Numbers
    distances: Reals
    complete: bool

    def route(self, number: int) -> list[Any]:
        """Return the states on the best known route from a state that has one."""
        numbers = retrace(number, set(self.goals.tolist()), self.distances.item, self._successors)
        return [self.states[each] for each in reversed(numbers)]

    @cached_property
    def _successors(self) -> Successors:
        return self.edges.as_successors(len(self.states))


def distances_to(goals: Sequence[int], edges: Edges, count: int) -> Reals:
    """Run the engine's Dijkstra back from the goals."""
    backward = edges.reversed().as_successors(count)
    problem = Problem(tuple(goals), MISSING, never, backward, None, False, None)
    with Meter() as meter:
        kit = Kit(problem, None, meter)
        search = assemble(kit, ALGORITHMS["dijkstra"], endless=True, routes=False)
        search.begin()
        search.run()
    distances = np.full(count, inf)
    distances[list(search.visited)] = list(search.visited.values())
    return distances
