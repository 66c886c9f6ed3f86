"""What an algorithm is, and the task that it is given."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from functools import partial
from math import inf
from typing import Any, ClassVar, Protocol, TypeAlias, TypeVar

from attrs import Factory, define, field, frozen

from nsearch.engine.backend import Backend, Needs
from nsearch.engine.diagnosis import checked_estimate, diagnose
from nsearch.engine.heuristics import find_heuristic, is_trusted, load_tables
from nsearch.engine.numbers import at_most_true, plain
from nsearch.engine.observers import Kind, Observer, Step
from nsearch.engine.parts import FrontierChoice, VisitedChoice, read_frontier, read_visited
from nsearch.engine.problem import Problem
from nsearch.engine.replay import replay
from nsearch.errors import LimitReached, Unsolvable
from nsearch.protocols import Heuristic
from nsearch.results import Guarantee, Solution
from nsearch.runtime.meter import Meter

T = TypeVar("T")

Pause: TypeAlias = LimitReached | None
"""What an algorithm yields so that its caller may act: the limit that it met, if any."""

Pausing: TypeAlias = Generator[Pause, None, T]
Events: TypeAlias = Iterator[Solution[Any, Any] | Pause]


class Algorithm(Protocol):
    """What `solve` needs of an algorithm: one generator method.

    >>> from nsearch import solve
    >>> class FirstChild:
    ...     def search(self, task):
    ...         route = [task.starts[0]]
    ...         while not task.is_goal(route[-1]):
    ...             children = yield from task.expand(route[-1])
    ...             route.append(children[0][1])
    ...         yield task.solution(route)
    >>> solve(0, 3, FirstChild(), successors=lambda n: [("up", n + 1, 1)]).cost
    3
    """

    def search(self, task: "Task") -> Events:
        """Yield each solution as it is found. The cheapest is the answer."""


@frozen(kw_only=True)
class LoopAlgorithm:
    """An algorithm that drives the engine's loops, and so can run compiled."""

    frontier: FrontierChoice | None = field(default=None, converter=read_frontier, repr=False)
    visited: VisitedChoice | None = field(default=None, converter=read_visited, repr=False)

    informed: ClassVar[bool] = True  # It calls the heuristic.
    bidirectional: ClassVar[bool] = False
    memory_advice: ClassVar[str] = '. algorithm="ida*" needs almost no memory'

    def search(self, task: "Task") -> Iterator[Any]:
        raise NotImplementedError

    def why_interpreted(self) -> str | None:
        """Name the setting that compiled code cannot honour, if there is one."""
        if not isinstance(self.frontier, str | None):
            return "the frontier is a Python object"
        if self.visited not in (None, "dict", "hash-chain", "cantor"):
            return "this visited set is a Python object"
        return None


@define
class Task:
    """A problem to solve within limits. It counts the work, and tells the observer about it.

    >>> from nsearch import solve
    >>> class OneMove:
    ...     def search(self, task):
    ...         [start] = task.starts
    ...         for _, child, _ in (yield from task.expand(start)):
    ...             if task.is_goal(child):
    ...                 yield task.solution([start, child])
    >>> solve("123456708", algorithm=OneMove()).moves
    ('R',)
    """

    problem: Problem
    algorithm: Any  # An `Algorithm`; one that lists layers or costs yields those in its place.
    meter: Meter
    options: Mapping[str, Any]
    observer: Observer | None = None
    form_of: Callable[["Task"], Any] | None = None  # Finds a compiled form, for workers to use.
    backend: Callable[[Problem, Meter, Needs], Backend] = Backend
    closest: Callable[[], list[Any] | None] | None = None  # Set by a search that has an open list.
    attempt: int = 0
    is_default: bool = False  # The caller left the algorithm and its settings to the puzzle.
    _heuristics: dict[bool, Heuristic | None] = Factory(dict)  # Those in use, by direction.
    _met_dead_end: bool = False

    @property
    def starts(self) -> tuple[Any, ...]:
        """The states to set out from."""
        return self.problem.starts

    def is_goal(self, state: Any) -> bool:
        """Tell whether a route may end at this state."""
        return self.problem.is_goal(state)

    def estimate(self, state: Any) -> float:
        """Return the heuristic's estimate of the cost that is left, or 0 if there is none."""
        heuristic = self.heuristic()
        h = 0 if heuristic is None else checked_estimate(heuristic, state)
        self._met_dead_end |= h == inf
        return h

    def expand(self, state: Any, g: float = 0) -> Pausing[list[tuple[Any, Any, float]]]:
        """Return `(move, child, cost)` for each move. Write `yield from task.expand(state, g)`.

        The search pauses here when it meets a limit. Only an observer needs `g`, the cost so far.
        """
        yield from self.within_limits(partial(self.meter.allow, 1))
        moves = self.problem.successors(state)
        triples = list(moves) if isinstance(moves, Iterator) else moves
        diagnose(state, lambda _: triples, None)
        children = [(move, child, plain(cost)) for move, child, cost in triples if cost < inf]
        self.meter.expanded += 1
        self.meter.generated += len(children)
        if self.observer is not None:
            self.report("expanded", state, g)
            for move, child, cost in children:
                self.report("generated", child, g + cost, parent=state, move=move)
            yield None
        return children

    def prove(self, bound: float) -> None:
        """State that no solution costs less than this. `LimitReached` passes it on."""
        self.meter.lower_bound = partial(max, self.meter.lower_bound(), at_most_true(bound))

    def solution(self, route: Sequence[Any], ratio: float | None = None) -> Solution[Any, Any]:
        """Replay the states from a start to a goal, and return them as a `Solution`.

        `ratio` is how many times the optimum the cost can be at most: 1 for an optimal route.
        """
        if not route or route[0] not in self.starts or not self.is_goal(route[-1]):
            raise ValueError(f"a route must lead from a start to a goal, and this is {route!r}")
        if ratio is not None and not ratio >= 1:
            raise ValueError(f"a ratio to the optimum must be 1 or more, not {ratio!r}")
        found = self.priced(*replay(route, self.problem.successors), ratio)
        if not isinstance(self.algorithm, LoopAlgorithm):
            self.report("goal", route[-1], found.cost)
        return found

    def unsolvable(self, *, rests_on_heuristic: bool = False) -> Unsolvable:
        """Return the error to raise once every route has been ruled out."""
        text = f"no goal can be reached: the search ended after {self.meter.expanded:,} expansions"
        if (rests_on_heuristic or self._met_dead_end) and not self._trusts_heuristics():
            text += ". That rests on the heuristic, whose infinite estimates cut the search short"
        return Unsolvable(text)

    # The rest is for the engine.

    def heuristic(self, *, backward: bool = False) -> Heuristic | None:
        """Return a heuristic, ready for use. The guarantee rests on it from then on."""
        if backward not in self._heuristics:
            heuristic = find_heuristic(self.problem, backward=backward)
            if heuristic is not None:
                load_tables(heuristic, self.meter)
            self._heuristics[backward] = heuristic
        return self._heuristics[backward]

    def within_limits(self, work: Callable[[], T]) -> Pausing[T]:
        """Do some work. If a limit stops it, pause, and call it again once there are new limits."""
        while True:
            try:
                return work()
            except LimitReached as stop:
                if not self.meter.raised(stop):  # It is from a search within the user's puzzle.
                    raise
                met = stop.with_traceback(None)
            yield met

    def priced(
        self, route: Sequence[Any], moves: Sequence[Any], costs: Sequence[float], ratio: Any
    ) -> Solution[Any, Any]:
        guarantee, stats = self.guarantee(ratio), self.meter.stats()
        return Solution(sum(costs), tuple(moves), guarantee, ratio, stats, route[0], tuple(route))

    def guarantee(self, ratio: float | None) -> Guarantee:
        if ratio != 1:
            return "none" if ratio is None else "bounded"
        if self._trusts_heuristics():
            return "optimal"
        return "optimal-if-consistent" if True in self._heuristics else "optimal-if-admissible"

    def report(self, kind: Kind, state: Any, g: float, **edge: Any) -> None:
        if self.observer is not None:
            heuristic = self._heuristics.get(False)
            h = 0 if heuristic is None else checked_estimate(heuristic, state)
            self.observer(Step(kind, state, g, h, g + h, **edge))

    def start_over(self) -> None:
        """Forget an attempt that another will repeat."""
        self.attempt += 1
        self.meter.start_over()
        self._heuristics.clear()
        self.backend, self.closest = Backend, None

    def _trusts_heuristics(self) -> bool:
        return all(is_trusted(heuristic, self.problem) for heuristic in self._heuristics.values())


def to_the_end(work: Pausing[T]) -> T:
    """Run something that could pause without a pause, and raise any limit that it meets."""
    try:
        while (stop := next(work)) is None:
            pass
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]
    raise stop
