"""Lays out any puzzle as a graph, by following its moves."""

from array import array
from collections.abc import Iterable
from math import inf
from typing import Any

import numpy as np
from attrs import Factory, define

from nsearch.engine.faults import bad_cost, diagnose
from nsearch.engine.problem import Problem
from nsearch.protocols import Successors
from nsearch.testing.graph import Edges, Graph, distances_to
from nsearch.testing.puzzle import Puzzle
from nsearch.testing.tile_graph import MOST_CELLS, tile_graph

MAX_STATES = 2_000_000  # Enough for the 1,814,400 boards of 2x5.
NEAR_STATES = 100_000  # How many states around the goal are checked in a larger space.
SPARSEST_RANKS = 100  # A space is taken to use at least one in this many of its ranks.

_NO_GOAL = "no goal can be reached from the start, so there is no distance to compare with"
_NO_ROUTE = (
    "no route to a goal was found; pass a start nearer to one, give the puzzle predecessors, "
    "or raise max_states"
)


@define
class Links:
    """Edges in the making, in arrays that take far less room than lists."""

    sources: "array[int]" = Factory(lambda: array("i"))
    targets: "array[int]" = Factory(lambda: array("i"))
    costs: "array[float]" = Factory(lambda: array("d"))

    def edges(self) -> Edges:
        return Edges(np.array(self.sources), np.array(self.targets), np.array(self.costs))


@define
class GraphBuilder:
    """A graph in the making. States are numbered in the order that they are met."""

    problem: Problem
    states: list[Any] = Factory(list)
    numbers: dict[Any, int] = Factory(dict)
    onward: Links = Factory(Links)  # As `successors` gives them,
    back: Links = Factory(Links)  # and as `predecessors` does.

    def number(self, state: Any) -> int:
        number = self.numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
        return number

    def spread(self, roots: Iterable[Any], limit: int, *, backward: bool) -> bool:
        """Expand breadth first until there are over `limit` states; tell whether it ended first."""
        done = 0
        for root in roots:
            self.number(root)
        while done < len(self.states) <= limit:
            self.expand(self.states[done], backward=backward)
            done += 1
        return done == len(self.states)

    def expand(self, state: Any, *, backward: bool) -> None:
        """Record the moves from a state and, if asked and if the puzzle can, those to it."""
        self._record(state, self.problem.successors, self.onward)
        if backward and self.problem.predecessors is not None:
            self._record(state, self.problem.predecessors, self.back)

    def graph(self, *, complete: bool) -> Graph:
        goals = [number for number, state in enumerate(self.states) if self.problem.is_goal(state)]
        if not goals:
            raise ValueError(_NO_GOAL if complete else _NO_ROUTE)
        edges = self.onward.edges()
        if not complete:  # A proof rests on `successors` alone.
            edges += self.back.edges().reversed()
        distances = distances_to(goals, edges, len(self.states))
        if not complete and np.isfinite(distances).sum() == len(goals):
            raise ValueError(_NO_ROUTE)
        return Graph(self.states, edges, np.array(goals), distances, complete)

    def _record(self, state: Any, moves: Successors, links: Links) -> None:
        number = self.number(state)
        try:
            for move, neighbour, cost in moves(state):
                if not cost >= 0:
                    bad_cost(state, move, cost)
                links.targets.append(self.number(neighbour))
                links.sources.append(number)
                links.costs.append(cost)
        except (TypeError, ValueError):
            diagnose(state, moves, None)
            raise


def whole_graph(puzzle: Puzzle, max_states: int) -> Graph | None:
    """Return the complete graph of the puzzle's space, or None if it has too many states."""
    problem, goal = puzzle.problem, puzzle.goal_board
    if goal is not None:
        for start in problem.starts:
            if reason := start.why_unreachable(goal):
                raise ValueError(f"the goal cannot be reached from {start!r}: {reason}")
        if 1 not in goal.shape and goal.rank_count() > max_states:
            return None
        if 1 not in goal.shape and len(goal.tiles) <= MOST_CELLS:
            return tile_graph(goal)
    rank_count = problem.ability("rank_count")
    if rank_count and rank_count() > SPARSEST_RANKS * max_states:
        max_states = min(max_states, NEAR_STATES)  # It will hardly fit, so give up sooner.
    builder = GraphBuilder(problem)
    backward = not (puzzle.has_start or problem.ability("unit_moves"))
    if not builder.spread(problem.starts, max_states, backward=backward):
        return None
    graph = builder.graph(complete=True)
    if not (puzzle.has_start or problem.predecessors):
        _require_way_back(graph)
    return graph


def _require_way_back(graph: Graph) -> None:
    if len(graph.states) == 1 or inf in graph.distances:
        raise ValueError(
            "moves in this puzzle cannot all be undone, so the states that lead to the goal "
            "cannot be found from the goal; pass start=..., or give the puzzle predecessors"
        )
