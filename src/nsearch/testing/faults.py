"""Finds the faults of a heuristic on a graph, and the nearest counterexample to each."""

from collections.abc import Hashable
from contextlib import suppress
from math import inf

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.engine.replay import replay
from nsearch.errors import LimitReached
from nsearch.testing.arithmetic import Values, any_rounded, exact, exceeds
from nsearch.testing.distances import optimal_solution
from nsearch.testing.estimator import Estimator
from nsearch.testing.graph import Graph, Indices
from nsearch.testing.puzzle import Puzzle
from nsearch.testing.reports import Counterexample, Drop, Fault, Kind

ASKED_AGAIN = 100  # How many states are estimated twice, to see that the values repeat.


@frozen
class FaultFinder:
    puzzle: Puzzle
    estimator: Estimator
    graph: Graph
    h: Values
    tolerance: float
    max_nodes: int

    def faults(self) -> dict[Kind, Fault]:
        """Return the faults found, the gravest first."""
        graph, edges, h = self.graph, self.graph.edges, self.h
        unrepeatable = self._unrepeatable()
        with np.errstate(invalid="ignore"):  # An estimate may be NaN.
            steep = exceeds(h[edges.sources], edges.costs + h[edges.targets], self.tolerance)
            failing: dict[Kind, Indices] = {
                "not-repeatable": unrepeatable,
                "nan": np.flatnonzero(h != h),
                "negative": np.flatnonzero(h < 0),
                "nonzero-at-goal": graph.goals[h[graph.goals] > 0],
                "overestimate": np.flatnonzero(exceeds(h, graph.distances, self.tolerance)),
                "inconsistent": np.unique(edges.sources[steep]),
            }
        return {
            kind: self._fault(kind, numbers, steep)
            for kind, numbers in failing.items()
            if len(numbers)
        }

    def _unrepeatable(self) -> Indices:
        count = len(self.h)
        numbers = np.random.default_rng(0).choice(count, min(count, ASKED_AGAIN), replace=False)
        first = self.h[numbers]
        again = self.estimator.one_by_one([self.graph.states[each] for each in numbers])
        differs = exceeds(first, again, self.tolerance) | exceeds(again, first, self.tolerance)
        return np.extract(differs | ((first != first) != (again != again)), numbers)

    def _fault(self, kind: Kind, numbers: Indices, steep: NDArray[np.bool_]) -> Fault:
        states = self.graph.states
        numbers = numbers[np.argsort(self.graph.distances[numbers], kind="stable")]
        nearest = int(numbers[0])
        drop = self._drop(nearest, steep) if kind == "inconsistent" else None
        return Fault(
            self._counterexample(kind, nearest, drop),
            len(numbers),
            self.graph.complete and kind != "not-repeatable",
            lambda: tuple(states[number] for number in numbers),
        )

    def _drop(self, number: int, steep: NDArray[np.bool_]) -> Drop:
        edges, states = self.graph.edges, self.graph.states
        target = int(edges.targets[steep & (edges.sources == number)][0])
        _, (move,), (cost,) = replay(
            [states[number], states[target]], self.puzzle.problem.successors
        )
        return Drop(move, states[target], cost, self.h.item(target))

    def _counterexample(self, kind: Kind, number: int, drop: Drop | None) -> Counterexample:
        state, h = self.graph.states[number], self.h.item(number)
        route, is_optimal = self._best_route(number)
        _, moves, costs = replay(route, self.puzzle.problem.successors)
        distance = sum(map(exact, costs)) if route else inf
        test = self._regression_test(kind, state, h, distance, drop)
        return Counterexample(kind, state, h, distance, tuple(moves), is_optimal, drop, test)

    def _best_route(self, number: int) -> tuple[list[Hashable], bool]:
        """Return a route to a goal, or no states, and whether none is better."""
        graph = self.graph
        if not graph.complete:
            with suppress(LimitReached):
                found = optimal_solution(self.puzzle, graph.states[number], self.max_nodes)
                return [] if found is None else list(found.states), True
        return graph.route(number) if graph.distances[number] < inf else [], graph.complete

    def _regression_test(
        self, kind: Kind, state: Hashable, h: float, distance: float, drop: Drop | None
    ) -> str:
        call = self.estimator.call_text(state)
        if kind == "not-repeatable":
            return f"assert len({{{call} for _ in range(100)}}) == 1"
        if drop is not None:
            bound = f"{drop.cost!r} + {self.estimator.call_text(drop.state)}"
            is_rounded = any_rounded((h, drop.cost, drop.h))
        elif kind == "overestimate":
            bound, is_rounded = repr(distance), any_rounded((h, distance))
        else:
            return f"assert {call} {'==' if kind == 'nonzero-at-goal' else '>='} 0"
        if is_rounded:
            bound = f"({bound}) * (1 + {self.tolerance:.2g})"
        return f"assert {call} <= {bound}"
