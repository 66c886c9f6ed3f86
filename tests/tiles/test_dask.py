import asyncio
import os
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import islice
from threading import Event

import psutil
import pytest
from tiles.truth import KORF_5, walk

from nsearch import Board, Unsolvable, solve, solve_many

distributed = pytest.importorskip("distributed")

GOAL = Board.goal("blank-first", (4, 4))
STARTS = [walk(GOAL, 70, seed) for seed in range(150)]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def client(cluster):
    cluster.wait_for_workers(2, timeout=60)
    return cluster


class Unlucky(Executor):
    """The worker that takes one chosen task is killed as it starts on it."""

    def __init__(self, client, doomed, marker):
        self.executor, self.left, self.marker = client.get_executor(), doomed, str(marker)

    def submit(self, function, /, *arguments):
        self.left -= 1
        marker = self.marker

        def die_once(*arguments):
            if not os.path.exists(marker):
                os.mkdir(marker)
                psutil.Process().kill()
            return function(*arguments)

        return self.executor.submit(function if self.left else die_once, *arguments)


def test_solve_many_loses_nothing_with_a_worker(client, tmp_path):
    expected = [solve(start, GOAL) for start in STARTS]
    executor = Unlucky(client, 20, tmp_path / "killed")
    *found, odd = solve_many(
        [*STARTS, [0, 2, 1, *range(3, 16)]], GOAL, executor=executor, threads=2
    )
    assert (tmp_path / "killed").exists()
    assert found == expected
    assert isinstance(odd, Unsolvable)


def test_one_search_loses_nothing_with_a_worker(client, tmp_path):
    expected = solve(KORF_5, GOAL, heuristic="manhattan", threads=1)
    executor = Unlucky(client, 10, tmp_path / "killed")
    assert solve(KORF_5, GOAL, heuristic="manhattan", executor=executor, threads=2) == expected
    assert (tmp_path / "killed").exists()


def test_closing_one_stream_does_not_cancel_its_twin(client):
    first, second = (solve_many(STARTS[:40], GOAL, executor=client) for _ in range(2))
    with ThreadPoolExecutor(2) as pool:
        heads = list(pool.map(next, [first, second]))
    first.close()
    assert [heads[1], *islice(second, 9)] == [solve(start, GOAL) for start in STARTS[:10]]
    second.close()


def test_a_result_that_arrives_as_its_task_is_cancelled_is_no_error(client, caplog, monkeypatch):
    """Each task is cancelled just before Dask delivers its result, as closing a stream may do."""
    fetch, futures, raced = distributed.Future._result, [], Event()

    class Recorded(Executor):
        def submit(self, *task):
            futures.append(client.get_executor().submit(*task))
            return futures[-1]

    async def slow(future, **options):
        result = await fetch(future, **options)
        if future.status == "finished" and result[0][0].cost == 1:
            raced.set()
            while not futures[1].cancelled():
                await asyncio.sleep(0.01)
        return result

    monkeypatch.setattr(distributed.Future, "_result", slow)
    monkeypatch.setattr(distributed.Future, "cancel", lambda *_: None)
    results = solve_many(["123456780", "123456708"], executor=Recorded())
    assert next(results).cost == 0
    assert raced.wait(60)
    results.close()
    client.sync(asyncio.sleep, 0.2)
    assert "InvalidStateError" not in caplog.text
