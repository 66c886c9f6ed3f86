"""Board heuristics as people get them wrong, and a plain breadth-first search to judge them by."""

from functools import cache
from itertools import combinations


@cache
def homes(goal):
    return {tile: divmod(cell, goal.shape[1]) for cell, tile in enumerate(goal.tiles)}


def manhattan(board, goal, tiles=None):
    total = 0
    home = homes(goal)
    for cell, tile in enumerate(board.tiles):
        if tile if tiles is None else tile in tiles:
            row, column = divmod(cell, board.shape[1])
            total += abs(row - home[tile][0]) + abs(column - home[tile][1])
    return total


def misplaced_with_blank(board, goal):
    return sum(tile != wanted for tile, wanted in zip(board.tiles, goal.tiles, strict=True))


def manhattan_with_blank(board, goal):
    return manhattan(board, goal, board.tiles)


def manhattan_on_even_cells(board, goal):
    """Admissible, but it falls to 0 whenever the blank is an odd number of steps from home."""
    return 0 if manhattan(board, goal, [0]) % 2 else manhattan(board, goal)


def pairwise_conflict(board, goal):
    home = homes(goal)
    conflicts = 0
    for axis, lines in enumerate([board.rows, zip(*board.rows, strict=True)]):
        for index, line in enumerate(lines):
            places = [home[tile][1 - axis] for tile in line if tile and home[tile][axis] == index]
            conflicts += sum(one > other for one, other in combinations(places, 2))
    return manhattan(board, goal) + 2 * conflicts


def breadth_first(goal):
    distances = {goal: 0}
    queue = [goal]
    for board in queue:
        for _, child, _ in board.successors():
            if child not in distances:
                distances[child] = distances[board] + 1
                queue.append(child)
    return distances
