"""The search algorithms, one to a file. Pass one to `solve`, or write an `Algorithm` of your own.

Each class takes `frontier=` and `visited=` too, as `solve` does.
"""

from nsearch.algorithms.a_star import AStar, WeightedAStar
from nsearch.algorithms.anytime_a_star import AnytimeAStar
from nsearch.algorithms.beam_search import BeamSearch
from nsearch.algorithms.best_first import BestFirst
from nsearch.algorithms.bfs import BFS
from nsearch.algorithms.bidirectional import BidirectionalBFS
from nsearch.algorithms.bidirectional_a_star import BidirectionalAStar
from nsearch.algorithms.dfs import DFS, LocalBestFirst
from nsearch.algorithms.dijkstra import Dijkstra
from nsearch.algorithms.greedy import Greedy
from nsearch.algorithms.ida_star import EnhancedIDAStar, IDAStar
from nsearch.algorithms.iddfs import IDDFS
from nsearch.algorithms.reduction import Reduction
from nsearch.engine.task import Algorithm, Task

__all__ = [
    "BFS",
    "DFS",
    "IDDFS",
    "AStar",
    "Algorithm",
    "AnytimeAStar",
    "BeamSearch",
    "BestFirst",
    "BidirectionalAStar",
    "BidirectionalBFS",
    "Dijkstra",
    "EnhancedIDAStar",
    "Greedy",
    "IDAStar",
    "LocalBestFirst",
    "Reduction",
    "Task",
    "WeightedAStar",
]
