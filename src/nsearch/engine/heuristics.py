"""Finds the heuristic for a problem, and what is known about it."""

from collections.abc import Callable, Iterator, Sequence, Sized
from inspect import signature
from typing import Any

from attrs import frozen

from nsearch.engine.abilities import offers, overrides_moves
from nsearch.engine.problem import Problem
from nsearch.primitives.with_args import WithArgs
from nsearch.protocols import Admissible, Combined, HasHeuristic, HasTables, Heuristic, KnowsGoals
from nsearch.runtime.meter import Meter


@frozen
class NearestGoal:
    """The heuristic for several goals: the lowest estimate for any one of them."""

    by_goal: tuple[Heuristic, ...]

    def __call__(self, state: Any) -> float:
        return min([heuristic(state) for heuristic in self.by_goal])


@frozen
class Batched:
    """A heuristic that is a function of a list of states."""

    function: Callable[[list[Any]], Any]
    batch_size: int

    def __call__(self, state: Any) -> float:
        return self.estimate_batch([state])[0]

    def estimate_batch(self, states: Sequence[Any]) -> Sequence[float]:
        given = self.function(list(states))
        is_array = hasattr(given, "reshape") and hasattr(given, "tolist")  # Of numpy or the like.
        estimates = given.reshape(-1).tolist() if is_array else given
        if not isinstance(estimates, Sized) or len(estimates) != len(states):
            raise ValueError(
                f"a batched heuristic must return one estimate for each of the {len(states)} "
                f"states that it is given, not {given!r}"
            )
        return estimates  # type: ignore[return-value]


def with_args(heuristic: Heuristic, args: tuple[Any, ...]) -> Heuristic:
    """Give `args=` to each function of the user's in a heuristic. One with tables needs none."""
    value: object = heuristic
    if isinstance(value, Batched):
        return Batched(WithArgs(value.function, args), value.batch_size)
    if offers(value, Combined):
        return value.with_heuristics([with_args(each, args) for each in value.heuristics])
    if offers(value, Admissible) or offers(value, HasTables):
        return heuristic
    return WithArgs(heuristic, args)


def find_heuristic(problem: Problem, *, backward: bool = False) -> Heuristic | None:
    """Return the caller's heuristic, the one that the caller named, or the puzzle's default.

    A backward heuristic estimates the cost from the start.
    """
    given = problem.backward_heuristic if backward else problem.heuristic
    ends = problem.starts if backward else problem.goals
    if given is not None and not isinstance(given, str):
        _require_made_for(given, ends)
        return given
    if backward and given is None:
        if not problem.is_undirected:
            return None
        given = problem.heuristic if isinstance(problem.heuristic, str) else None
    puzzle = problem.ability(HasHeuristic)
    if puzzle is None or not callable(puzzle.heuristic):
        if given is None:
            return None
        raise TypeError(
            f"heuristic={given!r} needs states that have `heuristic()`; "
            f"pass a function h(state) instead{problem.why_not_inherited}"
        )
    origin = problem.goals[0] if backward else puzzle
    return _offered_for(origin.heuristic, ends, given)


def is_trusted(heuristic: Heuristic | None, problem: Problem) -> bool:
    """Tell whether a heuristic that `find_heuristic` gave is known to be consistent."""
    return heuristic is None or (
        problem.own_moves
        and problem.accepts is None
        and not overrides_moves(problem.starts[0])
        and all(offers(part, Admissible) for part in parts_of(heuristic))
    )


def load_tables(heuristic: Heuristic, meter: Meter) -> None:
    for part in parts_of(heuristic):
        if offers(part, HasTables):
            part.load_tables(meter)


def parts_of(heuristic: Heuristic) -> Iterator[object]:
    """Yield the heuristic, or those that it combines."""
    value: object = heuristic
    if isinstance(value, NearestGoal):
        inner: Sequence[Heuristic] = value.by_goal
    elif offers(value, Combined):
        inner = value.heuristics
    else:
        inner = ()
        yield value
    for each in inner:
        yield from parts_of(each)


def _require_made_for(heuristic: Heuristic, goals: tuple[Any, ...]) -> None:
    for part in parts_of(heuristic):
        for goal in goals:
            if (offers(part, Admissible) and part.admissible_for != goal) or (
                offers(part, KnowsGoals) and not part.serves(goal)
            ):
                raise ValueError(
                    f"the heuristic was made for another goal than {goal!r}; make one for this goal"
                )


def _offered_for(
    method: Callable[..., Heuristic | None], goals: tuple[Any, ...], name: str | None
) -> Heuristic | None:
    if not goals:
        if name is not None:
            raise ValueError(
                "a named heuristic needs a goal state, not a predicate; "
                "pass a function h(state) instead"
            )
        _require_goal_argument(method)
        return None
    found = [_offered(method, goal, *[name] * (name is not None)) for goal in goals]
    heuristics = tuple(heuristic for heuristic in found if heuristic is not None)
    if len(heuristics) < len(goals):
        return None
    return heuristics[0] if len(heuristics) == 1 else NearestGoal(heuristics)


def _require_goal_argument(method: Callable[..., object]) -> None:
    if not signature(method).parameters:
        raise _misshapen_method()


def _offered(method: Callable[..., Heuristic | None], *arguments: Any) -> Heuristic | None:
    """Call a state's `heuristic` method, which is easily mistaken for `h` itself."""
    try:
        heuristic = method(*arguments)
        if heuristic is None or callable(heuristic):
            return heuristic
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:  # It came from within the method.
            raise
    raise _misshapen_method()


def _misshapen_method() -> TypeError:
    return TypeError(
        "a state's `heuristic(self, goal, name=None)` must return a function h(state); write it "
        "so, or pass the method itself to `solve`, as in heuristic=MyState.heuristic"
    )
