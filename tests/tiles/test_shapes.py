"""Odd shapes, and the edges of packed fields. These are run again with bounds checks on."""

import pytest
from tiles.truth import HEURISTICS, climb, first_shortest, manhattan, random_goal, replay, walk

from nsearch import Board, LimitReached, solve
from nsearch.puzzles.tiles.batched.setups import Setup
from nsearch.puzzles.tiles.batched.worker import search_piece

WIDE = [(1, 2), (1, 7), (1, 25), (2, 2), (2, 5), (2, 8), (2, 10), (2, 12), (3, 6), (4, 4), (4, 5)]
SHAPES = sorted({*WIDE, *(shape[::-1] for shape in WIDE), (5, 5)})


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_random_goals_give_the_textbook_moves(use, shape):
    use("small")
    goal = random_goal(shape, seed=1)
    for length in 1, 2, 9, 14, 19:
        start = walk(goal, length, seed=length)
        expected = first_shortest(start, goal)
        for heuristic in HEURISTICS:
            assert solve(start, goal, heuristic=heuristic).moves == expected


@pytest.mark.parametrize("shape", [(2, 13), (32, 1), (8, 9), (13, 13), (5, 32)], ids=str)
def test_boards_too_large_for_tables(use, shape):
    use("small")
    goal = random_goal(shape, seed=1)
    for length in 1, 9, 14:
        start = walk(goal, length, seed=length)
        for heuristic in None, "misplaced", "manhattan":
            found = solve(start, goal, heuristic=heuristic)
            assert (found.moves, found.stats.compiled) == (first_shortest(start, goal), True)


@pytest.mark.parametrize("laps", [3, 8])
def test_a_large_board_has_no_limit_on_moves(use, laps):
    """Each lap of the rim takes every tile on it one step farther from home."""
    use("small")
    start = goal = Board.goal("blank-last", (10, 10))
    for move in "".join(9 * way for way in "ULDR") * laps:
        start = start.after(move)
    found = solve(start, goal)
    assert (found.cost, replay(start, found.moves)) == (36 * laps, goal)


@pytest.mark.parametrize("name", ["blank-last", "spiral"])
def test_named_goals_of_the_24_puzzle(use, name):
    use("small")
    goal = Board.goal(name, (5, 5))
    start = walk(goal, 20, seed=0)
    assert solve(start, name).moves == first_shortest(start, goal)


@pytest.mark.parametrize("shape", [(1, 25), (2, 8), (12, 2), (4, 4), (5, 5)], ids=str)
def test_long_solutions(use, shape):
    use("small")
    goal = random_goal(shape, seed=1)
    start, distance = climb(goal, 200, seed=2)
    [moves] = {solve(start, goal, heuristic=name).moves for name in HEURISTICS[1:]}
    assert len(moves) == distance
    assert replay(start, moves) == goal


@pytest.mark.parametrize(("shape", "depth"), [((3, 3), 144), ((2, 9), 255)])
def test_a_node_holds_the_deepest_route(shape, depth):
    """No shortest solution this long is quick to find, so ask for a detour of that length."""
    goal = Board.goal("blank-last", shape)
    start = walk(goal, 4 + depth % 2, seed=3)
    setup = Setup(goal, "pattern-database", "small")
    moves = search_piece(setup, start.tiles, None, depth, depth, 10**9).moves
    assert len(moves) == depth
    assert replay(start, moves) == goal


def test_a_bound_too_deep_for_a_node_is_not_searched():
    setup = Setup(Board.goal("blank-last", (3, 3)), "pattern-database", "small")
    outcome = search_piece(setup, Board("123456078").tiles, None, 146, 146, 10**6)
    assert (outcome.moves, outcome.expanded) == (None, 0)


def test_the_highest_estimates():
    goal = Board.goal("blank-first", (2, 12))
    start = Board(goal.tiles[::-1], goal.shape)
    with pytest.raises(LimitReached) as stop:
        solve(start, goal, max_nodes=10**6)
    assert stop.value.lower_bound >= manhattan(start.tiles, goal)


@pytest.mark.parametrize(("shape", "most"), [((2, 8), 100), ((4, 4), 100), ((5, 5), 40)])
def test_a_star_on_one_full_word_and_on_many(use, shape, most):
    use("small")
    goal = random_goal(shape, seed=1)
    start, distance = climb(goal, most, seed=2)
    solution = solve(start, goal, "a*", heuristic="manhattan", max_nodes=10**7)
    assert (solution.cost, solution.stats.compiled) == (distance, True)
    assert replay(start, solution.moves) == goal


def test_a_board_of_one_cell_is_refused():
    with pytest.raises(ValueError, match="at least one tile"):
        solve([[0]])
