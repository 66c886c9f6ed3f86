import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from tiles.truth import FAR, KORF_2, KORF_5, walk

from nsearch import Board, LimitReached, Solution, Unsolvable, solve, solve_many
from nsearch.api import solve_many as many

GOAL = Board.goal("blank-first", (4, 4))
STARTS = [KORF_2, *(walk(GOAL, 60 - seed, seed) for seed in range(60)), KORF_5]


@pytest.fixture(params=["one thread", "threads", "executor"])
def spread(request):
    if request.param == "executor":
        with ThreadPoolExecutor(2) as pool:
            yield {"executor": pool, "threads": 3}
    else:
        yield {"threads": 3 if request.param == "threads" else 1}


def test_results_come_in_order(spread):
    assert list(solve_many(STARTS, GOAL, **spread)) == [solve(start, GOAL) for start in STARTS]


def test_no_starts(spread):
    assert list(solve_many([], **spread)) == []


def test_failures_stand_in_their_places(spread):
    odd = [0, 2, 1, *range(3, 16)]
    starts = [KORF_2, STARTS[-2], odd, "1 1 2 3", 2.5, KORF_5, GOAL]
    results = list(solve_many(starts, GOAL, max_nodes=2000, **spread))
    kinds = [LimitReached, Solution, Unsolvable, ValueError, TypeError, LimitReached, Solution]
    assert [isinstance(*pair) for pair in zip(results, kinds, strict=True)] == [True] * 7
    assert results[0].stats.expanded == results[5].stats.expanded == 2000


def test_an_endless_input_is_read_a_bounded_way_ahead(spread):
    numbers = count()
    results = solve_many((STARTS[-2] if n else KORF_5 for n in numbers), GOAL, **spread)
    assert sum(result.cost for result in islice(results, 10_000)) == 56 + 9_999
    results.close()
    ahead = spread["threads"] * many.CHUNKS_PER_WORKER * many.LARGEST_CHUNK
    assert next(numbers) <= 10_001 + ahead + many.LARGEST_CHUNK


def test_closing_early_ends_the_threads():
    starts = [KORF_5, STARTS[-2], *[FAR] * 9]
    results = solve_many(starts, GOAL, heuristic="manhattan", threads=2)
    assert [result.cost for result in islice(results, 2)] == [56, 1]
    assert any(thread.name.startswith("nsearch") for thread in threading.enumerate())
    results.close()
    assert not any(thread.name.startswith("nsearch") for thread in threading.enumerate())


def test_results_before_an_error_in_the_input_are_kept(spread):
    def starts():
        yield from STARTS
        raise OSError("the file broke off")

    results = solve_many(starts(), GOAL, **spread)
    assert [result.start for result in islice(results, len(STARTS))] == list(map(Board, STARTS))
    with pytest.raises(OSError, match="broke off"):
        next(results)


def test_results_before_an_error_in_the_puzzle_are_kept(spread):
    ways = {state: [("home", -1, state)] for state in range(700)}
    results = solve_many(range(1000), -1, successors=ways.__getitem__, **spread)
    assert [result.cost for result in islice(results, 700)] == list(range(700))
    with pytest.raises(KeyError):
        next(results)


def test_an_input_that_reuses_one_list(spread):
    def starts():
        tiles = []
        for start in STARTS:
            tiles[:] = Board(start).tiles
            yield tiles

    results = solve_many(starts(), GOAL, **spread)
    assert [result.start for result in results] == list(map(Board, STARTS))


@pytest.mark.parametrize(
    ("starts", "options", "error"),
    [
        ("123456708", {}, TypeError),
        (Board("123456708"), {}, TypeError),
        ([], {"algorithm": "dfs*"}, ValueError),
        ([], {"threads": 0}, ValueError),
        ([], {"thread": 2}, TypeError),
    ],
)
def test_a_wrong_call_raises_at_once(starts, options, error):
    with pytest.raises(error):
        solve_many(starts, **options)
