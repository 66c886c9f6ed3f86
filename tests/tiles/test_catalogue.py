"""Views chosen from a catalogue change the work that a search does, and never its moves."""

import pytest
from tiles.truth import replay, walk

from nsearch import Board, solve
from nsearch.puzzles.tiles.batched import driver, view_choice
from nsearch.puzzles.tiles.batched.setups import Setup, TableSchedule, table_schedule
from nsearch.puzzles.tiles.patterns import catalogue
from nsearch.puzzles.tiles.patterns.partitions import partitions, ranked_partitions

PATTERNS = "pattern-database"
SHAPES = [(5, 5), (4, 6), (6, 4), (3, 8), (2, 11), (12, 2)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_each_partition_counts_each_tile_once_and_the_tables_fit(shape):
    tiles = list(range(1, shape[0] * shape[1]))
    for blank in range(len(tiles) + 1) if shape == (5, 5) else (0, 1, len(tiles) // 2):
        found = catalogue.catalogue(shape, blank)
        assert set(partitions(shape, blank, "large")) < set(found)
        for partition in found:
            assert sorted([blank, *sum(partition, ())]) == [0, *tiles]
        goal = Board([*tiles[:blank], 0, *tiles[blank:]], shape)
        patterns = table_schedule(goal, PATTERNS).stronger[-1].patterns()
        assert 10**8 < sum(pattern.entries for pattern in patterns) / 8 < 10**9


@pytest.fixture
def small_catalogue(monkeypatch):
    """Five tiles a table, which build in a moment."""
    monkeypatch.setattr(
        catalogue, "ranked_partitions", lambda *a: ranked_partitions(*a[:2], "small")
    )
    monkeypatch.setattr(catalogue, "CATALOGUE_BYTES", 5_000_000)
    yield
    catalogue.catalogue.cache_clear()


def test_the_moves_are_the_same_from_fewer_nodes(use, small_catalogue, monkeypatch):
    use("small")
    goal = Board.goal("spiral", (4, 5))
    starts = [walk(goal, 70, seed) for seed in range(4)]
    expected = [solve(start, goal, threads=1) for start in starts]

    schedule = TableSchedule(Setup(goal, PATTERNS, "small", has_catalogue=True))
    monkeypatch.setattr(driver, "table_schedule", lambda *_: schedule)
    monkeypatch.setattr(driver, "FIRST_BUDGET", 1000)
    monkeypatch.setattr(view_choice, "WORTH_CHOOSING", 0)
    found = [solve(start, goal, threads=1) for start in starts]
    assert [each.moves for each in found] == [each.moves for each in expected]
    assert solve(starts[0], goal, threads=3).moves == expected[0].moves
    assert all(replay(each.states[0], each.moves) == goal for each in found)
    before, after = (sum(each.stats.expanded for each in side) for side in (expected, found))
    assert after < before / 2
