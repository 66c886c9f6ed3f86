"""Which algorithm a choice of frontier amounts to, so that equal requests run the same code."""

from typing import Any

from attrs import evolve

from nsearch.algorithms.a_star import AStar
from nsearch.algorithms.beam_search import BeamSearch
from nsearch.algorithms.bfs import BFS
from nsearch.algorithms.dfs import DFS, LocalBestFirst
from nsearch.algorithms.dijkstra import Dijkstra
from nsearch.algorithms.ida_star import EnhancedIDAStar, IDAStar, UniformCostDeepening
from nsearch.algorithms.iddfs import IDDFS
from nsearch.engine.task import LoopAlgorithm
from nsearch.frontiers import Beam, Deepening, Fifo

DEEPENING = "iterative-deepening"
_OWN_FRONTIERS: dict[type, str] = {
    BFS: "fifo",
    DFS: "stack",
    LocalBestFirst: "stack",
    BeamSearch: "beam",
    IDDFS: DEEPENING,
    IDAStar: DEEPENING,
    EnhancedIDAStar: DEEPENING,
}
# Each with what a deepening frontier turns it into.
_TAKE_ANY_FRONTIER: dict[LoopAlgorithm, type[LoopAlgorithm]] = {
    AStar(): IDAStar,
    Dijkstra(): UniformCostDeepening,
    BFS(): IDDFS,
}


def fitted_to_frontier(algorithm: LoopAlgorithm, label: str) -> LoopAlgorithm:
    """A frontier that is no priority queue turns A*, Dijkstra or BFS into another algorithm."""
    frontier: Any = algorithm.frontier
    if frontier is None:
        return algorithm
    if frontier in (Fifo, Deepening):
        frontier = frontier()
    kinds = {Fifo: "fifo", Deepening: DEEPENING, Beam: "beam"}
    name = frontier if isinstance(frontier, str) else kinds.get(type(frontier), "")
    own = _OWN_FRONTIERS.get(type(algorithm), "heap")
    ordered = isinstance(frontier, Deepening) and frontier.ordered
    if name == own and name != "beam" and not ordered:
        return evolve(algorithm, frontier=None)
    if (plain := evolve(algorithm, frontier=None, visited=None)) in _TAKE_ANY_FRONTIER:
        if name == "fifo":
            return BFS(visited=algorithm.visited)
        if name == DEEPENING:
            deepening = _TAKE_ANY_FRONTIER[plain]
            settings: dict[str, Any] = {} if deepening is IDDFS else {"best_child_first": ordered}
            return deepening(visited=algorithm.visited, **settings)
        if name == "beam" and algorithm.informed:
            return BeamSearch(frontier.width, visited=algorithm.visited)
        return algorithm
    if own != "heap" or frontier in ("fifo", DEEPENING):
        raise ValueError(
            f"{label} depends on the order of its own frontier, {own!r}, which "
            f"{algorithm.frontier!r} does not keep; 'a*', 'dijkstra' and 'bfs' take any frontier"
        )
    if algorithm.bidirectional and not isinstance(frontier, str):
        raise ValueError(f"{label} can prove its answer only with 'heap' or 'buckets'")
    return algorithm
