"""The cache keeps nothing without a bound, on disk or in the process."""

import gc
import os
from pathlib import Path
from time import time

import numpy as np
import psutil
import pytest

from nsearch import solve, tables
from nsearch.puzzles import PermutationPuzzle
from nsearch.runtime import cache
from nsearch.runtime import table_files as store
from nsearch.runtime.meter import Meter

DAY = 24 * 3600
with_descriptors = pytest.mark.skipif(os.name != "posix", reason="counts descriptors")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NSEARCH_CACHE_DIR", str(tmp_path))
    return tmp_path


def fetch(name, size=100_000):
    return store.load_or_build(name, lambda: {"entries": np.ones(size, "u1")}, Meter())["entries"]


def names():
    return "".join(file.stem for file in tables.stored())


def files_in(folder):
    return sorted(str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())


def write(file, days_ago):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()
    os.utime(file, (time() - days_ago * DAY,) * 2)


def test_the_table_used_longest_ago_is_evicted(monkeypatch):
    monkeypatch.setenv("NSEARCH_CACHE_SIZE", "350 kB")
    for days_ago, name in zip([3, 2, 1], "abc", strict=True):
        fetch(name)
        write(tables.stored()[-1], days_ago)
    fetch("a")
    fetch("d")
    assert names() == "acd"
    assert sum(file.stat().st_size for file in tables.stored()) <= 350_000


def test_the_number_of_files_is_bounded_too(monkeypatch):
    monkeypatch.setattr(cache, "MOST_FILES", 3)
    for name in "abcde":
        fetch(name)
    assert 2 <= len(tables.stored()) <= 3


def test_a_table_larger_than_the_cache_stays_in_memory_and_evicts_nothing(monkeypatch):
    monkeypatch.setenv("NSEARCH_CACHE_SIZE", "350 kB")
    fetch("a")
    large = fetch("b", 400_000)
    assert (large.sum(), large.flags.writeable, names()) == (400_000, False, "a")
    assert store.is_stored("b", Meter())


@pytest.mark.parametrize(
    ("text", "size"),
    [("0", 0), ("123", 123), ("500MB", 5 * 10**8), (" 1.5 g", 15 * 10**8), ("2GiB", 2 << 30)],
)
def test_sizes_as_people_write_them(monkeypatch, text, size):
    monkeypatch.setenv("NSEARCH_CACHE_SIZE", text)
    assert tables.size_limit() == size


@pytest.mark.parametrize("text", ["lots", "-1", "5 parsecs"])
def test_a_wrong_size_is_named(monkeypatch, text):
    monkeypatch.setenv("NSEARCH_CACHE_SIZE", text)
    with pytest.raises(ValueError, match=f"NSEARCH_CACHE_SIZE is '{text}'; write a size such as"):
        fetch("a")


def test_stale_code_and_leftovers_are_removed_but_not_the_users_files(folder):
    kept = ["code/nsearch-fork/main.py", "tables/notes.txt", "tables/old.nstable"]
    stale = [f"code/nsearch-{'0' * 16}/inner/old.nbc", "tables/gone.nstable.lock"]
    for name in kept + stale:
        write(folder / name, days_ago=40)
    write(folder / (fresh := f"code/nsearch-{'1' * 16}/kernel.nscode"), days_ago=20)
    fetch("a")
    assert files_in(folder) == sorted(map(os.path.normpath, [*kept, fresh, "tables/a.nstable"]))
    assert not (folder / f"code/nsearch-{'0' * 16}").exists()
    tables.clear()
    assert files_in(folder) == sorted(map(os.path.normpath, kept[:2]))


def test_clearing_passes_over_a_table_that_windows_will_not_delete(monkeypatch):
    def unlink(file, delete=Path.unlink):
        if file.stem == "a":
            raise PermissionError
        delete(file)

    fetch("a"), fetch("b")
    monkeypatch.setattr(Path, "unlink", unlink)
    assert ([file.stem for file in tables.clear()], names()) == (["b"], "a")


@with_descriptors
def test_a_mapping_is_shared_and_is_freed_with_its_last_user():
    gc.collect()
    count = psutil.Process().num_fds
    before = count()
    first, second = (fetch("a", store.MAPPED_SIZE) for _ in range(2))
    assert np.shares_memory(first, second)
    assert count() == before + 1
    del first, second
    assert count() == before


@with_descriptors
def test_many_small_puzzles_leave_no_file_and_no_descriptor(folder):
    before, kept = psutil.Process().num_fds(), []
    for size in range(3, 43):
        kept.append(puzzle := PermutationPuzzle({"turn": [*range(1, size), 0]}, range(size)))
        start = puzzle.state([*range(1, size), 0])
        assert solve(start, algorithm="a*").cost == 1
    assert psutil.Process().num_fds() <= before
    assert files_in(folder) == []
