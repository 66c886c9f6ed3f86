"""Chooses how a search over arrangements runs."""

from functools import partial
from typing import Any

from nsearch.algorithms import IDAStar
from nsearch.algorithms.list_layers import ListLayers
from nsearch.compiled.forms import heuristics_used, packed_form, why_interpreted
from nsearch.compiled.user_code.njit_form import njit_form
from nsearch.engine.switch import CompiledForm
from nsearch.engine.task import Task
from nsearch.primitives.markers import CannotCompile
from nsearch.puzzles.permutations.bit_layers import bit_layers, ranks_for
from nsearch.puzzles.permutations.goal_pattern import GoalPattern
from nsearch.puzzles.permutations.goals import NO_PERMUTATION, Goals
from nsearch.puzzles.permutations.group import finished
from nsearch.puzzles.permutations.patterns.choosing import whole_pattern
from nsearch.puzzles.permutations.solver.progress import Progress
from nsearch.puzzles.permutations.solver.search import (
    LoosePatternSearch,
    PerimeterSearch,
    unsolvable,
)

PLAIN_IDA_STAR = IDAStar()
PATTERNS = "pattern-database"  # The name of the heuristic that the puzzle gets by default.


def compiled_form(task: Task) -> CompiledForm | None:
    if task.observer is None and (own := _own_search(task)):
        return CompiledForm(PerimeterSearch, True, partial(own.search, task))
    is_layers = isinstance(task.algorithm, ListLayers) and "visited" not in task.options
    if is_layers and len(task.starts) == 1 and (ranks := ranks_for(task.starts[0], task.meter)):
        return CompiledForm(bit_layers, False, partial(bit_layers, task, ranks))
    if why_interpreted(task) or task.problem.has_predicate:
        return njit_form(task)
    return _engine_form(task)


def _own_search(task: Task) -> PerimeterSearch | LoosePatternSearch | None:
    """It stands in for the default and for plain IDA*, whose moves it gives."""
    problem, start = task.problem, task.starts[0]
    is_plain = task.is_default or task.algorithm == PLAIN_IDA_STAR
    if not is_plain or problem.heuristic not in (None, PATTERNS) or not _are_alike(task.starts):
        return None
    group, starts = start.puzzle.group, tuple([each.colours for each in task.starts])
    if isinstance(problem.accepts, GoalPattern):
        if (relabelling := problem.accepts.relabelling(start)) is None:
            return LoosePatternSearch(group, starts, problem.accepts.allowed)
        goals = relabelling.goals
    elif problem.goals:
        relabelling = problem.goals[0].relabelling
        goals = relabelling.goals
        if others := [relabelling.state(each.colours) for each in problem.goals[1:]]:
            goals = Goals(group, (*goals.states, *others))
    else:
        return None
    progress = Progress.of(goals, start.puzzle.memory)
    return PerimeterSearch(tuple(map(relabelling.state, starts)), progress)


def _are_alike(starts: tuple[Any, ...]) -> bool:
    first, *others = starts
    return all(
        each.puzzle == first.puzzle and first.relabelling.has_same_pieces(each.colours)
        for each in others
    )


def _engine_form(task: Task) -> CompiledForm | None:
    from nsearch.puzzles.permutations.heuristic import PatternHeuristic  # It needs numpy.

    heuristics: list[Any] = heuristics_used(task)
    if len(heuristics) > 1 or not all(isinstance(each, PatternHeuristic) for each in heuristics):
        return njit_form(task)
    goal = (*task.problem.goals, *task.starts)[0]
    database = heuristics[0].database if heuristics else None

    def packing() -> Any:
        from nsearch.puzzles.permutations.packed import ArrangementPacking

        finished(goal.puzzle.group.build_chain(), task.meter)
        _require_packable(task, goal)
        if database is not None:
            database.load(task.meter)
        return ArrangementPacking.of(goal, database)

    return packed_form(task, packing, (goal.puzzle.group, database), at_once=False)


def _require_packable(task: Task, goal: Any) -> None:
    """Only states in the goal's part of the space can be packed."""
    relabelling, ends = goal.relabelling, (*task.starts, *task.problem.goals)
    if any(relabelling.why_unreachable(each.colours, at_any_cost=True) for each in ends):
        raise (
            unsolvable() if len(ends) == 2 and task.problem.goals else CannotCompile(NO_PERMUTATION)
        )
    if task.algorithm.visited == "cantor":
        pattern = whole_pattern(relabelling.goals)
        if not (pattern and pattern.ranker.count <= task.starts[0].rank_count() < 1 << 62):
            raise CannotCompile("the ranks do not fit a word")
