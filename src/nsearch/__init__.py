"""State-space search that reads like the textbook and runs at native speed."""

from nsearch.api.all_solutions import all_solutions
from nsearch.api.arguments import AnyOf
from nsearch.api.batched import batched
from nsearch.api.compare import compare
from nsearch.api.explore import Reached, explore
from nsearch.api.graphs import graph, neighbours
from nsearch.api.layers import layers
from nsearch.api.prepare import prepare
from nsearch.api.scramble import scramble, scrambles
from nsearch.api.search import Search
from nsearch.api.solve import solve
from nsearch.api.solve_many import solve_many
from nsearch.compiled.native.decorator import native
from nsearch.engine.observers import Step, Trace
from nsearch.errors import LimitReached, SearchError, Unsolvable
from nsearch.protocols import State
from nsearch.puzzles.tiles.board import Board
from nsearch.results import Solution, Stats

__version__ = "0.2.0"

__all__ = [
    "AnyOf",
    "Board",
    "LimitReached",
    "Reached",
    "Search",
    "SearchError",
    "Solution",
    "State",
    "Stats",
    "Step",
    "Trace",
    "Unsolvable",
    "all_solutions",
    "batched",
    "compare",
    "explore",
    "graph",
    "layers",
    "native",
    "neighbours",
    "prepare",
    "scramble",
    "scrambles",
    "solve",
    "solve_many",
]
