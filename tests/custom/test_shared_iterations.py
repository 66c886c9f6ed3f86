"""A compiled IDA* on several threads, or on an executor, does just what one thread does."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from numba import njit
from reference import distances

from nsearch import LimitReached, Search, Unsolvable, solve
from nsearch.algorithms import IDAStar, shared_iteration

SIDE = 7
CORNER = (SIDE - 1, SIDE - 1)
WHOLE = np.random.default_rng(3).integers(1, 3, (SIDE, SIDE)).astype(float)
REAL = 1 + np.random.default_rng(4).random((SIDE, SIDE))


@njit
def steps(cell, costs, trap):
    if cell == trap:
        raise KeyError("a trap")
    for down, right in ((-1, 0), (0, -1), (0, 1), (1, 0)):
        row, column = cell[0] + down, cell[1] + right
        if 0 <= row < len(costs) and 0 <= column < len(costs):
            yield (down, right), (row, column), costs[row, column]


@njit
def rows_left(cell, costs, trap):
    return len(costs) - 1 - cell[0]


class Counting(ThreadPoolExecutor):
    futures = ()

    def submit(self, *task):
        self.futures += (super().submit(*task),)
        return self.futures[-1]


@pytest.fixture(autouse=True)
def tiny_pieces(monkeypatch):
    monkeypatch.setattr(shared_iteration, "FIRST_EXPANSIONS", 7)
    monkeypatch.setattr(shared_iteration, "PIECE_SECONDS", 1e-5)
    monkeypatch.setattr(shared_iteration, "RUN_PER_UNPACKING", 0)


def arguments(costs, goal=CORNER, trap=(-1, -1), algorithm="ida*"):
    functions = {"successors": steps, "heuristic": rows_left, "args": (costs, trap)}
    return {"start": (0, 0), "goal": goal, "algorithm": algorithm, **functions}


def summary(solution):
    stats = solution.stats
    return solution.moves, solution.cost, stats.expanded, stats.generated, stats.iterations


@pytest.mark.parametrize("algorithm", [IDAStar(), IDAStar(best_child_first=True)])
@pytest.mark.parametrize("costs", [WHOLE, REAL], ids=["whole", "real"])
def test_the_same_moves_and_counts(costs, algorithm):
    given = arguments(costs, algorithm=algorithm)
    alone = solve(**given, threads=1)
    truth = distances([(0, 0)], lambda cell: steps.py_func(cell, costs, None))[CORNER]
    assert alone.cost == pytest.approx(truth)
    assert summary(solve(**given, threads=3)) == summary(alone)
    with Counting(2) as executor:
        assert summary(solve(**given, executor=executor, threads=2)) == summary(alone)
    done = [future.result() for future in executor.futures if not future.cancelled()]
    assert sum(each.expanded for each in done) > alone.stats.expanded / 2


def test_on_other_processes():
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        found = solve(**arguments(WHOLE), executor=executor, threads=1)
    assert summary(found) == summary(solve(**arguments(WHOLE), threads=1))


def test_errors_and_failures():
    with pytest.raises(KeyError, match="a trap"):
        solve(**arguments(WHOLE, trap=(SIDE - 2, SIDE - 1)), threads=3)
    with pytest.raises(Unsolvable):
        solve(**arguments(np.ones((4, 4)), goal=(9, 9)), threads=3)


def test_a_search_that_is_stopped_carries_on():
    class Cancelling(Counting):
        def submit(self, *task):
            if len(self.futures) % 7 == 3:
                search.cancel()
            return super().submit(*task)

    stops, found = 0, None
    with Cancelling(2) as executor:
        search = Search(**arguments(WHOLE), executor=executor, threads=2)
        while found is None:
            try:
                found = search.run()
            except LimitReached:
                stops += 1
    assert stops > 0
    assert summary(found) == summary(solve(**arguments(WHOLE), threads=1))
