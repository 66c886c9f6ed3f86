"""The moves depend on nothing but the start and the goal."""

from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from random import Random

import pytest
from tiles.truth import HEURISTICS, KORF_2, KORF_5, random_goal, replay, walk

from nsearch import Board, LimitReached, solve, solve_many
from nsearch.engine import sharing
from nsearch.puzzles.tiles.batched import driver

GOAL = Board.goal("blank-first", (4, 4))


class Disorderly(Executor):
    """Runs a task only when one is waited for, and chooses it at random."""

    def __init__(self):
        self.random, self.tasks = Random(0), {}

    def submit(self, function, /, *arguments):
        future = Future()
        self.tasks[future] = partial(function, *arguments)
        return future

    def first_done(self, futures):
        future = self.random.choice(list(futures))
        future.set_result(self.tasks[future]())
        return {future}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", [(3, 4), (4, 3)], ids=str)
def test_whatever_the_tier_and_heuristic(use, shape, seed):
    goal = random_goal(shape, seed)
    starts = [walk(goal, length, seed) for length in (12, 25, 30, 201, 202, 203)]
    use("interpreted")
    near = [solve(start, goal, heuristic="linear-conflict").moves for start in starts[:3]]
    found = set()
    for tier in "small", "large":
        use(tier)
        for heuristic in HEURISTICS[1:]:
            found.add(tuple(solve(start, goal, heuristic=heuristic).moves for start in starts))
    [moves] = found
    assert list(moves[:3]) == near


@pytest.mark.parametrize("threads", [2, 3, 8])
def test_whatever_the_thread_count(threads):
    for start, cost in (KORF_2, 55), (KORF_5, 56):
        shared = solve(start, GOAL, heuristic="manhattan", threads=threads)
        assert shared.stats.expanded > 10 * driver.FIRST_BUDGET
        assert shared.moves == solve(start, GOAL, threads=1).moves
        assert (shared.cost, replay(Board(start), shared.moves)) == (cost, GOAL)


def test_whatever_order_the_pieces_finish_in(use, monkeypatch):
    """Small pieces put rival solutions in different ones."""
    use("small")
    goal, executor = Board.goal("blank-last", (3, 3)), Disorderly()
    starts = [Board("867254301"), Board("647850321"), *(walk(goal, 99, n) for n in range(60))]
    expected = [solve(start, heuristic="manhattan").moves for start in starts]
    monkeypatch.setattr(driver, "FIRST_BUDGET", 40)
    monkeypatch.setattr(sharing, "first_done", executor.first_done)
    found = [solve(start, heuristic="manhattan", executor=executor).moves for start in starts]
    assert found == expected
    assert len(executor.tasks) > 1000


def test_on_a_process_pool():
    starts = [KORF_2, "1 2 3", KORF_5, *(walk(GOAL, 60, seed) for seed in range(20))]
    expected = list(solve_many(starts, GOAL, threads=1))
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        found = list(solve_many(starts, GOAL, executor=pool))
        one = solve(KORF_5, GOAL, heuristic="manhattan", executor=pool)
    assert isinstance(found[1], ValueError)
    assert str(found.pop(1)) == str(expected.pop(1))
    assert found == expected
    assert one == expected[1]


def test_from_many_of_the_users_threads():
    goals = [GOAL, random_goal((4, 4), 1), random_goal((3, 4), 1)]
    jobs = [
        (walk(goal, 40, seed), goal, algorithm, heuristic)
        for seed in range(12)
        for goal in goals
        for algorithm, heuristic in [("ida*", None), ("ida*", "manhattan"), ("a*", "manhattan")]
    ]

    def run(job):
        return solve(*job[:3], heuristic=job[3]).moves

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(run, jobs)) == list(map(run, jobs))


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("max_nodes", [0, 1, 39, 100_000, 333_333])
def test_max_nodes_is_exact(use, threads, max_nodes):
    use("small")
    with pytest.raises(LimitReached, match="max_nodes") as stop:
        solve(KORF_2, GOAL, heuristic="manhattan", max_nodes=max_nodes, threads=threads)
    assert stop.value.stats.expanded == max_nodes
    assert 43 * (max_nodes > 0) <= stop.value.lower_bound <= 55
