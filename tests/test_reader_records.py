"""Tables, JSON, and files that give a goal."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nsearch import Board, solve, solve_many
from nsearch.puzzles.tiles import Pair, read_boards

START, SPIRAL, EASY, FIRST = map(Board, ["283104765", "123804765", "123405786", "012345678"])
PAIR = Pair(START, SPIRAL)


def read(text, **options):
    return list(read_boards(io.StringIO(text), **options))


@pytest.mark.parametrize(
    "text",
    [
        "name,board\nEasy one,2 8 3 1 0 4 7 6 5\nPuzzle #2: (hard,1 2 3 4 0 5 7 8 6",
        "Easy one,2 8 3 1 0 4 7 6 5\nFeedback,1 2 3 4 0 5 7 8 6",
        'Report,,\n,,\nBoard,Added,Moves\n,,-\n"2,8,3,1,0,4,7,6,5",1/5/2024,4\n123/405/786\nTotal,,6',
        'name;layout\n"two\nlines";"2 8 3\n1 0 4\n7 6 5"\n#N/A;123405786\n;\n',
        "#,puzzle,tiles\n#1,1230,283104765\n#2,1234,1.23405786E+08",
        "id\tstart_time\tstate\n123456780\t9:30\t[2, 8, 3, 1, 0, 4, 7, 6, 5]\n2\t\t123405786",
        "| name | board |\n|---|---|\n| one | 283104765 |\n| two | 123405786 |",
        "name,t1,t2,t3,t4,t5,t6,t7,t8,t9,moves\nA,2,8,3,1,0,4,7,6,5,4\nB,1,2,3,4,,5,7,8,6,2",
        "id,board\n1,2,8,3,1,0,4,7,6,5\n2,1,2,3,4,0,5,7,8,6",
        "id,board\n1,283104765\nid,board\n2,123405786",
        "id,board\n1,283104765\n\n1,2,3\n4,0,5\n7,8,6",
        "name,board\nAverage,283104765\nEasy,123405786",
        ",0\n0,283104765\n1,123405786",
        "A,B\nEasy,283104765\nHard,123405786",
        ",0,1,2,3,4,5,6,7,8,moves\n7,2,8,3,1,0,4,7,6,5,4\n3,1,2,3,4,0,5,7,8,6,2",
        ",0,1,2,3,4,5,6,7,8\n0,2,8,3,1,0,4,7,6,5\n1,1,2,3,4,0,5,7,8,6",
        "  0 1 2 3 4 5 6 7 8\n0 2 8 3 1 0 4 7 6 5\n1 1 2 3 4 0 5 7 8 6",
        "a,b,c,d,e,f,g,h,i\n2,8,3,1,0,4,7,6,5\n1,2,3,4,0,5,7,8,6",
        "t9,t8,t7,t6,t5,t4,t3,t2,t1\n5,6,7,4,0,1,3,8,2\n6,8,7,5,0,4,3,2,1",
        "easy,2,8,3,1,0,4,7,6,5\nhard,1,2,3,4,0,5,7,8,6",
        "name,row1,row2,row3\nOne,283,104,765\nTwo,1 2 3,4 0 5,7 8 6",
        "   name      board  moves\n0  Easy  283104765      4\n1  Hard  123405786      2",
        "283104765 123405786",
        "2 8 3   1 2 3\n1 0 4   4 0 5\n7 6 5   7 8 6",
        "a,b,c,d,e,f,g,h,i\n-,-,-,-,-,-,-,-,-\n2,8,3,1,0,4,7,6,5\n1,2,3,4,0,5,7,8,6\n"
        "Total,10,6,5,0,9,14,14,11",
        "0,1,2,3,4,5,6,7,8,moves\n2,8,3,1,0,4,7,6,5,4\n1,2,3,4,0,5,7,8,6,2",
        "name,board\nOne,283104765\nTwo,123405786\nTotal,406510551",
        '["2 8 3/1 0 4/7 6 5", "123405786"]',
        '{"name": "a ] # b", "board": "283104765"}\n{"board": [1,2,3,4,0,5,7,8,6], "goal": null,}',
        '{"board": "283104765"}\n{"board": "123405786", "solution": [5, 6, 3, 2, 1, 4]}',
        json.dumps({"count": 2, "boards": [START.rows, EASY.rows]}),
        json.dumps({"puzzles": [{"grid": START.rows}, {"grid": EASY.rows}]}, indent=2),
        json.dumps([{"id": 1, "x": START.tiles}, {"id": 2, "x": EASY.tiles}], indent=2),
    ],
)
def test_records(text):
    assert read(text) == [START, EASY]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text(max_size=12), min_size=2, max_size=2), st.sampled_from(",;\t"))
def test_other_fields_may_hold_anything(notes, delimiter):
    records = [{"id": 1, "name": notes[0], "board": "283104765", "note": notes[1]}] * 2
    table = io.StringIO()
    writer = csv.DictWriter(table, records[0], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(records)
    for text in table.getvalue().replace("\0", ""), "\n".join(map(json.dumps, records)):
        assert read(text) == [START, START]


def test_a_spreadsheet_drops_a_leading_zero():
    assert read("id,board\n1,12345678") == [FIRST]


def test_the_first_row_under_a_header_is_no_header():
    assert read("a,b,c,d,e,f,g,h,i\n0,1,2,3,4,5,6,7,8\n2,8,3,1,0,4,7,6,5") == [FIRST, START]


def test_a_record_may_give_the_shape():
    for sides in {"rows": 2, "cols": 8}, {"width": 8, "height": 2}, {"size": "2x8"}:
        assert Board(json.dumps({**sides, "board": list(range(16))})).shape == (2, 8)


@pytest.mark.parametrize(
    "text",
    [
        "start:\n2 8 3\n1 0 4\n7 6 5\ngoal:\n1 2 3\n8 0 4\n7 6 5",
        "3\nInitial state\n283\n104\n765\n\nTarget state\n123\n804\n765",
        "# start\n283104765\n# goal\n123804765",
        "283104765\nFinal state: 123804765",
        "goal: 123804765\nstart: 283104765",
        "start: 283104765, goal: 123804765",
        "start: 283104765\ngoal: Spiral",
        "start:\n  - [2, 8, 3]\n  - [1, 0, 4]\n  - [7, 6, 5]\ngoal: spiral",
        "int start[9] = {2,8,3,1,0,4,7,6,5};\nint goal[9] = {1,2,3,8,0,4,7,6,5};",
        "Start,,\n2,8,3\n1,,4\n7,6,5\n,,\nGoal,,\n1,2,3\n8,,4\n7,6,5",
        "id,goal,start\n1,123804765,283104765",
        "board;goal;target moves\n283104765;spiral;4",
        "start,283104765\ngoal,123804765",
        "start 283104765\ngoal 123804765",
        "start,283104765\ngoal,spiral",
        "Start 12\n283104765\nGoal 12\n123804765",
        "283104765\ntarget 123804765",
        "283104765 -> 123804765",
        "283104765 to 123804765",
        "2 8 3\n1 0 4\n7 6 5\n  ->\n1 2 3\n8 0 4\n7 6 5",
        "Start    Goal\n2 8 3    1 2 3\n1 0 4    8 0 4\n7 6 5    7 6 5",
        "Goal     Start\n1 2 3 | 2 8 3\n8 0 4 | 1 0 4\n7 6 5 | 7 6 5",
        "2 8 3    1 2 3\n1 _ 4 -> 8 _ 4\n7 6 5    7 6 5",
        "Start,,,,Goal,,\n2,8,3,,1,2,3\n1,,4,,8,,4\n7,6,5,,7,6,5",
        "From: 283104765\nTo: 123804765",
        "goal:\nspiral\nstart:\n283104765",
        '{"start": "283104765"}\n{"goal": "123804765"}',
        "Start: 283104765\nSolved: 123804765",
        "source: 283104765, destination: 123804765",
        "Enter values for the start:\n283104765\nEnter values for the goal:\n123804765",
        "283104765 # start\n123804765 # goal",
        "name,board\nGoal state,123804765\nStart state,283104765",
        "board,expected\n283104765,123804765",
        "case = {'start': (2,8,3,1,0,4,7,6,5), 'goal': '123804765', 'easy': True}",
        "start: 283104765\nEnter the goal: spiral",
        "from,to\n283104765,123804765",
        "goal: spiral\nid,board\n1,283104765",
        json.dumps({"target": SPIRAL.rows, "initial": START.rows}, indent=2),
        json.dumps({"startState": START.tiles, "endState": SPIRAL.tiles}),
        json.dumps({"start": {"tiles": START.tiles}, "goal": {"tiles": SPIRAL.tiles}}),
        json.dumps({"goal": "spiral", "puzzles": [{"board": START.rows}]}),
    ],
)
def test_a_start_with_its_goal(text):
    assert read(text) == [PAIR]
    assert solve(text).cost == next(solve_many(read(text))).cost == 4


def test_one_goal_for_several_starts():
    expected = [PAIR, Pair(EASY, SPIRAL)]
    assert read("goal: spiral\n283104765\n123405786") == expected
    assert read("starts:\n283104765\n123405786\ngoal: spiral") == expected


def test_other_talk_of_goals_is_a_title():
    assert read("Target practice\n283104765\nMoves to the goal: 4\n123405786") == [START, EASY]
    assert read("Solved: 283104765\n123405786 # goal\n\nEnd") == [START, EASY]
    assert read("Boards for the usual goal:\n283104765\n123405786") == [START, EASY]


def test_a_goal_alone_is_a_board():
    assert read("goal:\n123804765") == read('{"size": 3, "goal": "123804765"}') == [SPIRAL]


@pytest.mark.parametrize(
    "text",
    [
        "283104765\n123804765\n123405786\n012345678",
        "2\n283104765 123804765\n123405786 012345678",
        "2\n" + "\n".join(map(str, [START, SPIRAL, EASY, FIRST])),
        "no,a,b\n1,283104765,123804765\n2,123405786,012345678",
    ],
)
def test_unlabelled_pairs(text):
    assert read(text, pairs=True) == [PAIR, Pair(EASY, FIRST)]


def test_a_bad_board_spoils_one_pair():
    error, pair, odd = read("123405786\n123456788\n283104765\n123804765\n012345678", pairs=True)
    assert "in the goal: line 2: tile 8 is repeated" in str(error)
    assert pair == PAIR
    assert str(odd) == "line 5: this start has no goal"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start: 123405786\ngoal:", "line 2: no board or name follows"),
        ("start: 123405786\ngoal: snail", "line 2: unknown goal 'snail'"),
        ("start: 123405786\ngoal: 123456788", "in the goal: line 2: tile 8 is repeated"),
        ("start,goal\n123405786,", "in the goal: line 2: it is empty; write blank-last"),
        ("name,start,goal\nOne, two,123405786,123456780", "more fields than the header"),
        ("no,a,b\n1,123405786,123456780", "line 2: several fields hold a board"),
        ("inicio,meta\n123405786,123456780", "line 2: several fields hold a board"),
        ("layout,goal\n,123456780", "line 2: no field of this record holds a board"),
        ('{"starts": ["123405786"], "goals": ["123456780", "012345678"]}', "in the goal"),
        ("start,end\n123405786,oops", "unknown goal 'oops'"),
        ("goal:\nstart: 123405786", "line 1: no board or name follows"),
        ("123405786,123456780", "line 1: several fields hold a board"),
        ('{"board": "123405786"} {"board": "123456708"}', "not valid JSON"),
        ("a,b,c,d\n#DIV/0!,1,2,0", "line 2: '#div0!' is not a tile"),
        ("#12345677", "line 1: tile 7 is repeated"),
        ("name,board\nEasy,", "line 2: no field of this record holds a board"),
        ("name,board\nEasy,1 1 2 2 3 3 4 4 0", "line 2: tile 1 is repeated"),
        ('{"start": "123405786", "goal": [1, 2', "a bracket is never closed"),
    ],
)
def test_no_start_is_solved_to_a_guessed_goal(text, message):
    (error,) = read(text)
    with pytest.raises(ValueError, match=message):
        raise error


def test_a_start_with_an_empty_goal_does_not_take_the_next_one():
    error, pair = read("start: 123405786\ngoal:\nstart: 283104765\ngoal: 123804765")
    assert "line 2: no board or name follows" in str(error)
    assert pair == Pair(Board("283104765"), Board("123804765"))


def test_a_board_in_order_is_no_header():
    assert read("0 1 2 3\ngoal: blank-last") == [Pair(Board("0123"), Board("1230"))]


def test_a_late_goal_is_reported():
    assert "must come before them" in str(read("283104765\n123405786\ngoal: spiral")[-1])
