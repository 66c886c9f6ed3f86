"""`check_state`: the promises that a custom puzzle makes to the engine."""

from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any, NoReturn

from attrs import Factory, define, field, frozen

from nsearch.api.arguments import define_problem
from nsearch.api.options import checked
from nsearch.compiled.kernels.loader import import_compiler
from nsearch.compiled.native.decorator import is_native
from nsearch.compiled.user_code.njit_form import say_why
from nsearch.engine.abilities import has_moves
from nsearch.engine.diagnosis import diagnose, raised_by_engine, require_hashable
from nsearch.engine.problem import Problem, nearby_states, never
from nsearch.primitives.markers import CannotCompile
from nsearch.protocols import Rankable, Successors
from nsearch.runtime.meter import Meter
from nsearch.testing.puzzle import require_count

COMPARED_IN_PAIRS = 300  # Equal states with unequal hashes can be found in no quicker way.


@frozen
class Coverage:
    """What `check_state` covered.

    Args:
        states: How many states passed.
        exhaustive: Whether they are all that the start can reach.
        compiled: Whether they were also run as compiled code, as those of a `@native` class are.
    """

    states: int
    exhaustive: bool
    compiled: bool = field(default=False, repr=False, eq=False)


def check_state(
    start: object,
    *,
    successors: Successors | None = None,
    predecessors: Successors | None = None,
    args: tuple[object, ...] | None = None,
    max_states: int = 2_000,
) -> Coverage:
    """Raise `AssertionError` for the first state, breadth first, that would mislead a search.

    A `@native` class is also compiled, and must give the same moves that way. If it does not
    compile, a `NotCompiledWarning` says why.

    Args:
        start: The state to set out from.
        successors: The moves, if the states have no `successors` method.
        predecessors: The moves backward, which must mirror the successors.
        args: Further arguments for those functions, as for `solve`.
        max_states: How many states to check.

    >>> check_state(0, successors=lambda n: [("next", (n + 1) % 5, 1)])
    Coverage(states=5, exhaustive=True)
    """
    __tracebackhide__ = True
    require_count("max_states", max_states, 1)
    moves = checked({"successors": successors, "predecessors": predecessors, "args": args})
    if successors is not None or has_moves(start):
        _as_assertion(require_hashable, start)
    problem = define_problem(start, never, moves)
    checker = StateChecker(problem, {root: root for root in problem.starts})
    states = []
    for state in nearby_states(problem.starts, problem.successors, max_states):
        checker.inspect(state)
        states.append(state)
    compiled = is_native(problem.starts[0]) and _compiles_alike(problem, states)
    return Coverage(min(len(checker.met), max_states), len(checker.met) <= max_states, compiled)


def _compiles_alike(problem: Problem, states: list[object]) -> bool:
    try:
        import_compiler(Meter())
        from nsearch.testing.native_moves import compare_speeds

        compare_speeds(problem, states)
    except CannotCompile as refusal:
        say_why(refusal)
        return False
    return True


@define
class StateChecker:
    problem: Problem
    met: dict[object, object]  # Each state, to the first of its equals.
    ranked: dict[int, object] = Factory(dict)

    def inspect(self, state: Any) -> None:
        problem = self.problem
        onward = _listed(state, problem.successors, "successors")
        if problem.predecessors is not None:
            back = _listed(state, problem.predecessors, "predecessors")
            _check_mirrored(state, onward, problem.predecessors, "successors", "predecessors")
            _check_mirrored(state, back, problem.successors, "predecessors", "successors")
        if problem.ability(Rankable) is not None:
            self._check_rank(state)
        for _, child, _ in onward:
            self.meet(child)

    def meet(self, state: object) -> None:
        if state in self.met:
            self._check_equals(self.met[state], state)
            return
        if len(self.met) < COMPARED_IN_PAIRS:
            for other in self.met:
                if other == state:
                    _fail_on_hashes(other, state)
        self.met[state] = state

    def _check_equals(self, first: Any, second: Any) -> None:
        """A search keeps one of two equal states, so they must be interchangeable."""
        successors = self.problem.successors
        if _outcomes(successors(first)) != _outcomes(successors(second)):
            _fail(f"{first!r} and {second!r} are equal but have different successors")
        if self.problem.ability(Rankable) is not None and first.rank() != second.rank():
            _fail(f"{first!r} and {second!r} are equal but have different ranks")

    def _check_rank(self, state: Any) -> None:
        rank, count = state.rank(), state.rank_count()
        if not (isinstance(rank, Integral) and 0 <= int(rank) < count):
            _fail(f"{state!r} has rank {rank!r}, not a whole number from 0 to {count - 1}")
        if (other := self.ranked.setdefault(int(rank), state)) is not state:
            _fail(f"{other!r} and {state!r} both have rank {rank}")


def _listed(state: object, moves: Successors, name: str) -> list[Any]:
    """Return a state's moves, having checked that they are well formed, harmless and repeatable."""
    before = _fingerprint(state)
    _as_assertion(diagnose, state, moves, None)
    if _fingerprint(state) != before:
        _fail(f"listing the {name} of {before[0]} changed it, to {state!r}")
    first = [(tuple(triple), _fingerprint(triple[1])) for triple in moves(state)]
    for (move, child, _), when_yielded in first:
        if _fingerprint(child) != when_yielded:
            _fail(f"move {move!r} of {state!r} gave {when_yielded[0]}, which then changed")
    listed, again = [triple for triple, _ in first], list(map(tuple, moves(state)))
    if listed != again:
        _fail(
            f"the {name} of {state!r} are not repeatable, or states lack `__eq__`: "
            f"first {listed!r}, then {again!r}"
        )
    for (_, child, _), (_, equal, _) in zip(listed, again, strict=True):
        if hash(child) != hash(equal):
            _fail_on_hashes(child, equal)
    return listed


def _check_mirrored(
    state: object, listed: list[Any], opposite: Successors, name: str, opposite_name: str
) -> None:
    for move, neighbour, cost in listed:
        if (move, state, cost) not in map(tuple, opposite(neighbour)):
            _fail(
                f"the {name} of {state!r} include {(move, neighbour, cost)!r}, but the "
                f"{opposite_name} of {neighbour!r} lack {(move, state, cost)!r}"
            )


def _outcomes(triples: Iterable[Any]) -> set[tuple[Any, float]]:
    return {(child, cost) for _, child, cost in triples}


def _fingerprint(state: object) -> tuple[str, int]:
    return repr(state), hash(state)


def _as_assertion(check: Callable[..., None], *arguments: object) -> None:
    """Run one of the engine's own checks. An error in the user's code passes through."""
    try:
        check(*arguments)
    except (TypeError, ValueError) as error:
        if raised_by_engine(error):
            raise AssertionError(str(error)) from None
        raise


def _fail_on_hashes(one: object, other: object) -> NoReturn:
    _fail(f"{one!r} and {other!r} are equal but have different hashes")


def _fail(message: str) -> NoReturn:
    raise AssertionError(message)
