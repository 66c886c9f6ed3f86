"""The `Packing` of a puzzle that is written as `njit` functions.

How many bits a state needs, and how many successors it has, are guesses. A search that proves
one wrong raises `StartOver`, and the better guess is kept for the next attempt and later calls.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from math import inf
from numbers import Integral
from typing import Any

from attrs import define, frozen

from nsearch.compiled.containers.columns import Column, tuple_of
from nsearch.compiled.containers.direct_table import MOST_FIELDS, DirectTable
from nsearch.compiled.packing import Packing
from nsearch.compiled.user_code.adapters import (
    LARGEST_WHOLE_COST,
    TOO_COSTLY,
    Adapters,
    Called,
    TooManyChildren,
    TooNarrow,
    call,
    child_type,
)
from nsearch.compiled.user_code.audit import Audit
from nsearch.compiled.user_code.copies import Copies
from nsearch.compiled.user_code.faithful import Faithful, faithful
from nsearch.compiled.user_code.functions import Source
from nsearch.compiled.user_code.layouts import WORD_BITS, Layout, is_same_kind, items_of, kind_of
from nsearch.engine.loops.base import Loop
from nsearch.engine.problem import nearby_states
from nsearch.engine.task import Task
from nsearch.primitives.bits import fingerprint
from nsearch.primitives.markers import CannotCompile, Flag, StartOver
from nsearch.protocols import Heuristic, Node

NO_ESTIMATOR = Called(0)  # Of the same type as a heuristic, so that both share a compiled loop.
SAMPLE_SIZE = 500
FIRST_BRANCHING = 64
REMEMBERED_CHILDREN = 1 << 13
MOST_BRANCHING = 1 << 22


@define
class Adapted:
    """The `Space` of packed states, whose functions are adapters.

    Once it has a preview, it remembers the children of recent states, to spare a second call.
    """

    expander: int
    estimator: Any
    branching: int
    parents: Column  # For each row: the state whose children it holds, and how many.
    children: Column
    remembers: Flag = False

    def successors(self, state: Any) -> Any:
        if not self.remembers:
            return self.children[: call(self.expander, 0, (state, self.children[: self.branching]))]
        row = fingerprint(state) * len(self.parents) >> 32
        children = self.children[row * self.branching : (row + 1) * self.branching]
        parent, count = self.parents[row]
        if count == 0 or parent != state:
            self.parents[row] = (state, 0)  # The call may raise with the row half written.
            count = call(self.expander, 0, (state, children))
            self.parents[row] = (state, count)
        return children[:count]

    def preview(self) -> "Preview":
        self.remembers = True
        return Preview(self)

    def estimate(self, state: Any) -> float:
        return self.estimator.estimate(state)  # type: ignore[no-any-return]


@frozen
class Preview:
    """Looks ahead at states that the search may never expand, so their errors must wait."""

    space: Adapted

    def successors(self, state: Any) -> Any:
        try:
            return self.space.successors(state)
        except Exception:
            return self.space.children[:0]

    def estimate(self, state: Any) -> float:
        return self.space.estimate(state)


@frozen
class CalledTest:
    """The goal test that a user's predicate is."""

    tester: int

    def accepts(self, state: Any) -> bool:
        return call(self.tester, False, (state,))  # type: ignore[no-any-return]


@define
class Guess:
    layout: Layout
    branching: int = FIRST_BRANCHING


@define
class SourcePacking(Packing):
    """These states have no ranks. Whole costs too are added as floats, to share a compiled loop."""

    source: Source
    guess: Guess
    layout: Layout
    most_children: int
    copies: Copies  # Of the successor function.
    audit: Audit

    @classmethod
    def of(cls, source: Source, task: Task) -> "SourcePacking":
        problem = task.problem
        problem.moves(backward=task.algorithm.bidirectional)  # Raises if there are none.
        task.meter.check("compiling")
        ends = [source.encode(state) for state in (*problem.starts, *problem.goals)]
        successors = faithful(source.successors)
        guess = _guess_for(successors, ends)
        adapters = Adapters(guess.layout, task.meter, optional=problem.own_moves)
        audit = Audit(adapters, partial(_sample, successors, ends))
        return cls(source, guess, guess.layout, guess.branching, successors.copies, audit)

    @property
    def state_type(self) -> Any:
        return self.layout.state_type

    @property
    def branching(self) -> int:
        return self.most_children

    @property
    def stores_floats(self) -> bool:
        return True

    @property
    def whole_costs(self) -> bool:
        return self.copies.gives_whole_costs

    @property
    def never_zero(self) -> bool:
        return self.layout.words == 1

    def pack(self, state: Any) -> Any:
        packed = self.layout.pack(self.source.encode(state))
        if packed is None:
            with self._learning():
                raise TooNarrow
        return packed

    def try_pack(self, value: Any) -> Any:
        with suppress(TypeError, ValueError, AttributeError):
            return self.layout.pack(self.source.encode(value))
        return None

    def unpack(self, packed: Any) -> Any:
        return self.source.decode(self.layout.unpack(packed))

    def space(self, heuristic: Heuristic | None, *, backward: bool) -> Adapted:
        source, layout = self.source, self.layout
        moves = source.predecessors if backward else source.successors
        expander, estimator = self.audit.expander(moves, self.branching), NO_ESTIMATOR
        if heuristic is not None:
            estimator = self.audit.estimator(heuristic)
        rows = max(1, REMEMBERED_CHILDREN // self.branching)
        return Adapted(
            expander,
            estimator,
            self.branching,
            Column.zeros(rows, tuple_of(self.state_type, "i8")),
            Column.zeros(rows * self.branching, child_type(layout)),
        )

    def table(self, cost: str) -> DirectTable | None:
        layout = self.layout
        if layout.words > 1 or len(layout.fields) > MOST_FIELDS:
            return None
        return DirectTable.of(cost, [field.shift for field in layout.fields], layout.salt)

    def goal_test(self) -> CalledTest | None:
        accepts = self.source.accepts
        return None if accepts is None else CalledTest(self.audit.tester(accepts))

    def run(self, kernel: Callable[..., Node | None], loop: Loop, *budget: int) -> Node | None:
        limit = LARGEST_WHOLE_COST if self.whole_costs else inf
        with self._learning():
            found = kernel(loop, *budget)
        if max(loop.g, found[1] if found else 0) > limit:
            raise CannotCompile(TOO_COSTLY)
        if self.audit.is_due(loop, found):
            self.audit.check(self.layout.unpack(loop.state))
        return found

    @contextmanager
    def _learning(self) -> Iterator[None]:
        try:
            yield
        except TooNarrow:
            self.guess.layout = self.layout.wider()
            raise StartOver from None
        except TooManyChildren:
            if self.branching >= MOST_BRANCHING:
                raise CannotCompile(
                    f"a state has more than {MOST_BRANCHING:,} successors"
                ) from None
            self.guess.branching = 16 * self.branching
            raise StartOver from None


def _guess_for(successors: Faithful, ends: list[Any]) -> Guess:
    kind = kind_of(ends[0])
    for state in ends[1:]:
        if not is_same_kind(kind_of(state), kind):
            raise CannotCompile(f"{state!r} has not the form of {ends[0]!r}")
    guess: Guess | None = successors.copies.kept.get(kind)
    if guess is None or any(guess.layout.pack(state) is None for state in ends):
        layout = Layout.holding(kind, _sample(successors, ends, SAMPLE_SIZE))
        while any(layout.pack(state) is None for state in ends):
            layout = layout.wider()
        guess = successors.copies.keep(kind, Guess(layout))
    return guess


def _sample(successors: Faithful, ends: list[Any], size: int) -> list[Any]:
    """Return some states near these. The search may never go there, so errors do not count."""
    count = len(items_of(ends[0]))

    def some_successors(state: Any) -> Iterator[Any]:
        with suppress(Exception):
            for triple in successors.python(state):
                items = items_of(triple[1])
                if len(triple) == 3 and len(items) == count and all(map(_is_word, items)):
                    yield triple

    return list(nearby_states(ends, some_successors, len(ends) + size))


def _is_word(item: Any) -> bool:
    return isinstance(item, int | Integral) and int(item).bit_length() < WORD_BITS
