"""State-space search that reads like the textbook and runs at native speed."""

from nsearch.errors import LimitReached, SearchError, Unsolvable
from nsearch.protocols import State
from nsearch.puzzles.tiles.board import Board
from nsearch.results import Solution, Stats

__all__ = ["Board", "LimitReached", "SearchError", "Solution", "State", "Stats", "Unsolvable"]
