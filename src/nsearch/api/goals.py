"""Tells a goal state from a predicate, and finds goals that cannot be what the caller meant."""

from contextlib import suppress
from functools import cache, partial
from numbers import Number
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from nsearch.engine.abilities import has_moves
from nsearch.engine.problem import Problem, nearby_states, never
from nsearch.engine.task import Task
from nsearch.errors import GoalOfWrongType, Unsolvable
from nsearch.protocols import KnowsReachability

SAMPLED_STATES = 1000
SEVERAL_GOALS = "for several goals, write AnyOf(*goals)"
FUNCTIONS = (FunctionType, BuiltinFunctionType, MethodType)


def is_predicate(goal: Any, start: Any) -> bool:
    """Tell whether a goal that can be called is a test, and not a state like the start."""
    if goal is never or not callable(start):
        return not has_moves(goal)
    if isinstance(goal, FUNCTIONS) and isinstance(start, FUNCTIONS):
        raise TypeError(
            "the states are functions, so the goal could be a state or a predicate; write "
            "AnyOf(goal) for a state, or functools.partial(goal) for a predicate"
        )
    return not (_is_like(goal, start) or has_moves(goal))


def refuse_collection(problem: Problem) -> None:
    """Refuse a set of states that was given as one goal. A search for it might never end."""
    goal = problem.goal
    if holds_states(goal, problem.starts[0]) and why_goal_is_odd(problem):
        raise TypeError(f"no state is a frozenset, as the goal {goal!r:.200} is; {SEVERAL_GOALS}")


def holds_states(value: object, start: object) -> bool:
    """Tell whether a value is a collection of things like the start."""
    items = value if isinstance(value, tuple | list | frozenset) else ()
    return bool(items) and all(_is_like(each, start) for each in items)


def why_goal_is_odd(problem: Problem) -> str:
    """Say so if no state near the start has the type or form of any goal."""
    if not problem.goals:
        return ""
    with suppress(Exception):  # The search itself meets any mistake in the puzzle, and words it.
        states = list(nearby_states(problem.starts, problem.successors, SAMPLED_STATES))
        start = problem.starts[0]
        if holds_states(problem.goal, start) and not any(holds_states(s, start) for s in states):
            return f"The goal {problem.goal!r:.200} is taken as one state; {SEVERAL_GOALS}"
        if not any(_is_like(goal, state) for state in states for goal in problem.goals):
            goal = problem.goals[0]
            return (
                f"The goal {goal!r:.200} is of type {type(goal).__name__}, and the states are "
                f"not: the start is of type {type(start).__name__}"
            )
    return ""


def watch_goal_type(task: Task) -> None:
    """Have a search that is slow or stopped say so, if no state has the type of its goal."""
    problem = task.problem
    if problem.goals and type(problem.goals[0]) is not type(problem.starts[0]):
        task.meter.advice = cache(partial(why_goal_is_odd, problem))


def with_cause(error: Unsolvable, task: Task) -> Unsolvable:
    """Return the error of a search that ran out of states, naming the goal's type if it is odd."""
    cause = why_goal_is_odd(task.problem)
    return GoalOfWrongType(f"{error}. {cause}") if cause else error.with_traceback(None)


def drop_unreachable(problem: Problem) -> str | None:
    """Leave out the starts and goals that the puzzle rules out. If that is all, say why."""
    if not problem.goals or problem.ability(KnowsReachability) is None:
        return None
    if len(problem.starts) == len(problem.goals) == 1:
        return problem.starts[0].why_unreachable(problem.goals[0])  # type: ignore[no-any-return]
    pairs = [(start, goal) for start in problem.starts for goal in problem.goals]
    reasons = [start.why_unreachable(goal) for start, goal in pairs]
    if all(reasons):
        return str(reasons[0])
    kept = [pair for pair, reason in zip(pairs, reasons, strict=True) if not reason]
    problem.starts, problem.goals = (tuple(dict.fromkeys(end)) for end in zip(*kept, strict=True))
    return None


def _is_like(one: object, other: object) -> bool:
    """Tell whether two values have types whose instances could be equal."""
    shared = set(type(one).__mro__) & set(type(other).__mro__) - {object}
    is_numbers = isinstance(one, Number) and isinstance(other, Number)
    return bool(shared) or type(one) is type(other) or is_numbers
