"""A picture of one board."""

from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.picture import still


def board_svg(board: object) -> str:
    """Return a picture of a board, as SVG text.

    Args:
        board: A board, in any form that `Board` reads.

    >>> board_svg("1 2/3 0").count("<text")
    3
    """
    return still(Board(board))
