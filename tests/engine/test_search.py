"""`Search`, and algorithms that users write."""

import asyncio
import gc
import threading
import time
from contextlib import suppress
from itertools import islice
from math import inf

import pytest
from reference import PRESETS, Graph, grid, random_problems, replay

from nsearch import AnyOf, Board, LimitReached, Search, SearchError, Unsolvable, compare, solve
from nsearch import solve_many as many
from nsearch.algorithms import BFS, IDDFS, AStar, BeamSearch, IDAStar
from nsearch.algorithms.presets import choose_algorithm
from nsearch.frontiers import Beam, Buckets, Deepening, Fifo, Heap
from nsearch.patterns import pattern_database

FAR, NEAR, HOME = Board("867254301"), Board("165420738"), Board("123456780")
HARD = Board("13 5 4 10/9 12 8 14/2 3 7 1/0 15 11 6"), "blank-first"  # Korf 1985, 2: 55 moves.


def run_in_pieces(search, nodes):
    for runs in range(1, 10_000):
        with suppress(LimitReached):
            return search.run(max_nodes=nodes), runs
    raise AssertionError("the search makes no progress")


@pytest.mark.parametrize("seconds", [inf, 0])
@pytest.mark.parametrize("algorithm", ["a*", "bidirectional-bfs"])
def test_runs_carry_on_from_each_other(compile_after, seconds, algorithm):
    compile_after(seconds)
    whole = solve(FAR, None, algorithm, heuristic="manhattan")
    found, runs = run_in_pieces(Search(FAR, None, algorithm, heuristic="manhattan"), 500)
    assert (found, found.stats.expanded) == (whole, whole.stats.expanded)
    assert (runs, found.stats.compiled) == (-(-whole.stats.expanded // 500), seconds == 0)


def test_the_board_solver_carries_on_too():
    search = Search(*HARD)
    found, runs = run_in_pieces(search, 4000)
    assert (found.moves, found.cost) == (solve(*HARD).moves, 55)
    assert 2 < runs <= found.stats.expanded // 4000 + 1
    assert search.run(max_nodes=0) is found


def test_limits_given_at_first_hold_for_each_run():
    search = Search((0, 0), (50, 50), successors=grid, max_nodes=10)
    for limits, total in ({}, 10), ({}, 20), ({"max_nodes": 5}, 25), ({"timeout": 0}, 25):
        with pytest.raises(LimitReached) as stopped:
            search.run(**limits)
        assert stopped.value.stats.expanded == total
    assert search.run(max_nodes=None).cost == 100
    with pytest.raises(TypeError, match="unknown limit 'weight'"):
        search.run(weight=2)


def test_a_search_that_an_error_broke_off_still_gives_the_right_answer():
    errors = [KeyboardInterrupt()]

    def successors(cell):
        for way in grid(cell):
            if way[1] == (1, 0) and errors:
                raise errors.pop()
            yield way

    search = Search((0, 0), (3, 0), successors=successors)
    with pytest.raises(KeyboardInterrupt):
        search.run()
    assert search.run().cost == 3


@pytest.mark.parametrize("algorithm", PRESETS)
def test_steps_are_those_of_an_observer(algorithm):
    seen, options = [], PRESETS[algorithm] | ({"beam_width": 50} if algorithm == "beam" else {})
    found = solve("123/045", "012/453", algorithm, observer=seen.append, **options)
    search, threads = Search("123/045", "012/453", algorithm, **options), threading.active_count()
    early = list(islice(search.steps(), 3))
    assert threading.active_count() == threads
    assert early + list(search.steps()) == seen
    assert search.run() == found


def test_steps_search_only_as_far_as_they_are_read():
    expanded = []
    search = Search(0, -1, successors=lambda n: expanded.append(n) or [("on", n + 1, 1)])
    assert [step.state for step in islice(search.steps(), 5)] == [0, 1, 1, 2, 2]
    assert expanded == [0, 1, 2]
    with pytest.raises(LimitReached, match="max_nodes=2"):
        list(search.steps(max_nodes=2))


def test_steps_go_on_where_a_run_stopped():
    seen = []
    solve(NEAR, None, "a*", observer=seen.append)
    expansions = [step for step in seen if step.kind == "expanded"]
    search = Search(NEAR, None, "a*")
    with pytest.raises(LimitReached):
        search.run(max_nodes=10)
    assert next(search.steps()) == expansions[10]


@pytest.mark.parametrize("seconds", [inf, 0])
def test_the_closest_route_ends_at_the_lowest_open_estimate(compile_after, seconds):
    steps, h = [], FAR.heuristic(HOME, "manhattan")
    with suppress(LimitReached):
        solve(FAR, None, "a*", heuristic=h, observer=steps.append, max_nodes=300)
    compile_after(seconds)
    search = Search(FAR, None, "a*", heuristic=h)
    assert search.closest().states == (FAR,)
    with pytest.raises(LimitReached):
        search.run(max_nodes=300)
    closest, lowest = search.closest(), min(map(h, steps[-1].open))
    replay(closest, [FAR], lambda board: h(board) == lowest, Board.successors)
    assert closest.guarantee == "none"
    assert search.run() == search.closest()


@pytest.mark.parametrize("algorithm", PRESETS)
def test_every_algorithm_has_a_closest_route(algorithm):
    search = Search(FAR, None, algorithm, **PRESETS[algorithm])
    with pytest.raises(LimitReached):
        search.run(max_nodes=9)
    replay(search.closest(), [FAR], lambda board: board != FAR, Board.successors)


def test_another_thread_cancels_a_run():
    begun = threading.Event()
    search = Search((0, 0), (10**6, 0), successors=lambda cell: begun.set() or grid(cell))
    canceller = threading.Thread(target=lambda: begun.wait() and search.cancel())
    canceller.start()
    with pytest.raises(LimitReached, match="cancelled"):
        search.run()
    canceller.join()
    with pytest.raises(LimitReached, match="max_nodes"):
        search.run(max_nodes=5)


def test_a_cancel_that_comes_early_is_not_lost():
    search = Search(FAR, None, "a*")
    search.cancel()
    with pytest.raises(LimitReached, match="cancelled"):
        search.run()
    assert search.run().cost == 31


def test_asyncio_cancels_a_run():
    async def main():
        endless = Search((0, 0), (10**6, 0), successors=grid)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(endless.run_async(), 0.05)
        with pytest.raises(LimitReached, match="max_nodes"):
            await endless.run_async(max_nodes=5)
        return await Search(NEAR).run_async()

    assert asyncio.run(main()).cost == 13


@pytest.mark.parametrize("seconds", [inf, 0.002])
def test_an_anytime_search_hands_over_each_better_solution(compile_after, seconds):
    compile_after(seconds)
    search = Search(FAR, None, "anytime-a*", weight=5, heuristic="manhattan")
    costs = [found.cost for found in search.solutions()]
    assert costs == sorted(set(costs), reverse=True)
    assert (len(costs) > 2, costs[-1], search.run().guarantee) == (True, 31, "optimal")


def test_a_failure_is_raised_by_every_run():
    for search in Search("213456780"), Search(0, 1, successors=lambda state: []):
        for _ in range(2):
            with pytest.raises(Unsolvable):
                search.run()
        with pytest.raises(Unsolvable):
            list(search.solutions())


@pytest.mark.parametrize(
    ("algorithm", "options", "expected"),
    [
        ("auto", {"frontier": "iterative-deepening"}, IDAStar()),
        ("a*", {"frontier": Deepening}, IDAStar()),
        ("ida*", {"frontier": Deepening()}, IDAStar()),
        (AStar(frontier=Deepening(ordered=True)), {}, IDAStar(best_child_first=True)),
        ("bfs", {"frontier": Deepening}, IDDFS()),
        ("a*", {"frontier": Heap}, AStar()),
        ("a*", {"frontier": Heap(), "visited": dict}, AStar(visited="dict")),
        ("a*", {"frontier": Buckets}, AStar(frontier="buckets")),
        ("dijkstra", {"frontier": Fifo}, BFS()),
        ("a*", {"frontier": Beam(7)}, BeamSearch(7)),
        (AStar(), {"weight": 3}, AStar(3)),
    ],
)
def test_equal_requests_are_one_algorithm(algorithm, options, expected):
    assert choose_algorithm(algorithm, options) == expected


class Relaxing:
    """Bellman and Ford's method, on public names alone."""

    def search(self, task):
        routes = {start: (0, [start]) for start in task.starts}
        pending = list(routes)
        for state in pending:
            g, route = routes[state]
            for _, child, cost in (yield from task.expand(state, g)):
                if g + cost < routes.get(child, [inf])[0]:
                    routes[child] = g + cost, [*route, child]
                    pending.append(child)
        ends = [routes[state] for state in routes if task.is_goal(state)]
        if not ends:
            raise task.unsolvable()
        yield task.solution(min(ends, key=lambda end: end[0])[1], ratio=1)


def test_a_users_algorithm_gets_limits_counts_and_a_replay():
    for problem in random_problems("fractions"):
        moves, steps = problem.graph.successors, []
        search = Search(
            AnyOf(*problem.starts),
            problem.goal,
            Relaxing(),
            successors=moves,
            observer=steps.append,
        )
        if problem.optimum == inf:
            with pytest.raises(Unsolvable):
                search.run()
            continue
        found, runs = run_in_pieces(search, 1)
        replay(found, problem.starts, problem.is_goal, moves)
        assert (found.cost, found.guarantee) == (problem.optimum, "optimal")
        assert runs == found.stats.expanded == sum(step.kind == "expanded" for step in steps)
        assert steps[-1].kind == "goal"


def test_every_entry_point_takes_a_users_algorithm():
    assert [found.cost for found in many(["12/03", "02/13"], None, Relaxing())] == [1, 2]
    table = compare(["12/03"], None, [Relaxing(), AStar(weight=2), "bfs"])
    assert [row.label for row in table.rows] == ["Relaxing", "AStar(weight=2)", "bfs"]


def test_a_users_algorithm_cannot_pass_off_a_false_answer():
    class Claiming:
        def __init__(self, route):
            self.route = route

        def search(self, task):
            task.estimate(0)
            if self.route:
                yield task.solution(self.route, ratio=1)

    line = Graph((0, 1, 1), (1, 2, 1)).successors
    for route, words in ([0, 2], "not among its successors"), ([0, 1], "from a start to a goal"):
        with pytest.raises(ValueError, match=words):
            solve(0, 2, Claiming(route), successors=line)
    with pytest.raises(SearchError, match="ended without a solution") as failure:
        solve(0, 2, Claiming(None), successors=line)
    assert not isinstance(failure.value, Unsolvable)
    found = solve(0, 2, Claiming([0, 1, 2]), successors=line, heuristic=lambda state: 0)
    assert found.guarantee == "optimal-if-admissible"


def test_short_runs_get_through_a_long_set_up():
    def slowly_back(number):
        time.sleep(0.002)
        return [("on", number - 1, 1)] * (number > 0)

    table = pattern_database(lambda number: number, 100, slowly_back)
    search = Search(0, 100, successors=lambda n: [("on", n + 1, 1)], heuristic=table)
    for _ in range(2000):
        with suppress(LimitReached):
            search.run(timeout=0.01)
            break
    assert search.run(max_nodes=0).cost == 100


def test_steps_follow_a_run_that_had_an_observer():
    seen = []
    search = Search((0, 0), (2, 2), successors=grid, observer=seen.append)
    with pytest.raises(LimitReached):
        search.run(max_nodes=3)
    early = len(seen)
    assert list(search.steps()) == seen[early:] != []


def test_asking_for_the_closest_route_changes_nothing():
    def look(step):
        routes.append(search.closest())

    routes = []
    search = Search((0, 0), (2, 2), "bfs", successors=grid, heuristic=lambda _: 0, observer=look)
    search.cancel()
    assert search.closest().moves == ()
    with pytest.raises(LimitReached, match="cancelled"):
        search.run()
    with pytest.raises(LimitReached, match="max_nodes=5"):
        [search.closest() for _ in search.steps(max_nodes=5)]
    assert search.run().guarantee == "optimal"
    assert [found.cost for found in search.solutions()] == [4]


def test_a_dropped_search_frees_its_states_at_once():
    class Cell(tuple):
        def __del__(self):
            freed.append(1)

    freed = []
    search = Search(Cell([0]), Cell([-1]), successors=lambda c: [("on", Cell([c[0] + 1]), 1)])
    gc.disable()
    try:
        with suppress(LimitReached):
            search.run(max_nodes=100)
        del search
        assert len(freed) >= 100
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("search", "words"),
    [
        (lambda self, task: iter([[0, 1]]), "must yield `task.solution"),
        (lambda self, task: task.solution([0, 1]), "not return it"),
        (lambda self, task: iter([task.solution([0, 1], 0.5)]), "must be 1 or more"),
    ],
)
def test_a_slip_in_a_users_algorithm_is_named(search, words):
    algorithm = type("Slipping", (), {"search": search})()
    with pytest.raises((TypeError, ValueError), match=words):
        solve(0, 1, algorithm, successors=lambda n: [("on", n + 1, 1)])
