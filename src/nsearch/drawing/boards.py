"""A picture of one board."""

from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.picture import still


def board_svg(board: object) -> str:
    """Draw a board, given in any form that `Board` reads."""
    return still(Board(board))
