"""Chooses the states on which heuristics are compared, and the starts to search from."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.errors import LimitReached
from nsearch.testing.distances import distances_along, expansions_for, optimal_solution
from nsearch.testing.graph import Reals
from nsearch.testing.puzzle import Puzzle, require_count
from nsearch.testing.state_space import MAX_STATES, whole_graph

WALK = 30  # Moves. A weak heuristic can still finish many searches from this far out.


@frozen(eq=False)
class Workload:
    """`distances` are exact, one for each of `states`."""

    starts: list[Any]
    states: Sequence[Any]
    distances: Reals
    exhaustive: bool

    @property
    def solvable(self) -> NDArray[np.bool_]:
        return np.isfinite(self.distances)


def choose_workload(
    puzzle: Puzzle, starts: int | Iterable[Any], max_states: int, random: Random
) -> Workload:
    """Take the whole space if it fits, or else the states on optimal routes from the starts."""
    graph = whole_graph(puzzle, max_states)
    if isinstance(starts, Iterable):
        given = [starts] if isinstance(starts, str) else starts
        chosen = [puzzle.problem_from(start).starts[0] for start in given]
    else:
        require_count("starts", starts, 1)
        if graph is None:
            chosen = [_wander(puzzle, random) for _ in range(starts)]
        else:
            numbers = np.flatnonzero(np.isfinite(graph.distances) & (graph.distances > 0)).tolist()
            chosen = [graph.states[n] for n in random.sample(numbers, min(starts, len(numbers)))]
    if graph is None:
        known = _on_optimal_routes(puzzle, chosen)
        work = Workload(chosen, list(known), np.array(list(known.values())), exhaustive=False)
    else:
        work = Workload(chosen, graph.states, graph.distances, exhaustive=True)
    if not work.distances[work.solvable].any():
        raise ValueError("no state was found with a route to the goal; pass starts that are nearer")
    return work


def _wander(puzzle: Puzzle, random: Random) -> Any:
    """Walk at random, without crossing the way already come."""
    problem = puzzle.problem
    moves = problem.successors if puzzle.has_start else problem.predecessors or problem.successors
    route = [random.choice(problem.starts)]
    for _ in range(WALK):
        if onward := [state for _, state, _ in moves(route[-1]) if state not in route]:
            route.append(random.choice(onward))
    return route[-1]


def _on_optimal_routes(puzzle: Puzzle, starts: list[Any]) -> dict[Any, float]:
    known: dict[Any, float] = {}
    budget = None if puzzle.goal_board else expansions_for(puzzle, MAX_STATES)
    for start in starts:
        with suppress(LimitReached):
            if found := optimal_solution(puzzle, start, budget):
                known.update(zip(found.states, distances_along(puzzle, found), strict=True))
    return known
