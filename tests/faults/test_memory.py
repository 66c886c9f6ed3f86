import os
import sys

import pytest
from tiles.truth import FAR

from nsearch import LimitReached, prepare, solve
from nsearch.runtime import control_groups, memory, workers

MB = 1 << 20
CONTAINER = """
from nsearch.runtime import memory
memory.memory_limits = lambda: [({} << 20, 0)]
"""
ULIMIT = "import resource; resource.setrlimit(resource.RLIMIT_AS, ({0} << 20, {0} << 20))\n"
VERSION_1 = {"membership": "5:cpu,cpuacct:/docker/1", "cpu,cpuacct/cpu.cfs_period_us": 100000}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")


@pytest.fixture
def groups(tmp_path, monkeypatch):
    monkeypatch.setattr(control_groups, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(control_groups, "CONTROL_GROUPS", tmp_path)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return write


@pytest.mark.parametrize(
    "files",
    [
        {"membership": "0::/", "memory.max": 90 * MB, "memory.stat": f"anon {50 * MB}\nfile 9"},
        {
            "membership": "0::/jobs/7",
            "jobs/7/memory.max": "max",
            "jobs/memory.max": 90 * MB,
            "jobs/memory.stat": f"anon {50 * MB}",
        },
        {
            "membership": "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1",
            "memory/memory.limit_in_bytes": 90 * MB,
            "memory/memory.stat": f"rss 1\ntotal_rss {50 * MB}",
        },
        {"membership": "0::/", "memory.max": 90 * MB, "memory.stat": f"anon {MB}\nshmem {49 * MB}"},
        {
            "membership": "4:memory:/",
            "memory/memory.limit_in_bytes": 90 * MB,
            "memory/memory.stat": f"total_rss {MB}\ntotal_shmem {49 * MB}",
        },
    ],
    ids=["container", "parent group", "version 1", "files in memory", "those in version 1"],
)
def test_control_groups_are_read(groups, files):
    groups(files)
    assert memory.available_memory() == 40 * MB


@pytest.mark.parametrize("files", [{}, {"membership": "0::/", "memory.max": "max"}])
def test_no_control_group_is_no_limit(groups, files):
    groups(files)
    assert memory.available_memory() > 40 * MB


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"membership": "0::/", "cpu.max": "250000 100000"}, 3),
        ({"membership": "0::/a", "a/cpu.max": "max 100000", "cpu.max": "5000 100000"}, 1),
        ({"membership": "0::/", "cpu.max": "max 100000"}, 64),
        (VERSION_1 | {"cpu,cpuacct/cpu.cfs_quota_us": 200000}, 2),
        (VERSION_1 | {"cpu,cpuacct/cpu.cfs_quota_us": -1}, 64),
    ],
)
def test_threads_keep_to_a_quota_of_processor_time(groups, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(workers, "_cores_in_quota", workers._cores_in_quota.__wrapped__)
    groups(files)
    assert workers.count_threads({}) == cores


def test_prepare_says_what_it_lacks(groups):
    solve("867254301", heuristic="pattern-database")
    groups({"membership": "0::/", "memory.max": 300 * MB, "memory.stat": "anon 1"})
    with pytest.raises(LimitReached, match=r"MB needed, 314\.6 MB free"):
        prepare(shape=(4, 5))


@pytest.mark.parametrize(
    "cap",
    [CONTAINER.format(120), pytest.param(ULIMIT.format(250), marks=on_linux)],
    ids=["rss", "vms"],
)
def test_with_no_room_for_the_compiler_easy_boards_are_still_solved(bare, cap):
    script = """
from nsearch.engine import switch
switch.LOADING_SECONDS = 0
print(solve("763508241", "spiral").cost, "numba" in sys.modules)
try:
    solve(KORF_5, "blank-first")
except LimitReached as stop:
    print(stop)
"""
    solved, stop = bare(cap + script).splitlines()
    assert solved == "24 False"
    assert "lacked memory for the compiler" in stop


@pytest.mark.parametrize(
    "cap",
    ["container", pytest.param("ulimit", marks=on_linux)],
)
def test_a_search_that_would_exhaust_memory_stops(bare, cap):
    setting = CONTAINER.format(200) if cap == "container" else ULIMIT.format(200)
    script = """
try:
    solve(0, -1, successors=lambda n: [("on", (n + 1 if n else 1 << 40_000), 1)])
except LimitReached as stop:
    print(stop)
print(solve("123456708").cost)
"""
    stop, cost = bare(setting + script).splitlines()
    assert "memory" in stop
    assert cost == "1"


def test_max_memory_stops_a_compiled_search():
    with pytest.raises(LimitReached, match="max_memory") as stop:
        solve(FAR, "blank-first", "a*", heuristic="manhattan", max_memory=5 * MB, max_nodes=10**8)
    assert stop.value.stats.compiled
    assert 58 <= stop.value.lower_bound <= 78
