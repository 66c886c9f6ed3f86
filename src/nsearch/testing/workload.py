"""Chooses the states on which heuristics are compared, and the starts to search from."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from math import inf
from random import Random

import numpy as np
from attrs import frozen

from nsearch.errors import LimitReached
from nsearch.puzzles.tiles.board import Board
from nsearch.testing.arithmetic import Values, exact_values, rounding_error
from nsearch.testing.distances import distances_along, expansions_for, optimal_solution
from nsearch.testing.puzzle import Puzzle, require_count
from nsearch.testing.state_space import MAX_STATES, whole_graph

WALK = 30  # Moves. A weak heuristic can still finish many searches from this far out.


@frozen(eq=False)
class Workload:
    """`distances` are exact, one for each of `states`."""

    starts: list[Hashable]
    states: Sequence[Hashable]
    distances: Values
    exhaustive: bool
    tolerance: float


def choose_workload(
    puzzle: Puzzle, starts: int | Iterable[object], max_states: int, random: Random
) -> Workload:
    """Take the whole space if it fits, or else the states on optimal routes from the starts."""
    graph = whole_graph(puzzle, max_states)
    if isinstance(starts, Iterable):
        given = [starts] if isinstance(starts, str | Board) else starts
        chosen = [puzzle.problem_from(start).starts[0] for start in given]
    else:
        require_count("starts", starts, 1)
        if graph is None:
            chosen = [_random_walk(puzzle, random) for _ in range(starts)]
        else:
            numbers = np.flatnonzero((graph.distances > 0) & (graph.distances < inf)).tolist()
            chosen = [graph.states[n] for n in random.sample(numbers, min(starts, len(numbers)))]
    if graph is not None:
        return Workload(chosen, graph.states, graph.distances, True, graph.rounding_error())
    known = _on_optimal_routes(puzzle, chosen)
    distances = exact_values(list(known.values()))
    return Workload(chosen, list(known), distances, False, rounding_error(len(known)))


def _random_walk(puzzle: Puzzle, random: Random) -> Hashable:
    """Walk at random, without crossing the way already come."""
    problem = puzzle.problem
    moves = problem.successors if puzzle.has_start else problem.predecessors or problem.successors
    route: list[Hashable] = [random.choice(problem.starts)]
    for _ in range(WALK):
        if onward := [state for _, state, _ in moves(route[-1]) if state not in route]:
            route.append(random.choice(onward))
    return route[-1]


def _on_optimal_routes(puzzle: Puzzle, starts: list[Hashable]) -> dict[Hashable, float]:
    known: dict[Hashable, float] = {}
    budget = None if puzzle.goal_board else expansions_for(puzzle, MAX_STATES)
    for start in starts:
        with suppress(LimitReached):
            if found := optimal_solution(puzzle, start, budget):
                known.update(zip(found.states, distances_along(puzzle, found), strict=True))
    return known
