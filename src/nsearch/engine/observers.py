"""The steps that an observer is told about, and an observer that prints them."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, Protocol, TextIO, TypeAlias

from attrs import field, frozen

Kind: TypeAlias = Literal[
    "expanded", "generated", "already-closed", "already-open", "cheaper-route", "new-bound", "goal"
]


class Lists(Protocol):
    """The open and closed lists of a search in progress."""

    def open_states(self) -> Mapping[Any, float]: ...
    def closed_states(self) -> Mapping[Any, float]: ...


@frozen
class Step:
    """One event. `parent` and `move` are set for a child; for "new-bound", `f` is the bound.

    `backward` marks the steps of a search from the goal, where `move` leads to `parent`.
    `open` and `closed` map states to g. They show the search as it is when they are read, so
    copy them to keep them.

    >>> from nsearch import Search
    >>> step = next(Search("123456708", algorithm="a*").steps())
    >>> step.kind, step.state, step.g, step.h
    ('expanded', Board('1 2 3/4 5 6/7 0 8'), 0, 1)
    """

    kind: Kind
    state: Any
    g: float
    h: float
    f: float
    parent: Any = None
    move: Any = None
    backward: bool = False
    _lists: Lists | None = field(default=None, kw_only=True, repr=False, eq=False)

    @property
    def open(self) -> Mapping[Any, float]:
        return self._lists.open_states() if self._lists else {}

    @property
    def closed(self) -> Mapping[Any, float]:
        return self._lists.closed_states() if self._lists else {}


Observer: TypeAlias = Callable[[Step], object]


@frozen
class Trace:
    """An observer that prints the textbook trace, to standard output unless given a file.

    Args:
        file: Where to print.
        shown: How many of the open and of the closed states each expansion lists.

    >>> from nsearch import solve
    >>> _ = solve(0, 1, successors=lambda n: [("up", n + 1, 1)], observer=Trace())
    expand 0  g=0 h=0 f=0
      open: -
      closed: 0
      up -> 1  g=1 h=0 f=1  generated
    goal 1  g=1 h=0 f=1
    """

    file: TextIO | None = None
    shown: int = 8

    def __call__(self, step: Step) -> None:
        node = f"{step.state!r}  g={step.g} h={step.h} f={step.f}"
        if step.kind == "new-bound":
            line = f"bound {step.f}"
        elif step.kind == "goal":
            line = f"goal {node}"
        elif step.kind == "expanded":
            line = f"expand {'backward ' * step.backward}{node}\n  open: {self._list(step.open)}"
            line += f"\n  closed: {self._list(step.closed)}"
        else:
            arrow = "<-" if step.backward else "->"
            line = f"  {step.move} {arrow} {node}  {step.kind.replace('-', ' ')}"
        print(line, file=self.file)

    def _list(self, states: Mapping[Any, float]) -> str:
        names = [repr(state) for state, _ in zip(states, range(self.shown), strict=False)]
        more = len(states) - len(names)
        return (", ".join(names) or "-") + (f" and {more} more" if more else "")
