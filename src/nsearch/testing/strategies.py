"""Hypothesis strategies for boards and custom states. All shrink toward the goal, or the start."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from nsearch.api.arguments import define_problem
from nsearch.api.options import checked
from nsearch.api.scramble import scramble
from nsearch.engine.abilities import overrides_moves
from nsearch.engine.problem import never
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
    """Draw boards of a shape.

    Args:
        rows: The number of rows.
        columns: The number of columns.
        goal: A board or the name of one. The default is "blank-last".
        solvable: True for boards that can reach the goal, False for the others, None for any.
        max_distance: Keep to boards within this many moves of the goal.

    >>> from hypothesis import find
    >>> find(boards(2, 2), lambda board: board.blank == 1)
    Board('1 0/3 2')
    """
    target = _goal_board(goal, rows, columns)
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
    """Draw `(board, exact distance)`. Shapes that are slow to solve stay near the goal.

    Args:
        rows: The number of rows.
        columns: The number of columns.
        goal: A board or the name of one. The default is "blank-last".
        max_distance: Keep to boards within this many moves of the goal.

    >>> from hypothesis import find
    >>> find(boards_with_distance(2, 2), lambda drawn: drawn[1] == 6)
    (Board('0 3/2 1'), 6)
    """
    target = _goal_board(goal, rows, columns)
    drawn = quickly_solved(target)
    if max_distance is not None:
        drawn = boards(rows, columns, goal=target, max_distance=max_distance)

    def measured() -> st.SearchStrategy[tuple[Board, float]]:
        distance = _distance_function(target, far=max_distance is None)
        return drawn.map(lambda board: (board, distance(board)))

    # Deferred, so that loading happens neither on import nor while Hypothesis times a draw.
    return st.deferred(measured)


def reachable_states(
    start: object, *, successors: Successors | None = None, max_moves: int = LONGEST_WALK
) -> st.SearchStrategy[Any]:
    """Draw states of any puzzle that lie within `max_moves` of `start`.

    Args:
        start: The state that each walk sets out from.
        successors: The moves, if the states have no `successors` method.
        max_moves: The length of the longest walk.

    >>> from hypothesis import find
    >>> doubles = reachable_states(1, successors=lambda n: [("double", 2 * n, 1)])
    >>> find(doubles, lambda n: n > 20)
    32
    """
    require_count("max_moves", max_moves, 0)
    problem = define_problem(start, never, checked({"successors": successors}))
    routes = walks(st.sampled_from(problem.starts), problem.successors, max_moves)
    return routes.map(lambda route: route[-1])


@st.composite
def transitions(
    draw: st.DrawFn, states: st.SearchStrategy[Any], *, successors: Successors | None = None
) -> tuple[Any, Any, Any, float]:
    """Draw `(state, move, next_state, cost)`, for a state from another strategy.

    Args:
        states: A strategy that draws the first state.
        successors: The moves, if the states have no `successors` method.

    >>> from hypothesis import find
    >>> find(transitions(boards(2, 2)), lambda step: step[1] == "U")
    (Board('1 2/3 0'), 'U', Board('1 0/3 2'), 1)
    """
    state = draw(states)
    moves = list(state.successors() if successors is None else successors(state))
    assume(moves)
    move, following, cost = draw(st.sampled_from(moves))
    return state, move, following, cost


def neighbouring_pairs(
    states: st.SearchStrategy[Any], *, successors: Successors | None = None
) -> st.SearchStrategy[tuple[Any, Any]]:
    """Draw `(state, next_state)`, one move apart.

    Args:
        states: A strategy that draws the first state.
        successors: The moves, if the states have no `successors` method.

    >>> from hypothesis import find
    >>> find(neighbouring_pairs(boards(2, 2)), lambda pair: pair[1].blank == 1)
    (Board('1 2/3 0'), Board('1 0/3 2'))
    """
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


def _goal_board(goal: object, rows: int, columns: int) -> Board:
    if isinstance(goal, Board) and overrides_moves(goal):
        raise TypeError(f"a {type(goal).__name__} has its own moves; use reachable_states(goal)")
    return read_goal(goal, (rows, columns))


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
def _distance_function(goal: Board, *, far: bool) -> Callable[[Board], float]:
    if len(goal.tiles) <= MOST_CELLS_LISTED:
        return exact_distances(goal).__getitem__
    if far and _solves_any(goal):
        exact_distance(scramble(goal=goal, seed=0), goal)
    return partial(exact_distance, goal=goal)
