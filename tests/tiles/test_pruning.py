import pytest
from tiles.truth import STEPS, slides

from nsearch.puzzles.tiles.batched.pruning import automaton
from nsearch.runtime.meter import Meter


def transitions(shape, length):
    """Return, for each state, the state that each allowed move leads to."""
    states, moves = automaton(shape, length, Meter()), list(STEPS)
    return [
        {moves[edge % len(moves)]: state for state, edge, _ in exits[:count]}
        for exits, count in zip(states["exits"].tolist(), states["count"], strict=True)
    ]


@pytest.mark.parametrize(
    ("shape", "length", "blanks", "depth"),
    [
        ((1, 5), 10, range(5), 99),
        ((2, 2), 10, range(4), 99),
        ((2, 3), 10, range(6), 99),
        ((4, 2), 12, [0, 3], 99),
        ((3, 3), 10, [1, 4], 20),
        ((3, 4), 14, [0, 6], 17),
        ((4, 4), 10, [0, 7, 9], 13),
        ((5, 5), 10, [12], 11),
    ],
)
def test_the_first_shortest_route_to_any_board_is_allowed(shape, length, blanks, depth):
    allowed = transitions(shape, length)
    for blank in blanks:
        tiles = list(range(1, shape[0] * shape[1]))
        tiles.insert(blank, 0)
        layer, seen = [(tuple(tiles), blank)], {tuple(tiles)}
        for _ in range(depth):  # Breadth first in move order meets each board by that route.
            layer, before = [], layer
            for tiles, state in before:
                for move, after in slides(tiles, shape):
                    if after not in seen:
                        seen.add(after)
                        assert move in allowed[state]
                        layer.append((after, allowed[state][move]))


def test_within_its_length_it_leaves_one_route_to_each_board():
    allowed, states, counts = transitions((4, 4), 10), [0], []
    for _ in range(10):
        states = [after for state in states for after in allowed[state].values()]
        counts.append(len(states))
    assert counts == [2, 4, 10, 24, 54, 107, 212, 446, 946, 1948]  # OEIS A089473
