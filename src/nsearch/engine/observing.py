"""Tells an observer about each step of a search."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, Literal, TextIO, TypeAlias

from attrs import Factory, define, field, frozen

from nsearch.engine.search import Search
from nsearch.protocols import Node

Kind: TypeAlias = Literal[
    "expanded", "generated", "already-closed", "already-open", "cheaper-route", "new-bound", "goal"
]


@frozen
class Step:
    """One event. `parent` and `move` are set for a child; for "new-bound", `f` is the bound.

    `backward` marks the steps of a search from the goal, where `move` leads to `parent`.
    `open` and `closed` map states to g. They show the search as it is when they are read, so
    copy them to keep them.
    """

    kind: Kind
    state: Any
    g: float
    h: float
    f: float
    parent: Any = None
    move: Any = None
    backward: bool = False
    _reporter: "Reporter | None" = field(default=None, kw_only=True, repr=False, eq=False)

    @property
    def open(self) -> Mapping[Any, float]:
        return self._reporter.open_states() if self._reporter else {}

    @property
    def closed(self) -> Mapping[Any, float]:
        return MappingProxyType(self._reporter.closed if self._reporter else {})


Observer: TypeAlias = Callable[[Step], object]


@define
class Reporter:
    """The watcher that turns the loop's calls into steps. Without an observer it is not used."""

    search: Search
    observer: Observer | None
    inner: Any
    closed: dict[Any, float] = Factory(dict)
    met: dict[Any, float] = Factory(dict)

    @classmethod
    def on(cls, search: Search, observer: Observer | None) -> "Reporter":
        reporter = cls(search, observer, search.watcher)
        if observer is not None:
            search.watcher = reporter
        return reporter

    def expanded(self, state: Any, g: float) -> None:
        self.closed[state] = g
        self._report("expanded", state, g)

    def generated(self, move: Any, state: Any, g: float, wanted: bool) -> None:
        if self.inner is not None:
            self.inner.generated(move, state, g, wanted)
        kind: Kind = "already-closed" if state in self.closed else "already-open"
        if wanted and state not in self.search.trail.current_route():
            kind = "cheaper-route" if g < self.met.get(state, 0) else "generated"
            self.closed.pop(state, None)
            if self.search.visited is not None:
                self.met[state] = g
        self._report(kind, state, g, parent=self.search.rules.current, move=move)

    def new_bound(self, bound: float) -> None:
        if self.observer is not None:
            self.closed.clear()
            self.met.clear()
            root = self.search.roots[0]
            h = self.search.estimate(root)
            self.observer(Step("new-bound", root, 0, h, bound, reporter=self))

    def goal(self, node: Node) -> None:
        self._report("goal", node[0], node[1])

    def open_states(self) -> dict[Any, float]:
        search = self.search
        states: dict[Any, float] = {}
        for node in search.frontier:
            if not search.is_stale(node):
                states.setdefault(node[0], node[1])
        return states

    def _report(self, kind: Kind, state: Any, g: float, **edge: Any) -> None:
        if self.observer is not None:
            h = self.search.estimate(state)
            f = self.search.priority(g, h)
            backward = self.search.backward
            self.observer(Step(kind, state, g, h, f, **edge, backward=backward, reporter=self))


@frozen
class Trace:
    """An observer that prints the textbook trace, to standard output unless given a file."""

    file: TextIO | None = None
    shown: int = 8  # How many of the open and of the closed states each expansion lists.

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
