"""Random boards."""

from collections import Counter
from itertools import islice

import pytest

from nsearch import Board, scramble, scrambles


def distances(goal, depth=99):
    found = {goal: 0}
    layer = {goal}
    for distance in range(1, depth + 1):
        layer = {after for board in layer for _, after, _ in board.successors()} - found.keys()
        found |= dict.fromkeys(layer, distance)
    return found


@pytest.mark.parametrize(
    ("shape", "name"), [((2, 3), "blank-last"), ((2, 2), "spiral"), ((1, 5), "blank-first")]
)
def test_uniform_over_the_solvable_boards(shape, name):
    solvable = distances(Board.goal(name, shape))
    counts = Counter(islice(scrambles(shape, name, seed=0), 40 * len(solvable)))
    assert counts.keys() == solvable.keys()
    chi_squared = sum((count - 40) ** 2 / 40 for count in counts.values())
    assert chi_squared < len(solvable) + 4 * (2 * len(solvable)) ** 0.5


@pytest.mark.parametrize(
    ("shape", "distance"), [((2, 3), 0), ((2, 3), 21), ((3, 3), 9), ((2, 6), 14), ((4, 4), 10)]
)
def test_exact_distance(shape, distance):
    truth = distances(Board.goal("spiral", shape), distance)
    boards = islice(scrambles(shape, "spiral", distance=distance, seed=1), 10)
    assert {truth[board] for board in boards} == {distance}


def test_the_seed_decides():
    assert scramble(seed=7) == scramble(seed=7) != scramble(seed=8)
    assert scramble(seed=7).shape == (4, 4)
    assert scramble(goal="12/34/50").shape == (3, 2)


@pytest.mark.parametrize(
    ("shape", "distance", "message"),
    [((2, 3), 22, "the most is 21"), ((4, 4), 81, "the most is 80"), ((3, 3), -1, "0 or more")],
)
def test_impossible_distance(shape, distance, message):
    with pytest.raises(ValueError, match=message):
        scramble(shape, distance=distance)
