"""Chooses how a search over arrangements runs."""

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import Any

from attrs import evolve

from nsearch.algorithms import IDAStar
from nsearch.algorithms.ida_star import UniformCostDeepening
from nsearch.compiled.forms import heuristics_used, packed_form, why_interpreted
from nsearch.compiled.user_code.njit_form import njit_form
from nsearch.engine.switch import CompiledForm, run_task
from nsearch.engine.task import Task
from nsearch.puzzles.permutations.heuristic import PatternHeuristic
from nsearch.puzzles.permutations.patterns.choosing import whole_pattern
from nsearch.results import Solution


def compiled_form(task: Task) -> CompiledForm | None:
    problem = task.problem
    heuristics: list[Any] = heuristics_used(task)
    is_own = len(heuristics) <= 1 and all(isinstance(h, PatternHeuristic) for h in heuristics)
    if why_interpreted(task) or problem.has_predicate or not is_own:
        return njit_form(task)
    goal = (*problem.goals, *problem.starts)[0]
    if not _can_pack(task, goal):
        return None
    database = heuristics[0].database if heuristics else None
    prunes = isinstance(task.algorithm, IDAStar) and task.algorithm.visited is None
    prunes = prunes and len(problem.goals) == 1

    def packing() -> Any:
        from nsearch.puzzles.permutations.packed import ArrangementPacking

        if database is not None:
            database.load(task.meter)
        return ArrangementPacking.of(goal, database, prunes)

    must_build = database is not None and database.is_slow_to_get(task.meter)
    # Pruning spares nodes, so under a limit on them it may not begin midway.
    at_once = must_build or (prunes and task.meter.max_nodes < inf)
    form = packed_form(task, packing, (goal.puzzle.group, database), at_once=at_once)
    if task.algorithm != IDAStar() or len(problem.starts) > 1:
        return form
    search = partial(_deepen, task, heuristics[0], form)
    if must_build and problem.heuristic is None and task.meter.max_nodes == inf:
        # IDA* finds the same moves with any heuristic, so it tries without tables first.
        unaided = evolve(task, algorithm=UniformCostDeepening())
        search = partial(run_task, unaided, CompiledForm(database, False, search))
    return CompiledForm(form.key, True, search)


def _can_pack(task: Task, goal: Any) -> bool:
    problem, frame = task.problem, goal.frame
    ends = (*problem.starts, *problem.goals)
    if len(problem.goals) != 1 and any(each.why_unreachable(goal) for each in ends):
        return False
    if task.algorithm.visited != "cantor":
        return True
    pattern = whole_pattern(frame.group, frame.kinds)
    return pattern is not None and pattern.ranker.count <= task.starts[0].rank_count() < 1 << 62


def _deepen(task: Task, heuristic: PatternHeuristic, form: CompiledForm) -> Iterator[Any]:
    database, meter = heuristic.database, task.meter
    if database.is_whole:
        heuristic.load_tables(meter)
        start = task.starts[0]
        numbers = database.descend(heuristic.frame.locate(start.looks), meter)
        if numbers is not None:
            moves = tuple(map(list(start.puzzle.moves).__getitem__, numbers))
            return iter([Solution(len(moves), moves, "optimal", 1, meter.stats(), start)])
    return run_task(task, form)
