"""Finds the faults of a heuristic on a graph, and the nearest counterexample to each."""

from contextlib import suppress
from math import inf
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.engine.request import price
from nsearch.errors import LimitReached
from nsearch.testing.distances import optimal_solution, plain
from nsearch.testing.estimator import Estimator
from nsearch.testing.graph import Graph, Numbers, Reals
from nsearch.testing.puzzle import Puzzle
from nsearch.testing.reports import Counterexample, Drop, Fault, Kind

TOLERANCE = 1e-9
ASKED_AGAIN = 100  # How many states are estimated twice, to see that the values repeat.
LARGEST_EXACT = 2.0**53


def exceeds(values: Reals, bounds: Reals, tolerance: float) -> NDArray[np.bool_]:
    """Compare whole numbers exactly, and allow others a relative error for rounding."""
    over = values > bounds
    high, low = values[over], bounds[over]
    whole = (high == np.floor(high)) & (low == np.floor(low)) & (high < LARGEST_EXACT)
    with np.errstate(invalid="ignore"):  # A bound may be minus infinity.
        over[over] = whole | ~(high <= low + tolerance * np.abs(low))
    return over


@frozen
class FaultFinder:
    puzzle: Puzzle
    estimator: Estimator
    graph: Graph
    h: Reals
    tolerance: float
    max_nodes: int

    def faults(self) -> dict[Kind, Fault]:
        """Return the faults found, the gravest first."""
        graph, h = self.graph, self.h
        edges = graph.edges
        steep = exceeds(h[edges.sources], self._bounds_across(), self.tolerance)
        failing: dict[Kind, Numbers] = {
            "not-repeatable": self._unrepeatable(),
            "nan": np.flatnonzero(np.isnan(h)),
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

    def _bounds_across(self) -> Reals:
        edges = self.graph.edges
        with np.errstate(invalid="ignore"):  # An infinite cost may meet an h of minus infinity.
            return edges.costs + self.h[edges.targets]

    def _unrepeatable(self) -> Numbers:
        count = len(self.h)
        numbers = np.random.default_rng(0).choice(count, min(count, ASKED_AGAIN), replace=False)
        again = self.estimator.estimates_in_python([self.graph.states[each] for each in numbers])
        return numbers[~np.isclose(again, self.h[numbers], self.tolerance, 0, equal_nan=True)]

    def _fault(self, kind: Kind, numbers: Numbers, steep: NDArray[np.bool_]) -> Fault:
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
        (move,), (cost,) = price([states[number], states[target]], self.puzzle.problem.successors)
        return Drop(move, states[target], cost, plain(self.h[target]))

    def _counterexample(self, kind: Kind, number: int, drop: Drop | None) -> Counterexample:
        state = self.graph.states[number]
        route, exact = self._best_route(number)
        moves, costs = price(route, self.puzzle.problem.successors)
        distance = sum(costs) if route else inf
        test = self._regression_test(kind, state, distance, drop)
        h = plain(self.h[number])
        return Counterexample(kind, state, h, distance, tuple(moves), exact, drop, test)

    def _best_route(self, number: int) -> tuple[list[Any], bool]:
        """Return a route to a goal, or no states, and whether none is better."""
        graph = self.graph
        if not graph.complete:
            with suppress(LimitReached):
                found = optimal_solution(self.puzzle, graph.states[number], self.max_nodes)
                return [] if found is None else list(found.states), True
        return graph.route(number) if graph.distances[number] < inf else [], graph.complete

    def _regression_test(self, kind: Kind, state: Any, distance: float, drop: Drop | None) -> str:
        call = self.estimator.call_text(state)
        if drop is not None:
            bound = f"{drop.cost} + {self.estimator.call_text(drop.state)}"
            return f"assert {call} <= {self._allowing_for_rounding(bound, drop.cost)}"
        if kind == "overestimate":
            return f"assert {call} <= {self._allowing_for_rounding(str(distance), distance)}"
        if kind == "not-repeatable":
            return f"assert len({{{call} for _ in range(100)}}) == 1"
        return f"assert {call} {'==' if kind == 'nonzero-at-goal' else '>='} 0"

    def _allowing_for_rounding(self, bound: str, cost: float) -> str:
        return bound if isinstance(cost, int) else f"({bound}) * (1 + {self.tolerance})"
