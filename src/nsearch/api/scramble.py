"""Random boards that can reach their goal."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from nsearch.api.layers import layers
from nsearch.api.solve import solve
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import OPPOSITE, Shape, neighbours
from nsearch.puzzles.tiles.goals import can_reach
from nsearch.puzzles.tiles.start_and_goal import read_goal

# Up to this many cells, every board at a distance can be listed in a moment.
_MOST_LISTED = 9
_FARTHEST_FIFTEEN = 80
_MOST_WALKS = 2_000


def scramble(
    shape: Shape | None = None,
    goal: object = None,
    *,
    distance: int | None = None,
    seed: int | None = None,
    timeout: float | None = None,
) -> Board:
    """Return a uniformly random solvable board, or one exactly `distance` moves from the goal.

    Args:
        shape: The rows and columns. The default is the goal's shape, or else 4x4.
        goal: A board, or the name of a goal. The default is "blank-last".
        distance: The length of the shortest solution. Past nine cells, such a board is found by
            solving random walks, and is not uniformly random.
        seed: The same seed gives the same board.
        timeout: The most seconds to spend on solving one walk.

    >>> solve(scramble((3, 3), distance=12, seed=1)).cost
    12
    """
    return next(scrambles(shape, goal, distance=distance, seed=seed, timeout=timeout))


def scrambles(
    shape: Shape | None = None,
    goal: object = None,
    *,
    distance: int | None = None,
    seed: int | None = None,
    timeout: float | None = None,
) -> Iterator[Board]:
    """Yield random solvable boards without end. Each is drawn afresh, so one may come twice.

    Args:
        shape: As for `scramble`, as are `goal`, `distance`, `seed` and `timeout`.

    >>> [solve(board).cost for board in islice(scrambles((2, 3), distance=9), 3)]
    [9, 9, 9]
    """
    target = read_goal(goal, shape)
    random = Random(seed)
    if distance is None:
        return iter(lambda: _shuffled(target, random), None)
    if not isinstance(distance, int) or distance < 0:
        raise ValueError(f"distance must be a whole number, 0 or more, not {distance!r}")
    if len(target.tiles) <= _MOST_LISTED or 1 in target.shape:
        layer = _layer(target, distance)
        return iter(lambda: random.choice(layer), None)
    return iter(lambda: _walked(target, distance, random, timeout), None)


def _shuffled(goal: Board, random: Random) -> Board:
    if 1 in goal.shape:
        tiles = [tile for tile in goal.tiles if tile]
        tiles.insert(random.randrange(len(goal.tiles)), 0)
        return goal.with_tiles(tuple(tiles))
    while True:  # Half of all arrangements can reach the goal.
        board = goal.with_tiles(tuple(random.sample(goal.tiles, len(goal.tiles))))
        if can_reach(board.tiles, goal.tiles, goal.shape):
            return board


def _layer(goal: Board, distance: int) -> list[Board]:
    *_, last = islice(layers(goal), distance + 1)
    if last.depth < distance:
        raise _too_far(goal, distance, last.depth)
    # Sorted, since compiled and interpreted searches may list a layer in different orders.
    return sorted(last, key=lambda board: board.tiles)


def _walked(goal: Board, distance: int, random: Random, timeout: float | None) -> Board:
    """Walk away from the goal, keeping each walk that loses no ground, until far enough."""
    if goal.shape == (4, 4) and distance > _FARTHEST_FIFTEEN:
        raise _too_far(goal, distance, _FARTHEST_FIFTEEN)
    board, reached = goal, 0
    for attempt in range(_MOST_WALKS):
        # Longer walks get out of dead ends, where every neighbour is nearer the goal.
        end = _walk(board, distance - reached + attempt % 16, random)
        route = solve(end, goal, "ida*", timeout=timeout).states
        if len(route) > distance:
            return route[-1 - distance]
        if len(route) > reached:
            board, reached = end, len(route) - 1
    raise ValueError(f"found no board {distance} moves from the goal; the farthest was {reached}")


def _walk(board: Board, length: int, random: Random) -> Board:
    back = None
    for _ in range(length):
        move = random.choice(
            [move for move in neighbours(board.shape)[board.blank] if move != back]
        )
        board, back = board.after(move), OPPOSITE[move]
    return board


def _too_far(goal: Board, distance: int, farthest: int) -> ValueError:
    size = "{}x{}".format(*goal.shape)
    return ValueError(f"no {size} board is {distance} moves from the goal; the most is {farthest}")
