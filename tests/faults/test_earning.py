"""Large tables are built only when a search has earned them and can afford them."""

import pytest
from tiles.truth import walk

from nsearch import Board, LimitReached, prepare, solve, tables
from nsearch.puzzles.tiles.batched import driver, setups, worker
from nsearch.puzzles.tiles.patterns import lookup
from nsearch.runtime import memory
from nsearch.runtime import table_files as store
from nsearch.runtime.meter import Meter

GOAL = Board.goal("blank-last", (3, 4))
START = walk(GOAL, 300, seed=0)
PATTERNS = "pattern-database"


@pytest.fixture
def new_process(tmp_path, monkeypatch, compiled_code):
    """Forget all tables but those on disk, and return the goal's schedule."""
    monkeypatch.setenv("NSEARCH_CACHE_DIR", str(tmp_path))
    monkeypatch.delenv("NSEARCH_LARGE_TABLES")
    monkeypatch.setattr(setups.Setup, "pruning_length", setups.SHORT_PRUNING)

    def forget():
        setups.table_schedule.cache_clear()
        worker._pool.cache_clear()

    def start(seconds_searched=0):
        forget()
        monkeypatch.setattr(store, "_in_use", {})
        monkeypatch.setattr(lookup, "_loaded", {})
        schedule = setups.table_schedule(GOAL, PATTERNS)
        schedule.seconds = seconds_searched
        return schedule

    yield start
    forget()


def search(**options):
    return solve(START, heuristic=PATTERNS, **options)


def test_they_are_earned_in_the_middle_of_a_search_and_then_used_at_once(new_process, monkeypatch):
    schedule = new_process()
    expected = search()
    assert schedule.setup.size == "small"
    with monkeypatch.context() as slow:
        slow.setattr(driver, "FIRST_BUDGET", 8)
        slow.setattr(driver, "SECONDS_PER_EXPANSION", 100)
        assert search(threads=2) == expected
    assert schedule.setup.size == "large"

    monkeypatch.setenv("NSEARCH_LARGE_TABLES", "never")
    schedule, files = new_process(), tables.stored()
    assert search() == expected
    assert search().stats.expanded < expected.stats.expanded
    assert (schedule.setup.size, tables.stored()) == ("large", files)


def test_prepare_builds_them_whatever_the_setting_but_a_search_does_not(new_process, monkeypatch):
    monkeypatch.setenv("NSEARCH_LARGE_TABLES", "never")
    schedule = new_process(seconds_searched=1e6)
    expected = search()
    assert schedule.setup.size == "small"
    prepare(GOAL)
    assert (schedule.setup.size, search()) == ("large", expected)

    largest = max(tables.stored(), key=lambda file: file.stat().st_size)
    largest.unlink()
    largest.write_bytes(b"damaged")
    schedule = new_process(seconds_searched=1e6)
    assert (search(), schedule.setup.size) == (expected, "small")


@pytest.mark.parametrize("limit", ["max_memory", "container", "timeout", "allocation"])
def test_a_search_that_cannot_afford_them_keeps_to_small_ones(new_process, monkeypatch, limit):
    def refuse(*_):
        raise MemoryError

    schedule = new_process()
    expected = search()
    schedule.seconds = 1e9
    if limit == "container":
        monkeypatch.setattr(memory, "memory_limits", lambda: [(101 << 20, 1 << 20)])
    if limit == "timeout":
        monkeypatch.setattr(setups, "BUILD_SECONDS_PER_ENTRY", 1e-2)
    if limit == "allocation":
        monkeypatch.setattr(setups.Setup, "load", refuse)
    options = {"max_memory": {"max_memory": 20 << 20}, "timeout": {"timeout": 100}}.get(limit, {})
    assert (search(**options), schedule.setup.size) == (expected, "small")


@pytest.mark.parametrize("error", [KeyboardInterrupt(), Meter().stop("was stopped")])
def test_a_stopped_build_is_not_forced_on_the_next_search(new_process, monkeypatch, error):
    def stopped(*_, **__):
        raise error

    schedule = new_process()
    expected = search()
    schedule.seconds = 1e6
    monkeypatch.setattr(lookup, "build", stopped)
    with pytest.raises((KeyboardInterrupt, LimitReached)):
        search()
    assert (search(), schedule.setup.size) == (expected, "small")


def test_a_wrong_setting_is_named(new_process, monkeypatch):
    new_process()
    setups.table_schedule.cache_clear()
    monkeypatch.setenv("NSEARCH_LARGE_TABLES", "off")
    with pytest.raises(ValueError, match="NSEARCH_LARGE_TABLES 'off'; choose from 'auto', 'never'"):
        search()
