"""Every board gets a short solution."""

from itertools import islice, permutations, product
from random import Random

import pytest
from tiles.truth import distances, manhattan, random_goal, walk

from nsearch import AnyOf, Board, LimitReached, Search, Unsolvable, scramble, scrambles, solve
from nsearch.algorithms import Reduction
from nsearch.cli import main
from nsearch.puzzles.tiles.reduction import driver
from nsearch.puzzles.tiles.reduction.stages import PLANS

STEPS = {"U": (-1, 0), "L": (0, -1), "R": (0, 1), "D": (1, 0)}
NARROWEST = Reduction(effort=1e-9)


def assert_solves(start, goal, solution):
    grid = {divmod(cell, start.shape[1]): tile for cell, tile in enumerate(start.tiles)}
    blank = divmod(start.tiles.index(0), start.shape[1])
    for move in solution.moves:
        to = blank[0] + STEPS[move][0], blank[1] + STEPS[move][1]
        grid[blank], grid[to], blank = grid[to], 0, to
    assert tuple(grid.values()) == goal.tiles
    assert solution.cost == len(solution.moves)


@pytest.mark.parametrize("rows", range(1, 9))
def test_every_shape_with_the_blank_of_the_goal_in_every_cell(rows):
    random = Random(rows)
    for columns in range(1 + (rows == 1), 9):
        for blank in range(rows * columns):
            tiles = random.sample(range(1, rows * columns), rows * columns - 1)
            goal = Board([*tiles[:blank], 0, *tiles[blank:]], (rows, columns))
            start = scramble(goal.shape, goal, seed=blank)
            effort = random.choice([1e-9, 3e-4, 1e-3])
            assert_solves(start, goal, solve(start, goal, Reduction(effort), max_nodes=10**6))


@pytest.mark.parametrize("goal", ["123/450", "401/253", "52/30/14"])
def test_the_ratio_is_true_on_every_six_cell_board(goal):
    goal = Board(goal)
    for tiles in permutations(range(6)):
        start = Board(tiles, goal.shape)
        if tiles not in distances(goal):
            with pytest.raises(Unsolvable):
                solve(start, goal, NARROWEST)
            continue
        solution = solve(start, goal, NARROWEST)
        assert_solves(start, goal, solution)
        assert distances(goal)[tiles] <= solution.cost <= solution.ratio * distances(goal)[tiles]
        assert solution.guarantee == ("optimal" if solution.ratio == 1 else "bounded")


@pytest.mark.parametrize("shape", [(20, 32), (2, 32), (32, 3), (1, 32)], ids=str)
def test_the_longest_sides(shape):
    goal = random_goal(shape, seed=0)
    start = scramble(shape, goal, seed=0)
    assert_solves(start, goal, solve(start, goal, NARROWEST))


@pytest.mark.parametrize(("shape", "most"), [((6, 6), 1.7), ((7, 7), 1.7), ((8, 12), 2)], ids=str)
def test_solutions_are_short_and_more_effort_shortens_them(shape, most):
    goal, starts = Board.goal("blank-last", shape), list(islice(scrambles(shape, seed=3), 3))
    lengths = [
        sum(solve(start, algorithm=algorithm).cost for start in starts)
        for algorithm in ("reduction", Reduction(0.02), NARROWEST)
    ]
    assert lengths[0] < lengths[1] < lengths[2]
    distance = sum(manhattan(start.tiles, goal) for start in starts)
    assert lengths[0] <= most * distance
    assert lengths[2] <= 4 * distance


@pytest.mark.parametrize("plan", PLANS, ids=str)
def test_each_plan_solves_a_board_by_itself(monkeypatch, plan):
    monkeypatch.setattr(driver, "PLANS", [plan])
    for seed, shape in enumerate(product(range(1, 7), range(2, 7))):
        goal = random_goal(shape, seed)
        start = scramble(shape, goal, seed=seed)
        assert_solves(start, goal, solve(start, goal, NARROWEST))


def test_the_random_boards_nearest_the_goal_are_short_too():
    """Their tiles are in each other's way as much as any, so their ratios are the highest."""
    goal = Board.goal("blank-last", (6, 6))
    starts = sorted(islice(scrambles((6, 6), seed=5), 200), key=lambda s: manhattan(s.tiles, goal))
    for start in starts[:4]:
        assert solve(start, algorithm="reduction").cost <= 1.7 * manhattan(start.tiles, goal)


@pytest.mark.parametrize("shape", [(4, 4), (9, 9), (20, 20)], ids=str)
def test_a_board_near_the_goal_is_not_taken_apart(shape):
    goal = Board.goal("spiral", shape)
    for seed, length in product(range(2), (1, 6, 12)):
        assert solve(walk(goal, length, seed), goal, "reduction").cost <= length


def test_limits_are_exact_and_pauses_do_not_change_the_moves():
    start, algorithm = scramble((7, 7), seed=0), Reduction(0.02)
    search = Search(start, algorithm=algorithm)
    for run in range(1, 4):
        with pytest.raises(LimitReached) as stop:
            search.run(max_nodes=1234)
        assert stop.value.stats.expanded == 1234 * run
    assert stop.value.lower_bound >= manhattan(start.tiles, start.default_goal())
    assert search.run() == solve(start, algorithm=algorithm)


def test_an_effort_that_cannot_be_held_is_refused_at_once():
    with pytest.raises(LimitReached, match="memory"):
        solve(scramble((7, 7), seed=0), algorithm=Reduction(1e9))


@pytest.mark.parametrize("effort", [0, -1, float("inf"), float("nan"), "2", None])
def test_a_wrong_effort_is_named(effort):
    with pytest.raises((ValueError, TypeError), match="effort"):
        Reduction(effort)


def test_it_needs_one_board_and_one_goal():
    with pytest.raises(TypeError, match="sliding-tile"):
        solve(0, 3, "reduction", successors=lambda n: [("up", n + 1, 1)])
    for goal in AnyOf("123456780", "123456708"), lambda board: board.blank == 0:
        with pytest.raises(TypeError, match="one goal"):
            solve("867254301", goal, "reduction")


def test_the_command_takes_an_effort_and_rounds_the_ratio_up(capsys):
    start = scramble((5, 6), seed=0)
    solution = solve(start, algorithm=Reduction(0.01))
    assert main(["solve", str(start), "--effort", "0.01"]) == 0
    moves, _, _, _, ratio, *_ = capsys.readouterr().out.split()
    assert int(moves) == solution.cost
    assert solution.ratio <= float(ratio) < solution.ratio + 0.01
    assert main(["solve", str(start), "--effort", "2", "-a", "bfs"]) == 2
