from concurrent.futures import ThreadPoolExecutor

import pytest

from nsearch import Board, prepare, solve

START = "123456708"


@pytest.mark.parametrize(
    ("arguments", "options", "error", "cause"),
    [
        (["113456780"], {}, ValueError, "1"),
        ([[1, 2, 3, 4, 5, 6, 7, 0, 12]], {}, ValueError, "12"),
        ([[[1, 2, 3], [4, 0]]], {}, ValueError, "row"),
        ([[1, 2, 3, 4, 0, 5]], {}, ValueError, "shape"),
        ([START, "1 2/3 0"], {}, ValueError, "3x3.*2x2"),
        (["123/450", "12/34/50"], {}, ValueError, "2x3.*3x2"),
        ([START, "snail"], {}, ValueError, "'snail'.*'spiral'"),
        ([START, "A*"], {}, ValueError, r"write algorithm='A\*'"),
        ([START, None, "ida"], {}, ValueError, r"'ida'.*'ida\*'"),
        ([START], {"heuristic": "euclid"}, ValueError, "'euclid'.*'manhattan'"),
        (["123456780"], {"heuristic": "euclid"}, ValueError, "'euclid'"),
        ([START], {"heuristic": 3}, TypeError, "heuristic"),
        ([START], {"time_out": 1}, TypeError, "'time_out'.*'timeout'"),
        ([START], {"timeout": -1}, ValueError, "timeout"),
        ([START], {"timeout": float("nan")}, ValueError, "timeout"),
        ([START], {"max_nodes": 1.5}, ValueError, "max_nodes"),
        ([START], {"max_memory": "1GB"}, TypeError, "max_memory"),
        ([START], {"threads": 0}, ValueError, "threads"),
        ([START], {"threads": True}, TypeError, "threads"),
        ([START], {"executor": 4}, TypeError, "Executor"),
        ([START], {"executor": ThreadPoolExecutor}, TypeError, r"write ThreadPoolExecutor\(\)"),
        ([list(range(36)), "blank-first"], {"heuristic": "pattern-database"}, ValueError, "25"),
    ],
)
def test_the_error_names_the_cause(arguments, options, error, cause):
    with pytest.raises(error, match=cause):
        solve(*arguments, **options)


@pytest.mark.parametrize(
    ("goal", "shape", "cause"), [("snail", None, "'spiral'"), (None, (6, 6), "25 cells")]
)
def test_prepare_refuses(goal, shape, cause):
    with pytest.raises(ValueError, match=cause):
        prepare(goal, shape=shape)


def test_a_heuristic_refuses_a_board_of_another_shape():
    goal = Board("123/450")
    with pytest.raises(ValueError, match="shape"):
        goal.heuristic(goal, "pattern-database")(Board("12/34/50"))


def test_a_misspelt_move_is_told_from_an_illegal_one():
    with pytest.raises(ValueError, match=r"unknown move 'up'.*'U'"):
        Board(START).after("up")
    with pytest.raises(ValueError, match="cannot go 'D'"):
        Board(START).after("D")


def test_a_named_goal_needs_rows_and_columns():
    with pytest.raises(TypeError, match=r"\(rows, columns\), not 4"):
        Board.goal("spiral", 4)


def test_a_tile_repeated_in_both_ends_points_to_the_worked_example():
    with pytest.raises(ValueError, match=r"tile 1 is repeated.*Two blanks or equal tiles"):
        solve("1 1 3/4 0 5/7 8 6", "1 1 3/4 5 6/7 8 0")
