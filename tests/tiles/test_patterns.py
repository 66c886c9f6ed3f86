from collections import deque
from random import Random

import numpy as np
import pytest
from tiles.truth import distances, exits, manhattan, random_goal, walk

from nsearch import Board
from nsearch.puzzles.tiles.batched import setups
from nsearch.puzzles.tiles.patterns import lookup
from nsearch.puzzles.tiles.patterns.builder import build
from nsearch.puzzles.tiles.patterns.layouts import layouts
from nsearch.puzzles.tiles.patterns.orders import block_size
from nsearch.puzzles.tiles.patterns.partitions import partitions, pattern_of
from nsearch.runtime.meter import Meter

ALL_SHAPES = [(r, c) for r in range(1, 26) for c in range(1, 26) if 2 <= r * c <= 25]
GROUPS = [
    ((3, 3), (0, 1, 2, 3, 5), 4),
    ((3, 4), (1, 4, 6, 9), 0),  # The blank's home is shut in.
    ((3, 4), (1, 4, 6, 9), 5),
    ((2, 6), (2, 3, 8, 11), 10),
    ((6, 2), (0, 5, 6, 7), 11),
    ((4, 4), (10, 11, 14), 15),
    ((5, 5), (7, 24), 12),
    ((1, 6), (0, 2, 5), 3),
]


def slow_table(shape, homes, blank):
    """Return, for the cells of some tiles and of the blank, how often those tiles must move."""
    table, queue = {}, deque([(homes, blank, 0)])
    while queue:
        cells, blank, cost = queue.popleft()
        if (cells, blank) not in table:
            table[cells, blank] = cost
            for _, to in exits(blank, shape):
                if to in cells:
                    queue.append((tuple(blank if at == to else at for at in cells), to, cost + 1))
                else:
                    queue.appendleft((cells, to, cost))
    return table


def board_with(goal, homes, cells, blank):
    placed = {blank: 0} | {cell: goal.tiles[home] for home, cell in zip(homes, cells, strict=True)}
    others = (tile for tile in goal.tiles if tile not in placed.values())
    return tuple(placed[at] if at in placed else next(others) for at in range(len(goal.tiles)))


def goal_with_blank(shape, blank):
    tiles = list(range(1, shape[0] * shape[1]))
    return Board([*tiles[:blank], 0, *tiles[blank:]], shape)


@pytest.mark.parametrize(("shape", "homes", "blank"), GROUPS)
def test_entries_match_a_plain_search(monkeypatch, shape, homes, blank):
    monkeypatch.setattr(lookup, "partitions", lambda *_: ((homes,),))
    goal = goal_with_blank(shape, blank)
    database = lookup.PatternDatabase.of(goal.tiles, shape, Meter())
    entries = list(slow_table(shape, homes, blank).items())
    for (cells, at), cost in Random(0).sample(entries, min(len(entries), 4000)):
        assert database.estimate(board_with(goal, homes, cells, at)) == cost


@pytest.mark.parametrize(("shape", "homes", "blank"), GROUPS)
def test_one_bit_is_the_twos_bit_of_the_distance(shape, homes, blank):
    pattern, _ = pattern_of(homes, shape, blank)
    whole = build(pattern, Meter(), whole_distances=True)
    words = build(pattern, Meter(), whole_distances=False)
    assert np.array_equal((words[:, None] >> np.arange(64) & 1).ravel(), whole >> 1 & 1)


def test_a_table_of_all_eight_tiles_is_exact():
    goal = Board("123804765")
    h = goal.heuristic(goal, "pattern-database")
    for tiles, distance in list(distances(goal).items())[::37]:
        assert h(goal.with_tiles(tiles)) == distance


@pytest.mark.parametrize("shape", [(4, 4), (3, 4), (2, 8)], ids=str)
def test_the_sum_lies_between_manhattan_and_the_moves_made(shape):
    goal = random_goal(shape, seed=1)
    h = goal.heuristic(goal, "pattern-database")
    for length in range(80):
        board = walk(goal, length, seed=length)
        assert manhattan(board.tiles, goal) <= h(board) <= length
        assert all(abs(h(board) - h(child)) == 1 for _, child, _ in board.successors())


@pytest.mark.parametrize("size", ["small", "large"])
def test_every_view_counts_each_tile_once(size):
    for shape in ALL_SHAPES:
        cells = shape[0] * shape[1]
        for blank in range(cells) if shape[0] == shape[1] else (0, 1, cells // 2):
            assert partitions(shape, blank, size)
            for view in partitions(shape, blank, size):
                assert sorted([blank, *sum(view, ())]) == list(range(cells))


@pytest.mark.parametrize("shape", [s for s in ALL_SHAPES if s[0] >= s[1] > 1], ids=str)
def test_the_memory_reckoned_covers_the_large_tables(shape):
    setup = setups.Setup(Board.goal("blank-last", shape), "pattern-database", "large")
    tiles = max(len(pattern.homes) for pattern in setup.patterns())
    entries = len(layouts(shape, tiles, Meter()).occupied) * block_size(tiles)
    largest = next(pattern for pattern in setup.patterns() if len(pattern.homes) == tiles)
    assert largest.entries >= 0.99 * entries
    assert setups.memory_needed(setup, Meter()) >= entries // 8
