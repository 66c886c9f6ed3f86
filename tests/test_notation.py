"""Writing, reading and replaying moves."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nsearch import Board, solve
from nsearch.puzzles.tiles import (
    NOTATIONS,
    WrongMoves,
    apply_moves,
    read_moves,
    verify,
    write_moves,
)

START, SPIRAL = "283104765", "123804765"


@pytest.mark.parametrize(
    ("notation", "text"),
    [("blank", "U L D R"), ("tile", "D R U L"), ("number", "8 2 1 8"), ("compact", "ULDR")],
)
def test_solution_in_each_notation(notation, text):
    assert solve(START, SPIRAL).notation(notation) == text
    assert verify(START, text, SPIRAL, notation) == 4


def test_compact_counts_repeats():
    start = Board.goal("blank-first", (2, 13))
    assert write_moves(start, "R" * 12 + "DLLL", "compact") == "R12DL3"
    assert read_moves(start, "R12DL3") == (*"R" * 12, *"DLLL")


@pytest.mark.parametrize(
    "moves",
    [
        "uldr",
        "Up, Left, Down, Right",
        "↑←↓→",
        "U -> L -> D -> R",
        "('U', 'L', 'D', 'R')",
        "[8, 2, 1, 8]",
        "4 moves (optimal): U L D R",
        [8, 2, 1, 8],
        iter("ULDR"),
    ],
)
def test_spellings(moves):
    assert read_moves(START, moves) == ("U", "L", "D", "R")


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("UU", "move 2: the blank cannot go U"),
        ("8 5", "move 2: tile 5 is not next to the blank"),
        ("0", "move 1: tile 0 is not next"),
        ("UL", "the moves lead to"),
    ],
)
def test_wrong_moves(moves, message):
    with pytest.raises(WrongMoves, match=message):
        verify(START, moves, SPIRAL)


@pytest.mark.parametrize("moves", ["UQ", "U0", "north"])
def test_unreadable_moves(moves):
    with pytest.raises(ValueError, match="is not a move"):
        read_moves(START, moves)


def test_unknown_notation():
    with pytest.raises(ValueError, match="choose from 'blank', 'tile'"):
        write_moves(START, "U", "tiles")


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 6), st.integers(2, 12), st.lists(st.integers(0, 11), max_size=60))
def test_every_notation_reads_back(rows, columns, choices):
    start = end = Board.goal("spiral", (rows, columns))
    moves = []
    for choice in choices:
        options = list(end.successors())
        move, end, _ = options[choice % len(options)]
        moves.append(move)
    for notation in NOTATIONS:
        text = write_moves(start, moves, notation)
        assert read_moves(start, text, notation) == tuple(moves)
        assert apply_moves(start, text, notation) == end
