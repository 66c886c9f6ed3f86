"""Pictures of boards, solutions and searches."""

from nsearch.drawing.boards import board_svg
from nsearch.drawing.tree import SearchTree
from nsearch.svg.routes import solution_svg

__all__ = ["SearchTree", "board_svg", "solution_svg"]
