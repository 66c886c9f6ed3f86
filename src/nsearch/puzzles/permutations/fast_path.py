"""Chooses how a search over arrangements runs."""

from functools import partial
from typing import Any

from nsearch.compiled.offers import obstacle, packed_path
from nsearch.compiled.user_code import njit_form as jitted
from nsearch.engine.kit import Kit, never
from nsearch.engine.plan import ALGORITHMS
from nsearch.engine.problem import MISSING
from nsearch.engine.request import FastPath, Request, answer, patience, worth_interpreting
from nsearch.puzzles.permutations.heuristic import PatternHeuristic
from nsearch.puzzles.permutations.patterns.choosing import whole_pattern
from nsearch.results import Solution


def offer(request: Request) -> FastPath | None:
    problem = request.problem
    if obstacle(request) or problem.accepts not in (None, never):
        return jitted.offer(request)
    goal = problem.starts[0] if problem.goal is MISSING else problem.goal
    heuristic: Any = request.heuristic()
    if heuristic and not (isinstance(heuristic, PatternHeuristic) and problem.trusts(heuristic)):
        return jitted.offer(request)
    if not _can_pack(request, goal):
        return None

    def packing() -> Any:
        from nsearch.puzzles.permutations.packed import ArrangementPacking

        return ArrangementPacking.of(goal, heuristic and heuristic.database, request.plan)

    must_build = heuristic is not None and heuristic.database.is_slow_to_get(request.meter)
    family = goal.puzzle.group, heuristic and heuristic.database
    path = packed_path(request, heuristic, packing, family, at_once=must_build)
    if request.plan is not ALGORITHMS["ida*"] or len(problem.starts) > 1:
        return path
    return FastPath(path.key, True, partial(_deepen, request, heuristic, path))


def _can_pack(request: Request, goal: Any) -> bool:
    starts, frame = request.problem.starts, goal.frame
    if request.problem.goal is MISSING and any(each.why_unreachable(goal) for each in starts):
        return False
    if request.plan.visited != "cantor":
        return True
    pattern = whole_pattern(frame.group, frame.kinds)
    return pattern is not None and pattern.ranker.count <= starts[0].rank_count() < 1 << 62


def _deepen(request: Request, heuristic: PatternHeuristic, path: FastPath) -> Solution[Any, Any]:
    """IDA* finds the same moves with any heuristic, so take the quickest way to them."""
    database, meter = heuristic.database, request.meter
    unaided = FastPath(database, at_once=False, solve=path.solve)
    may_go_unaided = not request.options.keys() & {"heuristic", "max_nodes"}
    if path.at_once and may_go_unaided and worth_interpreting(unaided):
        with patience(unaided, meter):
            return request.solve_with(Kit(request.problem, None, meter))
    if database.is_whole:
        heuristic.load_tables(meter)
        start = request.problem.starts[0]
        numbers = database.descend(heuristic.frame.locate(start.looks), meter)
        if numbers is not None:
            moves = tuple(map(list(start.puzzle.moves).__getitem__, numbers))
            return Solution(len(moves), moves, "optimal", 1, meter.stats(), start)
    return answer(request, path)
