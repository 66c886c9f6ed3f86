"""Chooses how a search over boards runs compiled."""

from typing import TYPE_CHECKING

from nsearch.compiled.offers import obstacle, packed_path
from nsearch.engine.kit import never
from nsearch.engine.problem import MISSING
from nsearch.engine.request import FastPath, Request
from nsearch.puzzles.tiles.heuristics import TileHeuristic, is_hard

if TYPE_CHECKING:
    from nsearch.compiled.kit import Packing


def offer(request: Request) -> FastPath | None:
    problem = request.problem
    if obstacle(request) or problem.accepts not in (None, never):
        return None
    start = problem.starts[0]
    goal = start if problem.goal is MISSING else problem.goal
    heuristic = request.heuristic()
    if not (
        heuristic is None or (isinstance(heuristic, TileHeuristic) and problem.trusts(heuristic))
    ):
        return None

    def packing() -> "Packing":
        from nsearch.puzzles.tiles.packed import BoardPacking

        return BoardPacking(goal, heuristic and heuristic.estimator)

    family = goal.shape, heuristic and heuristic.name
    return packed_path(request, heuristic, packing, family, is_hard(start, goal))
