"""Keeps a search over boards compiled when its heuristic is made from `njit` functions."""

from typing import Any

from nsearch.compiled.offers import obstacle
from nsearch.compiled.user_code import njit_form as jitted
from nsearch.compiled.user_code.functions import Refuse, functions_in, is_jitted
from nsearch.engine.request import FastPath, Request
from nsearch.primitives.markers import CannotCompile
from nsearch.puzzles.tiles.heuristics import TileHeuristic


def offer(request: Request) -> FastPath | None:
    problem = request.problem
    functions = functions_in(problem.heuristic)
    users = [each for each in functions if not _is_named_for(each, problem.goal)]
    by_user = any(map(is_jitted, users))
    code = jitted.UserCode(users, problem.starts[0].tiles) if by_user else None
    reason = obstacle(request) or jitted.plain_function_among(users)
    if problem.accepts is not None:
        reason = "a goal predicate takes a Board, which is a Python object"
    if reason:
        if code is not None:
            code.interpret(problem, CannotCompile(reason))
        return None

    def packing(refuse: Refuse) -> Any:
        from nsearch.puzzles.tiles.over_tiles import packing_for

        return packing_for(problem.goal, problem.heuristic)

    return jitted.Attempts(request, packing, (problem.goal.shape, functions), code).path()


def _is_named_for(heuristic: Any, goal: Any) -> bool:
    return isinstance(heuristic, TileHeuristic) and heuristic.admissible_for == goal
