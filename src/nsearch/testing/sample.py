"""The part of a large space that is checked: all near the goal, and Hypothesis's picks."""

from collections.abc import Hashable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import islice
from math import inf, isfinite
from typing import Any

from attrs import Factory, define
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

from nsearch.errors import LimitReached
from nsearch.results import Solution
from nsearch.testing.arithmetic import exceeds, rounding_error
from nsearch.testing.distances import distances_along, expansions_for, optimal_solution
from nsearch.testing.estimator import Estimator
from nsearch.testing.graph import Graph
from nsearch.testing.puzzle import Puzzle
from nsearch.testing.settings import quiet_settings
from nsearch.testing.state_space import NEAR_STATES, GraphBuilder
from nsearch.testing.strategies import LONGEST_WALK, quickly_solved, walks

NEAR_TILES = 25 * NEAR_STATES  # Huge boards get fewer, to fit in memory.


class _OverestimateError(Exception):
    """Tells Hypothesis to stop looking and start shrinking."""


@define
class Sampler:
    """Adds states to a graph, each with an optimal route and the moves along the way."""

    puzzle: Puzzle
    estimator: Estimator
    tolerance: float | None
    max_nodes: int
    builder: GraphBuilder = Factory(
        lambda self: GraphBuilder(self.puzzle.problem, self.puzzle.problem.predecessors),
        takes_self=True,
    )
    unsolved: int = 0
    _near: int = 0
    _verdicts: dict[Hashable, bool] = Factory(dict)
    _tightest: list[tuple[float, int, Hashable]] = Factory(
        list
    )  # A heap: by margin, then the newest.

    def graph(self, max_states: int, examples: int, random_seed: int) -> Graph:
        routes = self._routes_from_starts(max_states)
        self._cover_near_goal(routes, max_states)
        self._add(routes)
        self._sample(self._walks(routes), examples, random_seed)
        return self.builder.graph(complete=False)

    def _routes_from_starts(self, max_states: int) -> list[Hashable]:
        """Return the states on an optimal route from each start, or just the start, goal first."""
        states: list[Hashable] = []
        budget = expansions_for(self.puzzle, max_states)
        for start in self.puzzle.problem.starts:
            found = self._solved(start, budget)
            states += [start] if found is None else reversed(found.states)
        return states

    def _cover_near_goal(self, routes: list[Hashable], max_states: int) -> None:
        problem, board = self.puzzle.problem, self.puzzle.goal_board
        goals = problem.goals or filter(problem.is_goal, routes)
        most = NEAR_STATES if board is None else NEAR_TILES // len(board.tiles)
        self.builder.spread(goals, min(max_states, most, NEAR_STATES))
        self._near = len(self.builder.states)

    def _sample(
        self, drawn: st.SearchStrategy[list[Hashable]], examples: int, random_seed: int
    ) -> None:
        """Draw half the examples, and find the rest beside those with the smallest margins.

        Hypothesis's own `target` is no help here: it varies only the last few steps of a walk.
        """
        steered = examples // 2
        probe = partial(self._probe, drawn, examples - steered, random_seed)
        if not probe(Phase.generate):
            for state in islice(self._beside_tightest(), steered):
                if self._overestimates_at(state):
                    break
        elif not self._is_refuted_nearby():  # Shrinking is slow, and could find nothing nearer.
            probe(Phase.generate, Phase.shrink)

    def _probe(
        self,
        drawn: st.SearchStrategy[list[Hashable]],
        examples: int,
        random_seed: int,
        *phases: Phase,
    ) -> bool:
        """Tell whether Hypothesis finds an overestimate."""

        def probe(walk: list[Hashable]) -> None:
            self._add(walk)
            if self._overestimates_at(walk[-1]):
                raise _OverestimateError

        chosen = settings(quiet_settings(), max_examples=examples, phases=phases)
        try:
            seed(random_seed)(chosen(given(drawn)(probe)))()
        except _OverestimateError:
            return True
        return False

    def _overestimates_at(self, state: Hashable) -> bool:
        if state not in self._verdicts:
            margin, self._verdicts[state] = self._measure(state)
            if isfinite(margin) and self._is_far(state):
                heappush(self._tightest, (margin, -self.builder.number(state), state))
        return self._verdicts[state]

    def _is_refuted_nearby(self) -> bool:
        graph = self.builder.graph(complete=False)
        h = self.estimator.one_by_one(graph.states[: self._near])
        tolerance = graph.rounding_error() if self.tolerance is None else self.tolerance
        return bool(exceeds(h, graph.distances[: self._near], tolerance).any())

    def _beside_tightest(self) -> Iterator[Hashable]:
        problem = self.puzzle.problem
        while self._tightest:
            *_, state = heappop(self._tightest)
            for moves in filter(None, (problem.predecessors, problem.successors)):
                for _, neighbour, _ in moves(state):
                    if neighbour not in self._verdicts and self._is_far(neighbour):
                        yield neighbour

    def _is_far(self, state: Hashable) -> bool:
        """Margins are small near the goal whatever the heuristic, and nothing is new there."""
        return self.builder.number(state) >= self._near

    def _walks(self, origins: list[Hashable]) -> st.SearchStrategy[list[Hashable]]:
        problem = self.puzzle.problem
        if (board := self.puzzle.goal_board) is not None:
            return quickly_solved(board).map(lambda drawn: [drawn])
        onward = walks(st.sampled_from(origins), problem.successors, LONGEST_WALK)
        if problem.predecessors is None or problem.accepts is not None:
            return onward
        return walks(st.sampled_from(problem.goals), problem.predecessors, LONGEST_WALK) | onward

    def _measure(self, state: Hashable) -> tuple[float, bool]:
        """Return distance minus h, and whether h overestimates anywhere on an optimal route."""
        found = self._solved(state, self.max_nodes)
        if found is None:
            return inf, False
        route = list(found.states)
        self._add(route)
        distances = distances_along(self.puzzle, found)
        h = self.estimator.one_by_one(route)
        tolerance = rounding_error(len(route)) if self.tolerance is None else self.tolerance
        return float(distances[0] - h[0]), bool(exceeds(h, distances, tolerance).any())

    def _solved(self, state: Hashable, max_nodes: int) -> Solution[Any, Any] | None:
        try:
            return optimal_solution(self.puzzle, state, max_nodes)
        except LimitReached:
            self.unsolved += 1
            return None

    def _add(self, states: list[Hashable]) -> None:
        for state in states:
            self.builder.expand(state)
