"""Lays out any puzzle as a graph, by following its moves."""

from array import array
from collections.abc import Hashable, Iterable
from contextlib import suppress
from math import inf

import numpy as np
from attrs import Factory, define

from nsearch.compiled.kernels.loader import import_compiler
from nsearch.compiled.native.decorator import is_native
from nsearch.engine.diagnosis import bad_cost, diagnose
from nsearch.engine.problem import Problem
from nsearch.primitives.markers import CannotCompile
from nsearch.protocols import Rankable, Successors
from nsearch.runtime.meter import Meter
from nsearch.testing.arithmetic import exact_values
from nsearch.testing.graph import Edges, Graph
from nsearch.testing.puzzle import Puzzle
from nsearch.testing.tile_graph import MOST_CELLS, tile_graph

MAX_STATES = 2_000_000  # Enough for the 1,814,400 boards of 2x5.
NEAR_STATES = 100_000  # How many states around the goal are checked in a larger space.
INTERPRETED_STATES = 150_000  # A larger space of a `@native` class pays for compiling.
SPARSEST_RANKS = 100  # A space is taken to use at least one in this many of its ranks.

_NO_GOAL = "no goal can be reached from the start, so there is no distance to compare with"
_NO_ROUTE = (
    "no route to a goal was found; pass a start nearer to one, give the puzzle predecessors, "
    "or raise max_states"
)


@define
class GraphBuilder:
    """Numbers states in the order that they are met, and records the moves between them."""

    problem: Problem
    predecessors: Successors | None  # None to follow moves forward only.
    states: list[Hashable] = Factory(list)
    _numbers: dict[Hashable, int] = Factory(dict)
    _is_expanded: bytearray = Factory(bytearray)
    _sources: "array[int]" = Factory(lambda: array("i"))
    _targets: "array[int]" = Factory(lambda: array("i"))
    _costs: list[float] = Factory(list)
    _is_backward: bytearray = Factory(bytearray)  # The edge came from `predecessors`.

    def number(self, state: Hashable) -> int:
        number = self._numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self._is_expanded.append(False)
        return number

    def spread(self, roots: Iterable[Hashable], limit: int) -> bool:
        """Expand breadth first until there are over `limit` states; tell whether it ended first."""
        done = 0
        for root in roots:
            self.number(root)
        while done < len(self.states) <= limit:
            self.expand(self.states[done])
            done += 1
        return done == len(self.states)

    def expand(self, state: Hashable) -> None:
        number = self.number(state)
        if not self._is_expanded[number]:
            self._is_expanded[number] = True
            self._record(number, self.problem.successors, backward=False)
            if self.predecessors is not None:
                self._record(number, self.predecessors, backward=True)

    def graph(self, *, complete: bool) -> Graph:
        goals = [number for number, state in enumerate(self.states) if self.problem.is_goal(state)]
        if not goals:
            raise ValueError(_NO_GOAL if complete else _NO_ROUTE)
        edges = Edges(np.array(self._sources), np.array(self._targets), exact_values(self._costs))
        if self.predecessors is not None:
            edges = self._mirrored(edges)
        distances = edges.distances_to(goals, len(self.states))
        if not complete and np.sum(distances < inf) == len(goals):
            raise ValueError(_NO_ROUTE)
        return Graph(self.states, edges, np.array(goals), distances, complete)

    def _record(self, number: int, moves: Successors, *, backward: bool) -> None:
        state = self.states[number]
        here, there = (self._targets, self._sources) if backward else (self._sources, self._targets)
        try:
            for move, neighbour, cost in moves(state):
                if not cost >= 0:
                    bad_cost(state, move, cost)
                there.append(self.number(neighbour))
                here.append(number)
                self._costs.append(cost)
                self._is_backward.append(backward)
        except (TypeError, ValueError):
            diagnose(state, moves, None, backward=backward)
            raise

    def _mirrored(self, edges: Edges) -> Edges:
        """Require that a move between expanded states was met from both ends, and keep it once."""
        is_expanded, backward = np.array(self._is_expanded, bool), np.array(self._is_backward, bool)
        inner = is_expanded[edges.sources] & is_expanded[edges.targets]
        triples = zip(self._sources, self._targets, self._costs, strict=True)
        keys = np.fromiter(map(hash, triples), np.int64)
        unmatched = np.setxor1d(keys[inner & backward], keys[inner & ~backward])
        for edge in np.flatnonzero(np.isin(keys, unmatched)):
            names = ["successors", "predecessors"]
            given, missing = reversed(names) if backward[edge] else names
            source, target = self.states[edges.sources[edge]], self.states[edges.targets[edge]]
            raise ValueError(
                f"the {given} give a move from {source!r} to {target!r} that costs "
                f"{self._costs[edge]}, and the {missing} do not; each must mirror the other"
            )
        kept = ~(inner & backward)
        return Edges(edges.sources[kept], edges.targets[kept], edges.costs[kept])


def _complete_graph(builder: GraphBuilder, max_states: int) -> Graph | None:
    starts, few = builder.problem.starts, min(max_states, INTERPRETED_STATES)
    if is_native(starts[0]) and not builder.spread(starts, few) and few < max_states:
        with suppress(CannotCompile):  # The interpreter has the words for whatever is wrong.
            import_compiler(Meter())
            from nsearch.testing.native_graph import native_graph

            return native_graph(builder.problem, builder.predecessors, max_states)
    return builder.graph(complete=True) if builder.spread(starts, max_states) else None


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
    ranked = problem.ability(Rankable)
    if ranked is not None and ranked.rank_count() > SPARSEST_RANKS * max_states:
        max_states = min(max_states, NEAR_STATES)  # It will hardly fit, so give up sooner.
    builder = GraphBuilder(problem, None if puzzle.has_start else problem.predecessors)
    if (graph := _complete_graph(builder, max_states)) is None:
        return None
    is_one_way = len(graph.states) == 1 or inf in graph.distances
    if is_one_way and not (puzzle.has_start or problem.predecessors):
        raise ValueError(
            "moves in this puzzle cannot all be undone, so the states that lead to the goal "
            "cannot be found from the goal; pass start=..., or give the puzzle predecessors"
        )
    return graph
