"""The strategies draw what they say, and shrink toward the goal."""

import pytest
from checking.broken import breadth_first
from hypothesis import find, given, settings
from hypothesis import strategies as st

from nsearch import Board, solve
from nsearch.testing import (
    boards,
    boards_with_distance,
    neighbouring_pairs,
    reachable_states,
    transitions,
)

GOALS = [Board("1 0/2 3"), Board("3 0 1/5 4 2"), Board([[2, 0, 1, 3]]), Board([[1], [0], [2]])]
TRUTH = {goal: breadth_first(goal) for goal in GOALS}
EIGHT = Board("123456780")


def doubling(n):
    return [("double", 2 * n, 2), ("add", n + 1, 0.5)] if n < 50 else []


@given(st.data(), st.sampled_from(GOALS))
def test_boards_are_as_asked(data, goal):
    truth = TRUTH[goal]
    assert data.draw(boards(*goal.shape, goal=goal)) in truth
    assert truth[data.draw(boards(*goal.shape, goal=goal, max_distance=2))] <= 2
    unsolvable = data.draw(boards(*goal.shape, goal=goal, solvable=False))
    assert unsolvable == Board(unsolvable.rows)
    assert unsolvable not in truth
    board, distance = data.draw(boards_with_distance(*goal.shape, goal=goal))
    assert distance == truth[board]


@pytest.mark.parametrize(("solvable", "count"), [(True, 12), (False, 12), (None, 24)])
def test_every_board_can_be_drawn(solvable, count):
    seen = set()
    settings(max_examples=300)(given(boards(2, 2, solvable=solvable))(lambda b: seen.add(b)))()
    assert len(seen) == count


@settings(max_examples=10)
@given(boards_with_distance(4, 4, goal="blank-first", max_distance=25))
def test_large_boards_come_with_their_distance(drawn):
    board, distance = drawn
    assert distance == solve(board, "blank-first", "a*", heuristic="manhattan").cost <= 25


def test_shrinking_ends_near_the_goal():
    assert find(boards(3, 3), lambda board: True) == EIGHT
    assert solve(find(boards(4, 4), lambda board: board.blank < 12)).cost == 1
    assert solve(find(boards(3, 3), lambda board: board.tiles[0] != 1)).cost <= 6
    assert find(boards_with_distance(3, 3), lambda drawn: drawn[1] >= 10)[1] <= 12
    assert find(boards(3, 3, solvable=False), lambda board: True) == Board("123456870")
    assert find(reachable_states(1, successors=doubling), lambda n: n > 3) == 4


def test_large_boards_and_wide_puzzles_are_drawn_in_full():
    board = find(
        boards(5, 5), lambda board: board.heuristic(board.default_goal(), "misplaced")(board) > 21
    )
    assert board.why_unreachable(board.default_goal()) is None
    fan = reachable_states(0, successors=lambda n: [(to, to, 1) for to in range(600)], max_moves=1)
    assert find(fan, lambda n: n >= 300) == 300


def test_the_users_settings_decide_how_many_are_drawn():
    seen = []
    settings(max_examples=7)(given(boards(4, 4))(lambda board: seen.append(board)))()
    assert len(seen) == 7


@given(transitions(reachable_states(1, successors=doubling, max_moves=7), successors=doubling))
def test_transitions_are_moves(transition):
    state, *triple = transition
    assert tuple(triple) in doubling(state)


@given(neighbouring_pairs(boards(3, 4, solvable=None)))
def test_pairs_are_one_move_apart(pair):
    assert solve(*pair).cost == 1


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: boards(1, 2, solvable=False), "every 1x2 board is solvable"),
        (lambda: boards(3, 3, solvable=False, max_distance=2), "for solvable boards"),
        (lambda: boards(3, 3, max_distance=-1), "0 or more"),
        (lambda: boards(3, 3, goal="1 2/3 0"), "in the goal"),
    ],
)
def test_bad_input(make, words):
    with pytest.raises(ValueError, match=words):
        make()
