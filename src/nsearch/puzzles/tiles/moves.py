"""Writes, reads and checks the moves from a board that is given in any form."""

from functools import reduce

from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.notation import Moves, WrongMoves, blank_moves, spell
from nsearch.puzzles.tiles.start_and_goal import read_pair
from nsearch.results import Notation


def write_moves(start: object, moves: Moves, notation: Notation = "blank") -> str:
    """Write the blank's moves in one of the `NOTATIONS`.

    Args:
        start: A board in any form.
        moves: The way that the blank goes, as text or as a list.
        notation: "blank", "tile", "number" or "compact".

    >>> from nsearch.puzzles.tiles import NOTATIONS
    >>> [write_moves("123405786", "LRRD", notation) for notation in NOTATIONS]
    ['L R R D', 'R L L U', '4 4 5 6', 'LR2D']
    """
    return spell(_board(start), moves, notation)


def read_moves(start: object, moves: Moves, notation: Notation = "blank") -> tuple[str, ...]:
    """Return the blank's moves. Only "tile" has to be named; the others are told by their look.

    Args:
        start: A board in any form.
        moves: Text or a list, in any of the `NOTATIONS`.
        notation: "tile" if the directions are the way that each tile goes.

    >>> read_moves("123405786", "5 6")
    ('R', 'D')
    """
    return blank_moves(_board(start), moves, notation)


def apply_moves(start: object, moves: Moves, notation: Notation = "blank") -> Board:
    """Return the board after the moves.

    Args:
        start: A board in any form.
        moves: Text or a list, in any of the `NOTATIONS`.
        notation: "tile" if the directions are the way that each tile goes.

    >>> apply_moves("123405786", "right, down")
    Board('1 2 3/4 5 6/7 8 0')
    """
    board = _board(start)
    return reduce(Board.after, read_moves(board, moves, notation), board)


def verify(start: object, moves: Moves, goal: object = None, notation: Notation = "blank") -> int:
    """Return the number of moves, or raise `WrongMoves` unless they lead to the goal.

    Args:
        start: A board in any form, or a `Pair`.
        moves: Text or a list, in any of the `NOTATIONS`.
        goal: A board or a name. The default is the start's own goal, or else "blank-last".
        notation: "tile" if the directions are the way that each tile goes.

    >>> verify("283104765", "ULDR", "spiral")
    4
    """
    board, target = read_pair(start, goal)
    made = read_moves(board, moves, notation)
    end = reduce(Board.after, made, board)
    if end != target:
        raise WrongMoves(f"the moves lead to {end!r}, not to {target!r}")
    return len(made)


def _board(start: object) -> Board:
    return read_pair(start)[0]
