"""What a check of a heuristic found, and how that reads."""

from collections.abc import Callable, Mapping
from functools import cached_property
from math import inf
from textwrap import indent
from typing import Any, Literal, TypeAlias

from attrs import field, frozen

Kind: TypeAlias = Literal[
    "not-repeatable", "nan", "negative", "nonzero-at-goal", "overestimate", "inconsistent"
]

MOST_MOVES_SHOWN = 100
_WORDS: dict[Kind, str] = {
    "not-repeatable": "gives another value when asked again",
    "nan": "is NaN",
    "negative": "is negative",
    "nonzero-at-goal": "is not 0 at a goal",
    "overestimate": "overestimates",
    "inconsistent": "drops by more than a move costs",
}


@frozen
class Drop:
    """A move across which the heuristic falls, to `h`, by more than the move costs."""

    move: Any
    state: Any
    cost: float
    h: float


@frozen
class Counterexample:
    """A state where a heuristic fails.

    Attributes:
        kind: The kind of fault that it shows.
        state: The state.
        h: The heuristic's value there.
        distance: The cost of `moves`, or infinity if no route to a goal is known.
        moves: A cheapest route from the state to a goal.
        exact: False if the solver gave up, so that `moves` is only the best route known.
        drop: For an inconsistency, the `move`, its `cost`, and the next `state` with its `h`.
        regression_test: An `assert` statement that fails until the fault is mended.

    >>> from nsearch.testing import check_heuristic
    >>> example = check_heuristic(lambda board: 1, "1 2/3 0").counterexample
    >>> example.kind, example.regression_test
    ('nonzero-at-goal', "assert h(Board('1 2/3 0')) == 0")
    """

    kind: Kind
    state: Any
    h: float
    distance: float
    moves: tuple[Any, ...]
    exact: bool
    drop: Drop | None
    regression_test: str

    def __str__(self) -> str:
        lines = [_drawn(self.state), f"h = {self.h}, {self._distance_text()}"]
        if drop := self.drop:
            lines += [f"move {drop.move!r} costs {drop.cost} and leads to h = {drop.h}:"]
            lines += [_drawn(drop.state)]
        elif self.moves:
            lines += [f"{'optimal' if self.exact else 'known'} path: {self._moves_text()}"]
        return "\n".join([*lines, f"regression test: {self.regression_test}"])

    def _distance_text(self) -> str:
        if self.distance == inf:
            return "a dead end" if self.exact else "true distance unknown"
        return f"true distance {'=' if self.exact else 'at most'} {self.distance}"

    def _moves_text(self) -> str:
        hidden = len(self.moves) - MOST_MOVES_SHOWN
        shown = " ".join(map(str, self.moves[:MOST_MOVES_SHOWN]))
        return f"{shown} and {hidden:,} more" if hidden > 0 else shown


@frozen
class Fault:
    """One way in which a heuristic fails.

    Attributes:
        counterexample: The state nearest to a goal that fails in this way.
        count: How many such states were found.
        counted_all: Whether there are no others.

    >>> from nsearch.testing import check_heuristic
    >>> check_heuristic(lambda board: 2, "1 2/3 0").faults["overestimate"].count
    3
    """

    counterexample: Counterexample
    count: int
    counted_all: bool
    _list_states: Callable[[], tuple[Any, ...]] = field(repr=False, eq=False)

    @cached_property
    def states(self) -> tuple[Any, ...]:
        """The states found to fail in this way, the nearest to a goal first."""
        return self._list_states()

    def __str__(self) -> str:
        how_many = f"{'' if self.counted_all else 'at least '}{_states(self.count)}"
        nearest = "The nearest to the goal" if self.counted_all else "The nearest found"
        title = f"h {_WORDS[self.counterexample.kind]} on {how_many}. {nearest}:"
        return f"{title}\n{indent(str(self.counterexample), '  ')}"


@frozen(repr=False)
class Report:
    """The result of `check_heuristic`. It is true if no fault was found.

    Attributes:
        name: The heuristic's name.
        faults: A `Fault` for each kind that was found, the gravest first.
        states: How many states were compared with a distance.
        exhaustive: Whether those are all the states of the space.
        scope: Which states make up the space, in words.
        unsolved: On how many sampled states the solver gave up.
        compiled: Whether the heuristic was called from a compiled loop.
        tolerance: The relative error allowed to floats, or 0 if every comparison was exact.

    >>> from nsearch.testing import check_heuristic
    >>> report = check_heuristic("manhattan", shape=(2, 3))
    >>> report.proved, report.states, report.tolerance
    (True, 360, 0)
    """

    name: str
    faults: Mapping[Kind, Fault]
    states: int
    exhaustive: bool
    scope: str
    unsolved: int
    compiled: bool
    tolerance: float

    @property
    def admissible(self) -> bool:
        """Every value seen lies between 0 and the true distance."""
        return self.faults.keys() <= {"inconsistent"}

    @property
    def consistent(self) -> bool:
        """It is admissible, and no move seen lowers it by more than the move costs."""
        return not self.faults

    @property
    def proved(self) -> bool:
        """It is admissible and consistent on every state of the space."""
        return self.exhaustive and self.consistent

    @property
    def counterexample(self) -> Counterexample | None:
        """The nearest state to the goal that shows the gravest fault."""
        return next((fault.counterexample for fault in self.faults.values()), None)

    def __bool__(self) -> bool:
        return self.consistent

    def __repr__(self) -> str:
        verdicts = [
            f"{self.name} is admissible: {self._verdict(self.admissible)}",
            f"{self.name} is consistent: {self._verdict(self.consistent)}",
        ]
        if self.tolerance:
            verdicts.append(
                f"floats were allowed a relative error of {self.tolerance:.2g} for rounding"
            )
        if self.unsolved:
            verdicts.append(f"the solver gave up on {_states(self.unsolved)}; see max_nodes")
        return "\n".join([*verdicts, *map(str, self.faults.values())])

    def _verdict(self, holds: bool) -> str:
        if not holds:
            return "no"
        if self.exhaustive:
            return f"proved for all {_states(self.states)} {self.scope}"
        return f"no counterexample in {_states(self.states)}"


def _states(count: int) -> str:
    return f"{count:,} state{'' if count == 1 else 's'}"


def _drawn(state: Any) -> str:
    return indent(str(state), "    ")
