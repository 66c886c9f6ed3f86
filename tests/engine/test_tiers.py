"""A compiled search makes the very steps that the interpreted one makes."""

from functools import partial
from itertools import islice
from math import inf

import pytest
from reference import replay, walk

from nsearch import AnyOf, Board, LimitReached, Search, Unsolvable, layers, solve
from nsearch.compiled import forms

FAR = Board("8 6 7/2 5 4/3 0 1")  # 31 moves.
NEAR = Board("165420738")  # 13 moves.
MIDDLE = Board("763508241").after("U"), "123804765"


def near_goal(size, length):
    return walk(Board.goal("blank-last", (size, size)), length, seed=size)


def outcome(*arguments, **options):
    """Return whether the search was compiled, and everything that must not depend on that."""
    try:
        found = solve(*arguments, **options)
        claims = found.states, found.moves, found.cost, found.guarantee, found.ratio
    except LimitReached as limit:
        found, claims = limit, (limit.lower_bound,)
    stats = found.stats
    return stats.compiled, (*claims, stats.expanded, stats.generated, stats.iterations)


@pytest.fixture
def assert_tiers_agree(compile_after):
    def check(*arguments, heuristic="manhattan", **options):
        compile_after(inf)
        compiled, expected = outcome(*arguments, heuristic=heuristic, **options)
        assert not compiled
        compile_after(0)
        assert outcome(*arguments, heuristic=heuristic, **options) == (True, expected)

    return check


# Each new set of parts is compiled anew, which takes seconds, so these share all they can.
@pytest.mark.parametrize(
    ("problem", "algorithm", "options"),
    [
        ((FAR, None), "a*", {}),
        (MIDDLE, "a*", {"frontier": "buckets"}),
        ((AnyOf(FAR, NEAR), None), "a*", {}),
        ((NEAR, None), "bfs", {"visited": "cantor"}),
        ((FAR, None), "bidirectional-bfs", {"visited": "hash-chain"}),
        ((FAR, None), "bidirectional-a*", {}),
        ((FAR, None), "weighted-a*", {}),
        ((FAR, None), "anytime-a*", {}),
        ((FAR, None), "greedy", {}),
        ((FAR, None), "beam", {"beam_width": 100}),
        (MIDDLE, "local-best-first", {}),
        (MIDDLE, "ida*", {"visited": "cantor"}),
        ((AnyOf(NEAR, NEAR.after("U"), NEAR.after("L")), None), "ida*", {}),
        (MIDDLE, "enhanced-ida*", {"table_size": 300}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_eight_puzzles(assert_tiers_agree, problem, algorithm, options):
    for limit in (None, 1, 7, 400):
        assert_tiers_agree(*problem, algorithm, max_nodes=limit, **options)
    for seed in range(4):
        goal = walk(FAR, 5, seed)
        assert_tiers_agree(walk(goal, 12, seed), goal, algorithm, max_nodes=3000, **options)


@pytest.mark.parametrize(
    ("size", "length", "algorithm", "heuristic"),
    [(5, 26, "a*", "manhattan"), (14, 24, "ida*", "linear-conflict")],
)
def test_boards_of_several_words(assert_tiers_agree, size, length, algorithm, heuristic):
    start = near_goal(size, length)
    assert_tiers_agree(start, None, algorithm, heuristic=heuristic, max_nodes=5000)


def test_a_beam_wider_than_a_slice(assert_tiers_agree, monkeypatch):
    monkeypatch.setattr("nsearch.engine.traversal.next_slice", lambda size, seconds: 8)
    assert_tiers_agree(FAR, None, "beam", beam_width=3000, max_nodes=20_000)


def test_the_tuned_search_gives_the_moves_of_the_loop(compile_after):
    boards = [FAR, *(walk(NEAR, 20, seed) for seed in range(5))]
    expected = [solve(board, heuristic="manhattan").moves for board in boards]
    compile_after(0)
    found = [solve(board, heuristic="manhattan") for board in boards]
    assert all(solution.stats.compiled for solution in found)
    assert [solution.moves for solution in found] == expected


@pytest.mark.parametrize(("algorithm", "visited"), [("bfs", "cantor"), ("dijkstra", "dict")])
def test_tables_grow_to_hold_the_whole_eight_puzzle(compile_after, algorithm, visited):
    compile_after(0)
    found = solve(FAR, None, algorithm, visited=visited)
    replay(found, [FAR], FAR.default_goal().__eq__, Board.successors)
    assert (found.cost, found.stats.stored) == (31, 181_440)


def test_layers_carry_on_compiled_where_the_interpreter_stopped(compile_after):
    expected = [set(layer) for layer in islice(layers(NEAR), 14)]
    stream = layers(NEAR)
    early = [set(layer) for layer in islice(stream, 6)]
    compile_after(0)
    assert early + [set(layer) for layer in islice(stream, 8)] == expected


def test_a_search_that_outlasts_its_patience_starts_over_compiled(compile_after):
    _, expected = outcome(FAR, None, "a*", heuristic="manhattan")
    compile_after(0.001)
    assert outcome(FAR, None, "a*", heuristic="manhattan") == (True, expected)


def test_an_anytime_answer_survives_a_limit_met_while_compiling(monkeypatch, compile_after):
    def never_ready(meter, optional):
        raise meter.stop("reached its timeout while compiling")

    search = Search(FAR, None, "anytime-a*", weight=5, heuristic="manhattan")
    next(search.solutions())
    monkeypatch.setattr(forms, "import_compiler", never_ready)
    compile_after(0)
    found = search.run()
    replay(found, [FAR], FAR.default_goal().__eq__, Board.successors)
    assert found.guarantee == "bounded"
    assert 31 < found.cost <= 31 * found.ratio


def test_python_parts_keep_a_board_interpreted(compile_after):
    compile_after(0)
    attempt = partial(solve, NEAR, None, "a*")
    for found in attempt(visited={}), attempt(observer=id), attempt(heuristic=lambda board: 0):
        assert (found.cost, found.stats.compiled) == (13, False)


def test_an_unsolvable_board_is_never_searched():
    with pytest.raises(Unsolvable, match="cannot be reached"):
        solve("213456780", None, "bfs", max_nodes=0)
