"""The `Packing` of a puzzle that is written as `njit` functions.

How many bits a state needs, and how many successors it has, are guesses. A search that proves
one wrong raises `StartOver`, and the better guess is kept for the next attempt and later calls.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from math import inf
from typing import Any

from attrs import define, frozen

from nsearch.compiled.containers.columns import Column, tuple_of
from nsearch.compiled.kit import PackedKit
from nsearch.compiled.user_code import adapters
from nsearch.compiled.user_code.adapters import Called, TooCostly, TooManyChildren, TooNarrow, call
from nsearch.compiled.user_code.functions import Refuse, Source
from nsearch.compiled.user_code.layouts import Layout, is_same_kind, kind_of
from nsearch.engine.problem import MISSING
from nsearch.engine.request import Request
from nsearch.primitives.bits import fingerprint
from nsearch.primitives.markers import CannotCompile, StartOver

NOWHERE = 0  # The address of a function that was not given.
NO_ESTIMATOR = Called(NOWHERE)
SAMPLE_SIZE = 500
FIRST_BRANCHING = 64
REMEMBERED_CHILDREN = 1 << 13
MOST_BRANCHING = 1 << 22


@frozen
class Adapted:
    """The `Space` of packed states, whose functions are adapters.

    It remembers the children of recent states, so that looking ahead does not cost a second call.
    """

    expander: int
    tester: int
    estimator: Any
    goal: Any
    endless: bool
    branching: int
    parents: Column  # For each row: the state whose children it holds, and how many.
    children: Column

    def successors(self, state: Any) -> Any:
        row = fingerprint(state) * len(self.parents) >> 32
        children = self.children[row * self.branching : (row + 1) * self.branching]
        parent, count = self.parents[row]
        if count == 0 or parent != state:
            self.parents[row] = (state, 0)  # The call may raise with the row half written.
            count = call(self.expander, 0, (state, children))
            self.parents[row] = (state, count)
        return children[:count]

    def scout(self) -> "Scout":
        return Scout(self)

    def is_goal(self, state: Any) -> bool:
        if self.tester != NOWHERE:
            return call(self.tester, False, (state,))  # type: ignore[no-any-return]
        return state == self.goal and not self.endless

    def estimate(self, state: Any) -> float:
        return self.estimator.estimate(state)  # type: ignore[no-any-return]


@frozen
class Scout:
    """Looks ahead at states that the search may never expand, so their errors must wait."""

    space: Adapted

    def successors(self, state: Any) -> Any:
        try:
            return self.space.successors(state)
        except Exception:
            return self.space.children[:0]


@define
class Guess:
    layout: Layout
    branching: int = FIRST_BRANCHING


_guesses: dict[tuple[Any, Any], Guess] = {}  # By successor function and kind of state.


@define
class SourcePacking:
    """Follows the `Packing` protocol, but for `ranker`: these states have no ranks."""

    source: Source
    guess: Guess
    layout: Layout
    branching: int
    goal: Any  # Packed; any state will do where there is none.
    refuse: Refuse
    expanders: tuple[int, ...] = ()
    tester: int = NOWHERE
    estimator: Any = NO_ESTIMATOR

    real_costs = True  # Whole costs too are added as floats, so that they share a compiled loop.
    highest_f = inf

    @classmethod
    def of(cls, source: Source, request: Request, refuse: Refuse) -> "SourcePacking":
        problem = request.problem
        ends = problem.starts if problem.goal is MISSING else (*problem.starts, problem.goal)
        problem.moves(backward=request.plan.strategy == "both-ends")  # Raises if there are none.
        request.meter.check("compiling")
        guess = _guess_for(source.successors, [source.encode(state) for state in ends])
        layout = guess.layout
        packing = cls(
            source, guess, layout, guess.branching, layout.pack(source.encode(ends[-1])), refuse
        )
        for moves in filter(None, (source.successors, source.predecessors)):
            request.meter.check("compiling")
            packing.expanders += (adapters.expander(moves, layout),)
        if source.accepts is not None:
            packing.tester = adapters.tester(source.accepts, layout)
        if source.heuristic is not None:
            request.meter.check("compiling")
            packing.estimator = estimator_of(source.heuristic, layout)
        request.meter.discount_memory()
        return packing

    @property
    def state_type(self) -> Any:
        return self.layout.state_type

    @property
    def never_zero(self) -> bool:
        return self.layout.words == 1

    def pack(self, state: Any) -> Any:
        packed = self.layout.pack(self.source.encode(state))
        if packed is None:
            with self._learning():
                raise TooNarrow
        return packed

    def unpack(self, packed: Any) -> Any:
        return self.source.decode(self.layout.unpack(packed))

    def space(self, *, backward: bool, endless: bool) -> Adapted:
        rows = max(1, REMEMBERED_CHILDREN // self.branching)
        return Adapted(
            self.expanders[backward],
            NOWHERE if endless else self.tester,
            self.estimator,
            self.goal,
            endless,
            self.branching,
            Column.zeros(rows, tuple_of(self.state_type, "i8")),
            Column.zeros(rows * self.branching, adapters.child_type(self.layout)),
        )

    def compile(self, kit: PackedKit, parts: tuple[Any, ...]) -> Callable[..., Any]:
        loop = kit.compile_cached(parts)
        is_whole = adapters.has_whole_costs(self.source.successors, self.layout.kind)
        limit = adapters.LARGEST_WHOLE_COST if is_whole else inf

        def guarded_loop(*arguments: Any) -> Any:
            *_, rules, _, _ = arguments
            with self._learning():
                found = loop(*arguments)
                if max(rules.current_g, found[1] if found else 0) > limit:
                    raise TooCostly
            return found

        return guarded_loop

    @contextmanager
    def _learning(self) -> Iterator[None]:
        try:
            yield
        except (TooNarrow, TooManyChildren, TooCostly) as trouble:
            try:
                self._guess_again(trouble)
            except CannotCompile as refusal:
                self.refuse(refusal)
            raise StartOver from None

    def _guess_again(self, trouble: Exception) -> None:
        if isinstance(trouble, TooNarrow):
            self.guess.layout = self.layout.wider()
        elif isinstance(trouble, TooCostly):
            raise CannotCompile("whole costs past 2**51 need Python's exact integers")
        elif self.branching < MOST_BRANCHING:
            self.guess.branching = 16 * self.branching
        else:
            raise CannotCompile(f"a state has more than {MOST_BRANCHING:,} successors")


def estimator_of(heuristic: Any, layout: Any) -> Any:
    """Return the part that estimates for an `njit` heuristic, or for one made from such."""
    if combine := getattr(heuristic, "packed", None):
        return combine(partial(estimator_of, layout=layout), layout)
    return adapters.estimator(heuristic, layout)


def _guess_for(successors: Any, ends: list[Any]) -> Guess:
    kind = kind_of(ends[0])
    for state in ends[1:]:
        if not is_same_kind(kind_of(state), kind):
            raise CannotCompile(f"{state!r} has not the form of {ends[0]!r}")
    guess = _guesses.get((successors, kind))
    if guess is None or any(guess.layout.pack(state) is None for state in ends):
        Layout.holding(kind, ends)
        adapters.has_whole_costs(successors, kind)  # Both refuse before the sample is taken.
        layout = Layout.holding(kind, _sample(successors, ends))
        while any(layout.pack(state) is None for state in ends):
            layout = layout.wider()
        guess = _guesses[successors, kind] = Guess(layout)
    return guess


def _sample(successors: Any, ends: list[Any]) -> list[Any]:
    """Return some states near these. The search may never go there, so errors do not count."""
    states, seen = list(ends), set(ends)
    for state in states:
        with suppress(Exception):
            for _, child, _ in islice(successors(state), SAMPLE_SIZE):
                if len(states) < SAMPLE_SIZE and child not in seen:
                    seen.add(child)
                    states.append(child)
        if len(states) >= SAMPLE_SIZE:
            break
    return states
