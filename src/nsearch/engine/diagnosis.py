"""Words the mistakes that a puzzle can make, without slowing the loop to look for them."""

from collections.abc import Iterable
from itertools import pairwise
from numbers import Number
from pathlib import Path
from traceback import walk_tb
from types import CodeType
from typing import Any

from nsearch.engine.numbers import plain
from nsearch.primitives.markers import interpreted_only
from nsearch.protocols import Heuristic, Successors

PACKAGE = Path(__file__).parents[1]


@interpreted_only
def bad_cost(state: Any, move: Any, cost: Any) -> None:
    raise ValueError(f"move {move!r} from {state!r} costs {cost!r}; a cost must be 0 or more")


@interpreted_only
def bad_estimate(state: Any, move: Any, child: Any) -> None:
    raise ValueError(f"the heuristic gave NaN for {child!r}, reached by {move!r} from {state!r}")


def require_hashable(state: object) -> None:
    try:
        hash(state)
    except TypeError:
        raise TypeError(
            f"a state must be hashable, and {state!r} is not; use tuples for lists, frozensets "
            "for sets, and `@dataclass(frozen=True)` or `@attrs.frozen` on a class"
        ) from None


def require_equality(state: object, successors: Successors) -> None:
    """Refuse new objects that are equal only to themselves: no search would meet one again."""
    if type(state).__eq__ is not object.__eq__:
        return
    try:
        first, again = ({id(child): child for _, child, _ in successors(state)} for _ in range(2))
    except Exception:
        return  # The search meets this again, and words it.
    if any(type(first[key]) is type(state) for key in first.keys() - again.keys()):
        raise TypeError(
            f"states must compare by value, and {type(state).__name__} has no `__eq__`; "
            "use `@dataclass(frozen=True)` or `@attrs.frozen`, or write `__eq__` and `__hash__`"
        )


def checked_estimate(heuristic: Heuristic, state: Any) -> float:
    return as_estimate(heuristic(state), state)


def as_estimate(value: object, state: Any) -> float:
    h: float = plain(value)
    if not _is_number(h):
        raise TypeError(f"the heuristic must return a number, but gave {h!r} for {state!r}")
    if h != h:
        raise ValueError(f"the heuristic gave NaN for {state!r}")
    return max(h, 0)


def raised_by_engine(error: Exception) -> bool:
    """Tell an error that the engine tripped over from one that the user's own code raised."""
    codes = (frame.f_code for frame, _ in walk_tb(error.__traceback__))
    return all(
        Path(code.co_filename).is_relative_to(PACKAGE) or _is_generated_hash(code) for code in codes
    )


def diagnose(
    state: Any, successors: Successors, heuristic: Heuristic | None, *, backward: bool = False
) -> None:
    """Expand a state with every check on, and raise for the first mistake found."""
    noun, other = ("predecessor", "previous_state") if backward else ("successor", "next_state")
    advice = f"write `yield move, {other}, cost` (use 1 where moves have no cost)"
    require_hashable(state)
    children = successors(state)
    if not isinstance(children, Iterable):
        raise TypeError(f"the {noun}s of {state!r} are {children!r}; {advice}")
    for triple in children:
        is_triple = isinstance(triple, tuple | list) and len(triple) == 3
        if not is_triple or isinstance(triple[2], str | None):
            raise TypeError(f"a {noun} of {state!r} is {triple!r}; {advice}")
        move, child, cost = triple
        if not _is_number(plain(cost)):
            raise TypeError(
                f"a {noun} of {state!r} is {triple!r}, whose cost is a {type(cost).__name__}. The "
                "cost comes last, and is an integer, a float or a fraction: give a duration as "
                "`total_seconds()`, and several costs as one, such as `1000 * first + second`"
            )
        require_hashable(child)
        if cost != cost or cost < 0:
            bad_cost(child if backward else state, move, cost)
        if heuristic is not None:
            if (h := heuristic(child)) != h:
                bad_estimate(state, move, child)
            checked_estimate(heuristic, child)


def require_mirrored(route: list[Any], successors: Successors, predecessors: Successors) -> None:
    """Raise for the last step of a route that the two functions do not list alike."""
    for following, state in pairwise(reversed(route)):
        onward = min((c for _, to, c in successors(state) if to == following), default=None)
        back = min((c for _, to, c in predecessors(following) if to == state), default=None)
        if onward != back:
            raise ValueError(
                f"the predecessors of {following!r} {_listing(state, back)}, but the successors of "
                f"{state!r} {_listing(following, onward)}; predecessors must mirror successors"
            )


def _listing(state: Any, cost: float | None) -> str:
    return f"lack {state!r}" if cost is None else f"include {state!r} at a cost of {cost}"


def _is_generated_hash(code: CodeType) -> bool:
    """Tell whether this is the `__hash__` that dataclasses or attrs wrote."""
    return code.co_name == "__hash__" and code.co_filename.startswith("<")


def _is_number(value: object) -> bool:
    return isinstance(value, Number) and not isinstance(value, complex)
