"""Pictures of boards, solutions and searches."""

from nsearch.drawing.svg import board_svg, solution_svg
from nsearch.drawing.tree import SearchTree

__all__ = ["SearchTree", "board_svg", "solution_svg"]
