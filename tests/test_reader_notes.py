"""Boards among other text: comments, titles, logs and source code."""

import pytest

from nsearch import Board
from nsearch.puzzles.tiles import Pair, read_boards

START, SPIRAL, EASY = map(Board, ["283104765", "123804765", "123405786"])
ROWS, EASY_ROWS, GOAL_ROWS = "2 8 3\n1 0 4\n7 6 5", "1 2 3\n4 0 5\n7 8 6", "1 2 3\n8 0 4\n7 6 5"
LIST, GOAL_LIST = "[2, 8, 3, 1, 0, 4, 7, 6, 5]", "[1, 2, 3, 8, 0, 4, 7, 6, 5]"


def read(text):
    return list(read_boards(text.splitlines()))


@pytest.mark.parametrize("mark", ["#", "# ", "## ", "// ", "# was ", "# old: "])
@pytest.mark.parametrize(
    "board", ["123456780", "1 2 3 4 5 6 7 8 0", "1,2,3,4,5,6,7,8,0", GOAL_LIST, "123/456/780"]
)
def test_a_board_in_a_comment_is_not_read(mark, board):
    assert read(f"283104765\n{mark}{board}\n123405786") == [START, EASY]
    assert read(f"283104765 {mark}{board}\n123405786") == [START, EASY]


@pytest.mark.parametrize("comment", [f"# {GOAL_LIST},", f"// {GOAL_LIST},", "# 2"])
def test_a_literal_goes_on_after_a_comment(comment):
    assert read(f"boards = [\n {LIST},\n {comment}\n {list(EASY.tiles)},\n]") == [START, EASY]


@pytest.mark.parametrize(
    "text",
    [
        f"b = {LIST};",
        f"let p = vec!{LIST};",
        "int[][] t = new int[][]{{2,8,3},{1,0,4},{7,6,5}};",
        "b = [\n [2,8,3], # 0\n [1,0,4], # 1\n [7,6,5], # 2\n]",
        "2.000e+00 8.000e+00 3.000e+00\n1.000e+00 0.000e+00 4.000e+00\n7.000 6.000 5.000",
        "> 2 8 3\n> 1 0 4\n> 7 6 5",
        "2 8 3   g=0\n1 0 4   h=4\n7 6 5   f=4",
        f"2024-01-05 12:00:01,123 INFO board={LIST}",
        "283104765.",
    ],
)
def test_one_board(text):
    assert read(text) == [START]


@pytest.mark.parametrize(
    "title",
    [
        *["Hard", "Q1.", "(a)", "1.", "2024-01-05", "1/5/2024", "--- easy ---", "/* easy */"],
        "The best state to expand with g(n) = 0 and h(n) = 4 is...",
    ],
)
def test_titles(title):
    assert read(f"{title}\n{ROWS}\n{title}\n{EASY_ROWS}") == [START, EASY]


@pytest.mark.parametrize("remark", ["(4 moves)", "-> 4 moves", "-> 4", "=> solvable", "- easy"])
def test_remarks(remark):
    assert read(f"2 8 3 1 0 4 7 6 5 {remark}\n123405786") == [START, EASY]


@pytest.mark.parametrize("blank", ["None", "NaN", "XX", "blank"])
@pytest.mark.parametrize("mark", " ,")
def test_a_blank_that_comes_first_is_no_label(blank, mark):
    assert read(mark.join([blank, *"12345678"])) == [Board("012345678")]


def test_numbered_lists_with_a_hash_for_the_blank():
    assert read("1,2,8,3,1,#,4,7,6,5\n2,1,2,3,4,#,5,7,8,6") == [START, EASY]


@pytest.mark.parametrize(
    "text",
    [
        f"=== Start ===\n{ROWS}\n=== Goal ===\n{GOAL_ROWS}",
        f"--- Start ---\n{ROWS}\n--- Goal ---\n{GOAL_ROWS}",
        f"Start node:\n{ROWS}\nEnd node:\n{GOAL_ROWS}",
        f"Scrambled\n{ROWS}\nSolved\n{GOAL_ROWS}",
        f"Puzzle\n{ROWS}\n\nGoal (blank in the middle)\n{GOAL_ROWS}",
        f"int initial[N] = {LIST};\nint final[N] = {GOAL_LIST};",
        f"start({LIST}).\ngoal({GOAL_LIST}).",
        f"{LIST} (start)\n{GOAL_LIST} (goal)",
        "--start 283104765 --goal 123804765",
        "from 283104765 to 123804765",
        "283104765 final state 123804765",
        "283104765 (goal 123804765)",
        "283104765 (goal: spiral)",
        "283104765 -> spiral",
        "2831#4765 -> 1238#4765",
        "2 8 3      1 2 3\n1 # 4  ->  8 # 4\n7 6 5      7 6 5",
        "start: 283104765\ngoal: 123804765\nsolution: U L D R",
    ],
)
def test_a_goal_is_not_lost(text):
    assert read(text) == [Pair(START, SPIRAL)]


@pytest.mark.parametrize("blank", "0x_#")
@pytest.mark.parametrize("start", ["012345678", "283104765", "2 8 3 1 0 4 7 6 5", "123456780"])
@pytest.mark.parametrize("line", ["start: {}, goal: {}", "start {} goal {}", "{} goal={}"])
def test_a_start_and_a_goal_on_one_line(blank, start, line):
    text = line.format(start, "123804765").replace("0", blank)
    assert read(text) == [Pair(Board(start), SPIRAL)]
    assert read(f"# {text}\n123405786") == [EASY]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 8 3   1 2 3\n1 0 4   8 0 4\n7 6 5   7 6 5\nStart   Goal", "line 4: no board"),
        ("2 8 3 1 0 4 7 6 5 4", "one cell too many"),
        ("123405786\nstart: aabcdeffg", "line 2: "),
    ],
)
def test_refusals(text, cause):
    assert cause in str(read(text)[-1])
