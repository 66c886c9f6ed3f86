"""Slow, obvious sliding-tile arithmetic that shares no code with nsearch."""

from functools import cache
from itertools import count
from random import Random

from nsearch import Board

HEURISTICS = ("misplaced", "manhattan", "linear-conflict", "pattern-database")
STEPS = {"U": (-1, 0), "L": (0, -1), "R": (0, 1), "D": (1, 0)}

# Numbers 2 and 5 of Korf (1985), "Depth-first iterative-deepening". The goal is blank-first.
KORF_2 = "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6"  # 55 moves
KORF_5 = "4 7 14 13 10 3 9 12 11 5 6 15 1 2 8 0"  # 56 moves
FAR = "15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0"  # Far too slow to blank-first by Manhattan distance
HARDEST_EIGHT = "867254301"  # 31 moves from blank-last


@cache
def exits(cell, shape):
    row, column = divmod(cell, shape[1])
    return [
        (move, (row + down) * shape[1] + column + right)
        for move, (down, right) in STEPS.items()
        if 0 <= row + down < shape[0] and 0 <= column + right < shape[1]
    ]


def slides(tiles, shape):
    blank = tiles.index(0)
    for move, cell in exits(blank, shape):
        after = list(tiles)
        after[blank], after[cell] = after[cell], 0
        yield move, tuple(after)


def replay(start, moves):
    tiles = start.tiles
    for move in moves:
        tiles = dict(slides(tiles, start.shape))[move]
    return Board(tiles, start.shape)


@cache
def distances(goal):
    found, queue = {goal.tiles: 0}, [goal.tiles]
    for tiles in queue:
        for _, after in slides(tiles, goal.shape):
            if after not in found:
                found[after] = found[tiles] + 1
                queue.append(after)
    return found


def downhill(tiles, goal):
    """Return the first shortest solution in move order, from breadth-first distances."""
    far, moves = distances(goal), []
    while far[tiles]:
        move, tiles = min(slides(tiles, goal.shape), key=lambda way: far[way[1]])
        moves.append(move)
    return tuple(moves)


def manhattan(tiles, goal):
    columns = goal.shape[1]
    homes = {tile: divmod(cell, columns) for cell, tile in enumerate(goal.tiles)}
    return sum(
        abs(cell // columns - homes[tile][0]) + abs(cell % columns - homes[tile][1])
        for cell, tile in enumerate(tiles)
        if tile
    )


def first_shortest(start, goal):
    """Return the first shortest solution in move order, by textbook IDA*."""

    def search(tiles, before, left):
        if tiles == goal.tiles:
            return ()
        if manhattan(tiles, goal) <= left:
            for move, after in slides(tiles, goal.shape):
                if after != before and (rest := search(after, tiles, left - 1)) is not None:
                    return (move, *rest)
        return None

    attempts = (search(start.tiles, None, bound) for bound in count())
    return next(moves for moves in attempts if moves is not None)


def random_goal(shape, seed):
    cells = shape[0] * shape[1]
    return Board(Random(seed).sample(range(cells), cells), shape)


def walk(goal, length, seed):
    """Move at random, turning back only at a dead end."""
    random, tiles, before = Random(seed), goal.tiles, None
    for _ in range(length):
        onward = [after for _, after in slides(tiles, goal.shape) if after != before]
        tiles, before = random.choice(onward or [before]), tiles
    return Board(tiles, goal.shape)


def climb(goal, most, seed):
    """Return a board and its distance. Every move raises the Manhattan distance, so it is exact."""
    random, layer, height = Random(seed), [goal.tiles], 0
    while height < most:
        around = {after for tiles in layer for _, after in slides(tiles, goal.shape)}
        higher = sorted(tiles for tiles in around if manhattan(tiles, goal) > height)
        if not higher:
            break
        layer, height = random.sample(higher, min(len(higher), 12)), height + 1
    return Board(layer[0], goal.shape), height
