"""The shipped puzzles and the manual's examples, against published counts and lengths."""

import csv
import doctest
import json
import pickle
import subprocess
import sys
from math import factorial
from pathlib import Path
from random import Random

import pytest
import speeds
from reference import distances, replay

from nsearch import AnyOf, Unsolvable, layers, solve
from nsearch.puzzles import (
    Hanoi,
    Pancakes,
    PermutationPuzzle,
    WeightedBoard,
    cycles,
    pocket_cube,
)
from nsearch.testing import assert_consistent, check_state

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples.md"


def table(path):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))


def growth(path):
    return {name: json.loads(counts) for name, counts in csv.reader(path.read_text().splitlines())}


def layer_sizes(start):
    return [len(layer) for layer in layers(start)]


def check(solution, goal):
    replay(solution, [solution.start], goal.__eq__, type(goal).successors)
    assert solution.guarantee == "optimal"
    assert pickle.loads(pickle.dumps(solution)).states == solution.states
    return solution.cost


def both_ways(start, goal, algorithm):
    plain = speeds.interpreted(start, goal, algorithm)
    compiled = speeds.compiled(start, goal, algorithm)
    assert (compiled.stats.compiled, plain.stats.compiled) == (True, False)
    assert compiled.moves == plain.moves
    return check(compiled, goal)


@pytest.mark.parametrize("size", range(2, 11))
def test_pancake_layers(shared_data, size):
    row = table(shared_data / "pancake.tsv")[size - 1]
    flips = {str(n): (*range(n)[::-1], *range(n, size)) for n in range(2, size + 1)}
    sizes = layer_sizes(PermutationPuzzle(flips, range(size)).goal)
    assert (len(sizes) - 1, sum(sizes)) == (int(row["diameter"]), factorial(size))
    if row["counts"]:
        assert sizes == list(map(int, row["counts"].split()))
    if size <= 6:
        assert layer_sizes(Pancakes(range(size))) == sizes


@pytest.mark.parametrize(("metric", "name"), [("half-turn", "htm"), ("quarter-turn", "qtm")])
def test_cube_layers(shared_data, metric, name):
    counts = growth(shared_data / "cube222_growth.csv")[f"cube_222_fixed_{name}"]
    assert layer_sizes(pocket_cube(metric).goal) == counts


@pytest.mark.parametrize("size", range(4, 11))
def test_topspin_layers(shared_data, size):
    moves = {"shift": cycles(size, range(size)), "turn": cycles(size, (0, 3), (1, 2))}
    counts = growth(shared_data / "topspin_growth.csv")[str(size)]
    assert layer_sizes(PermutationPuzzle(moves, range(size)).goal) == counts


def test_four_peg_hanoi(shared_data):
    lengths = [int(row["moves"]) for row in table(shared_data / "hanoi4.tsv")]
    for discs in *range(8), 12:
        start = Hanoi(discs, pegs=4)
        assert check(solve(start), start.default_goal()) == lengths[discs]


def test_rush_hour(shared_data):
    examples = doctest.DocTestParser().get_examples(EXAMPLES.read_text("utf-8"))
    names = {}
    for example in examples:
        if example.source.startswith(("from ", "def rush_hour")):
            exec(example.source, names)
    for row in table(shared_data / "rushhour.tsv"):
        start, escaped, slides = names["rush_hour"](row["board"])
        solution = solve(start, escaped, "bfs", successors=slides)
        assert (solution.cost, solution.stats.compiled) == (int(row["moves"]), True)
        replay(solution, [start], escaped, slides)


def test_pancakes_to_any_goal():
    goal, rng = Pancakes([30, 10, 70, 50, 20, 60, 40]), Random(7)
    truth = distances([goal], Pancakes.successors)
    for _ in range(10):
        start = Pancakes(rng.sample(goal.sizes, 7))
        assert both_ways(start, goal, "ida*") == truth[start]
    assert_consistent("gap", goal)


@pytest.mark.parametrize(
    ("discs", "pegs", "moves"), [(6, 3, 63), (5, 5, 11), (3, 70, 5), (1, 2, 1)]
)
def test_hanoi_with_any_number_of_pegs(discs, pegs, moves):
    start = Hanoi(discs, pegs)
    assert check(solve(start), start.default_goal()) == moves
    check_state(start, max_states=5)


def test_pancakes_to_the_nearest_goal():
    start, goals = Pancakes([3, 1, 4, 2, 10**30]), [[1, 2, 3, 4, 10**30], [10**30, 4, 1, 2, 3]]
    truth = distances([start], Pancakes.successors)
    found = speeds.compiled(start, AnyOf(*map(Pancakes, goals)))
    assert found.cost == min(truth[Pancakes(goal)] for goal in goals)


def test_hanoi_compiled():
    assert both_ways(Hanoi(6, 4), Hanoi([3] * 6, 4), "bidirectional-bfs") == 17


@pytest.mark.parametrize("cost", [int, lambda tile: 1 / tile, {1: 0, 2: 5, 3: 0, 4: 2.5, 5: 1}])
def test_weighted_tiles(cost):
    start = WeightedBoard("4 5 0/1 2 3", cost)
    goal = start.default_goal()
    assert both_ways(start, goal, "a*") == pytest.approx(
        distances([start], WeightedBoard.successors)[goal]
    )
    assert_consistent("manhattan", goal)


def test_real_estimates_round_alike_at_both_speeds():
    """Else ties would fall another way, and the moves would depend on the speed."""
    start = WeightedBoard("4 5 0/1 2 3", lambda tile: 1 / (tile + 6))
    both_ways(start, start.default_goal(), "a*")
    assert check_state(start).compiled


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: solve(Hanoi(2, pegs=2)),
        lambda: solve(Hanoi(2), Hanoi(3)),
        lambda: solve(Pancakes([1, 2]), Pancakes([1, 3])),
        lambda: solve(WeightedBoard("2 1/3 0")),
    ],
)
def test_unsolvable(attempt):
    with pytest.raises(Unsolvable):
        attempt()


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Pancakes([1, 1]), "different sizes"),
        (lambda: solve(Pancakes([2, 1]), (1, 2)), r"must be Pancakes"),
        (lambda: solve(Pancakes([2, 1]), heuristic="manhattan"), "choose from 'gap'"),
        (lambda: Hanoi([0, 3]), "peg from 0 to 2"),
        (lambda: Hanoi(-1), "0 or more"),
        (lambda: WeightedBoard("1 2/0 3", {1: 1, 2: 1}), "tile 3 costs None"),
        (lambda: WeightedBoard("1 2/0 3", lambda tile: -tile), "tile 1 costs -1"),
        (lambda: solve(WeightedBoard("1 2/0 3"), "1 2/3 0"), r"start\.goal"),
        (lambda: pocket_cube("slice"), "unknown metric"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises((TypeError, ValueError), match=message):
        attempt()


def test_easy_searches_do_not_import_numba():
    script = (
        "import sys, nsearch; from nsearch.puzzles import Hanoi, Pancakes, topspin;"
        "import nsearch.patterns;"
        "[nsearch.solve(s) for s in (Hanoi(3), Pancakes([2, 3, 1]), topspin(5).random_state(1))];"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_heuristic_is_used_where_the_default_algorithm_takes_none():
    def misplaced(towers):
        return sum(peg != 2 for peg in towers.discs)

    found = solve(Hanoi(3), heuristic=misplaced)
    assert (found.cost, found.guarantee) == (7, "optimal-if-admissible")
