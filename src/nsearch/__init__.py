"""State-space search that reads like the textbook and runs at native speed."""

from nsearch.comparing import compare
from nsearch.engine.observing import Step, Trace
from nsearch.enumerating import all_solutions
from nsearch.errors import LimitReached, SearchError, Unsolvable
from nsearch.layering import layers
from nsearch.many import solve_many
from nsearch.posing import AnyOf
from nsearch.preparing import prepare
from nsearch.protocols import State
from nsearch.puzzles.tiles.board import Board
from nsearch.results import Solution, Stats
from nsearch.scrambling import scramble, scrambles
from nsearch.solving import solve

__version__ = "0.1.0"

__all__ = [
    "AnyOf",
    "Board",
    "LimitReached",
    "SearchError",
    "Solution",
    "State",
    "Stats",
    "Step",
    "Trace",
    "Unsolvable",
    "all_solutions",
    "compare",
    "layers",
    "prepare",
    "scramble",
    "scrambles",
    "solve",
    "solve_many",
]
