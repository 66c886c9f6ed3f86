"""Hypothesis strategies for boards and custom states. All shrink toward the goal, or the start."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from nsearch.api.arguments import define_problem
from nsearch.api.options import checked
from nsearch.api.scramble import scramble
from nsearch.engine.kit import never
from nsearch.protocols import Successors
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.goals import can_reach
from nsearch.puzzles.tiles.start_and_goal import read_goal
from nsearch.testing.distances import exact_distance, exact_distances
from nsearch.testing.puzzle import require_count

LONGEST_WALK = 40
MIXING_MOVES = 25  # For each cell: a walk this long leaves a small board well shuffled.
MOST_CELLS_WALKED = 16
BYTE_VALUES = 256
MOST_CELLS_LISTED = 9  # Up to here, listing every distance is quicker than loading the solver.


def boards(
    rows: int,
    columns: int,
    *,
    goal: object = None,
    solvable: bool | None = True,
    max_distance: int | None = None,
) -> st.SearchStrategy[Board]:
    """Draw boards that can reach the goal; with `solvable=False` those that cannot; with None, any.

    `max_distance` keeps to boards within that many moves of the goal.
    """
    target = read_goal(goal, (rows, columns))
    if solvable not in (True, False, None):
        raise TypeError(f"solvable must be True, False or None, not {solvable!r}")
    if max_distance is not None:
        require_count("max_distance", max_distance, 0)
        if not solvable:
            raise ValueError("max_distance is for solvable boards; the others have no distance")
        return reachable_states(target, max_moves=max_distance)
    if solvable is None:
        return _solvable(target) | _unsolvable(target)
    if not solvable and rows * columns < 3:
        raise ValueError(f"every {rows}x{columns} board is solvable")
    return _solvable(target) if solvable else _unsolvable(target)


def boards_with_distance(
    rows: int, columns: int, *, goal: object = None, max_distance: int | None = None
) -> st.SearchStrategy[tuple[Board, float]]:
    """Draw `(board, exact distance)`. Shapes that are slow to solve stay near the goal."""
    target = read_goal(goal, (rows, columns))
    drawn = quickly_solved(target)
    if max_distance is not None:
        drawn = boards(rows, columns, goal=target, max_distance=max_distance)

    def measured() -> st.SearchStrategy[tuple[Board, float]]:
        distance = _ready_oracle(target, far=max_distance is None)
        return drawn.map(lambda board: (board, distance(board)))

    # Deferred, so that loading happens neither on import nor while Hypothesis times a draw.
    return st.deferred(measured)


def reachable_states(
    start: Any, *, successors: Successors | None = None, max_moves: int = LONGEST_WALK
) -> st.SearchStrategy[Any]:
    """Draw states of any puzzle that lie within `max_moves` of `start`."""
    require_count("max_moves", max_moves, 0)
    problem = define_problem(start, never, checked({"successors": successors}))
    routes = walks(st.sampled_from(problem.starts), problem.successors, max_moves)
    return routes.map(lambda route: route[-1])


@st.composite
def transitions(
    draw: st.DrawFn, states: st.SearchStrategy[Any], *, successors: Successors | None = None
) -> tuple[Any, Any, Any, float]:
    """Draw `(state, move, next_state, cost)`, for a state from another strategy."""
    state = draw(states)
    moves = list(state.successors() if successors is None else successors(state))
    assume(moves)
    move, following, cost = draw(st.sampled_from(moves))
    return state, move, following, cost


def neighbouring_pairs(
    states: st.SearchStrategy[Any], *, successors: Successors | None = None
) -> st.SearchStrategy[tuple[Any, Any]]:
    """Draw `(state, next_state)`, one move apart."""
    return transitions(states, successors=successors).map(lambda step: (step[0], step[2]))


@st.composite
def walks(
    draw: st.DrawFn, origins: st.SearchStrategy[Any], moves: Successors, longest: int
) -> list[Any]:
    """Draw the states of a walk that never steps straight back."""
    route = [draw(origins)]
    length = draw(st.integers(0, longest))
    # One string of bytes is quicker to draw than a number for each step, and shrinks further.
    for turn in draw(st.binary(min_size=length, max_size=length)):
        onward = [state for _, state, _ in moves(route[-1]) if state not in route[-2:]]
        if not onward:
            break
        if len(onward) > BYTE_VALUES:
            turn = draw(st.integers(0, len(onward) - 1))
        route.append(onward[turn % len(onward)])
    return route


def quickly_solved(goal: Board) -> st.SearchStrategy[Board]:
    return _solvable(goal) if _solves_any(goal) else reachable_states(goal)


def _solves_any(goal: Board) -> bool:
    return len(goal.tiles) <= 12 or goal.shape == (4, 4) or 1 in goal.shape


def _solvable(goal: Board) -> st.SearchStrategy[Board]:
    """Walk wherever a walk can go far enough, since only a walk shrinks by distance."""
    cells = len(goal.tiles)
    if 1 in goal.shape:
        return reachable_states(goal, max_moves=cells)
    if cells <= MOST_CELLS_WALKED:
        return reachable_states(goal, max_moves=MIXING_MOVES * cells)
    return reachable_states(goal) | _shuffles(goal, solvable=True)


def _unsolvable(goal: Board) -> st.SearchStrategy[Board]:
    return _shuffles(goal, solvable=False) if len(goal.tiles) > 2 else st.nothing()


def _shuffles(goal: Board, *, solvable: bool) -> st.SearchStrategy[Board]:
    def settled(tiles: list[int]) -> Board:
        if can_reach(tuple(tiles), goal.tiles, goal.shape) != solvable:
            *_, one, other = (cell for cell, tile in enumerate(tiles) if tile)
            tiles[one], tiles[other] = tiles[other], tiles[one]
        return goal.with_tiles(tuple(tiles))

    return st.permutations(goal.tiles).map(settled)


@lru_cache(maxsize=4)
def _ready_oracle(goal: Board, *, far: bool) -> Callable[[Board], float]:
    if len(goal.tiles) <= MOST_CELLS_LISTED:
        return exact_distances(goal).__getitem__
    if far and _solves_any(goal):
        exact_distance(scramble(goal=goal, seed=0), goal)
    return partial(exact_distance, goal=goal)
