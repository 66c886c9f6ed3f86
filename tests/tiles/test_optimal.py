from itertools import permutations
from random import Random

import pytest
from tiles.truth import HEURISTICS, distances, downhill, replay

from nsearch import Board, Unsolvable, solve

TIERS = ("interpreted", "small")
CORNER, EDGE, CENTRE = Board("123456780"), Board("381067524"), Board("123804765")


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize("heuristic", HEURISTICS)
@pytest.mark.parametrize("goal", ["123/450", "401/253", "52/30/14"])
def test_every_six_cell_board(use, tier, heuristic, goal):
    use(tier)
    goal = Board(goal)
    assert len(distances(goal)) == 360
    for tiles in permutations(range(6)):
        start = Board(tiles, goal.shape)
        if tiles in distances(goal):
            assert solve(start, goal, heuristic=heuristic).moves == downhill(tiles, goal)
        else:
            with pytest.raises(Unsolvable):
                solve(start, goal, heuristic=heuristic)


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize("heuristic", [None, *HEURISTICS])
@pytest.mark.parametrize("goal", [CORNER, EDGE, CENTRE], ids=["corner", "edge", "centre"])
def test_eight_puzzles_at_every_distance(use, tier, heuristic, goal):
    use(tier)
    farthest, each = (31, 4) if tier == "small" else (16 if heuristic == "misplaced" else 23, 1)
    layers, random = {}, Random(8)
    for tiles, distance in distances(goal).items():
        layers.setdefault(distance, []).append(tiles)
    for layer in list(layers.values())[1 : farthest + 1]:
        for tiles in random.choices(layer, k=each):
            solution = solve(tiles, goal, heuristic=heuristic)
            assert solution.moves == downhill(tiles, goal)
            assert (solution.cost, solution.guarantee) == (distances(goal)[tiles], "optimal")
            assert solution.stats.compiled == (tier == "small")


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize("heuristic", [None, "manhattan", "linear-conflict"])
@pytest.mark.parametrize(
    ("start", "goal", "cost"),
    [
        ("763508241", "123804765", 24),
        ("521748360", "123804765", 26),
        ("057681243", "123456780", 24),
        ("057681243", "012345678", 26),
        ("870654321", "123456780", 26),
        ("1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12", "blank-last", 2),
        ([[1, 0, 2, 3]], [[1, 2, 3, 0]], 2),
    ],
)
def test_boards_that_other_solvers_get_wrong(use, tier, heuristic, start, goal, cost):
    use(tier)
    assert solve(start, goal, heuristic=heuristic).cost == cost


def test_linear_conflict_does_not_count_every_pair():
    assert CORNER.heuristic(CORNER, "linear-conflict")(Board("870654321")) <= 26


@pytest.mark.parametrize(
    ("start", "goal", "reason"),
    [
        ("0 1/3 2", "0 1/2 3", "parity"),
        ("812043765", "blank-last", "can reach 'spiral'"),
        ([[2, 3, 1, 0]], [[1, 2, 3, 0]], "single line"),
        ([[2], [3], [1], [0]], "blank-last", "single line"),
    ],
)
def test_unsolvable_is_known_before_any_search(start, goal, reason):
    with pytest.raises(Unsolvable, match=reason):
        solve(start, goal, max_nodes=0)


def test_korf_100(shared_data):
    lines = (shared_data / "korf100.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if line[:1].isdigit()]
    assert len(rows) == 100
    goal = Board(list(range(16)))
    for _, tiles, optimal, *_ in rows:
        solution = solve(tiles, goal, "ida*")
        assert solution.cost == len(solution.moves) == int(optimal)
        assert replay(Board(tiles), solution.moves) == solution.states[-1] == goal
