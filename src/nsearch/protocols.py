"""What a puzzle or a part must offer. Nothing inherits from these: having the methods is enough."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Protocol, Self, TypeAlias, TypeVar

from nsearch.runtime.meter import Meter

S_co = TypeVar("S_co", covariant=True)
M_co = TypeVar("M_co", covariant=True)
Task_contra = TypeVar("Task_contra", contravariant=True)
Form_co = TypeVar("Form_co", covariant=True)

Successors: TypeAlias = Callable[[Any], Iterable[tuple[Any, Any, float]]]
Heuristic: TypeAlias = Callable[[Any], float]

Node: TypeAlias = tuple[Any, float, Any]
"""`(state, g, parent)`: a state, the cost of the route to it, and an opaque link back."""


class State(Hashable, Protocol[S_co, M_co]):
    """A hashable position in a puzzle. The other protocols are optional abilities.

    >>> from typing import NamedTuple
    >>> from nsearch import solve
    >>> class Counter(NamedTuple):
    ...     number: int
    ...     def successors(self):
    ...         yield "add one", Counter(self.number + 1), 1
    >>> solve(Counter(0), Counter(2)).moves
    ('add one', 'add one')
    """

    def successors(self) -> Iterable[tuple[M_co, S_co, float]]:
        """Yield `(move, next_state, cost)` for each move from here."""


class Reversible(Protocol[S_co, M_co]):
    """Needed to search from both ends."""

    def predecessors(self) -> Iterable[tuple[M_co, S_co, float]]:
        """Yield `(move, previous_state, cost)` for each move that leads here."""


class Rankable(Protocol):
    """Needed by `visited="cantor"`."""

    def rank(self) -> int:
        """Return a number below `rank_count()` that no other reachable state has."""

    def rank_count(self) -> int:
        """Return how many ranks there are."""


class Listable(Protocol):
    """Needed by `visited="sorted-table"`, which also compares states with `<`."""

    def all_states(self) -> Iterable[Self]:
        """Yield at least every state that can be reached from here."""


class KnowsReachability(Protocol):
    """Lets `solve` raise `Unsolvable` without searching."""

    def why_unreachable(self, goal: Self) -> str | None:
        """Return the reason that `goal` cannot be reached, or None if it may be."""


class HasHeuristic(Protocol):
    """Gives `solve` a heuristic when the caller passes none, or passes a name."""

    def heuristic(self, goal: Self, name: str | None = None) -> Callable[[Self], float]:
        """Return `h(state)` for `goal`: the one named, or else the default."""


class HasGoal(Protocol):
    """Lets the caller leave the goal out."""

    def default_goal(self) -> Self:
        """Return the solved position."""


class HasDefaultAlgorithm(Protocol):
    """Says what `algorithm="auto"` means for this puzzle, in place of A*."""

    @property
    def default_algorithm(self) -> str:
        """The name of an algorithm."""


class Undirected(Protocol):
    """Lets a search from both ends use the puzzle's heuristic backward too."""

    @property
    def undirected(self) -> bool:
        """Whether every move can be undone at the same cost."""


class UnitMoves(Protocol):
    """Lets a search keep no parents, since the costs show the way back."""

    @property
    def unit_moves(self) -> bool:
        """Whether every move costs 1 and can be undone."""


class Compilable(Protocol[Task_contra, Form_co]):
    """Lets a search run as machine code. `@native` gives a class this ability."""

    def compiled_form(self, task: Task_contra) -> Form_co | None:
        """Return the `CompiledForm` of a `Task`, or None if it has to be interpreted."""


class Reducible(Protocol[Task_contra, Form_co]):
    """Needed by `algorithm="reduction"`."""

    def reduction(self, task: Task_contra, effort: float) -> Form_co:
        """Solve a `Task` one part after another, and yield what an `Algorithm` would."""


class Admissible(Protocol):
    """A heuristic that is known to be consistent, so that solutions are called "optimal"."""

    @property
    def admissible_for(self) -> Any:
        """The goal that it was made for. Using it for another is an error."""


class KnowsGoals(Protocol):
    """A heuristic that was made for certain goals. Using it for another is an error."""

    def serves(self, goal: Any) -> bool:
        """Tell whether its estimates are distances to this goal."""


class HasTables(Protocol):
    """A heuristic with something to build, which is then built within the search's limits."""

    def load_tables(self, meter: Meter) -> None:
        """Build or load what is missing, calling `meter.check` now and then."""


class Combined(Protocol):
    """A heuristic that takes the highest of several, and so has the abilities that they have."""

    @property
    def heuristics(self) -> Sequence[Heuristic]:
        """The heuristics that it is made of."""

    def with_heuristics(self, heuristics: Sequence[Heuristic]) -> Heuristic:
        """Return the same combination of others."""


class WrapsFunctions(Protocol):
    """A heuristic that is built round functions of the user's, which may be `njit`."""

    @property
    def functions(self) -> Sequence[Callable[..., Any]]:
        """The functions that a compiled search would have to compile."""


class HasPackedForm(Protocol):
    """A heuristic that a compiled search can use, though it is no `njit` function itself."""

    def packed(self, estimator_of: Callable[[Heuristic], Any], abstracter_of: Any) -> Any:
        """Return a part with a method `estimate`, made with the help of these two.

        `estimator_of` gives that part for another heuristic. `abstracter_of(function, layout)`
        compiles a function from the search's states to states of another layout.
        """


class EstimatesBatches(Protocol):
    """A heuristic that is quicker for many states at once. `batched` makes one."""

    @property
    def batch_size(self) -> int:
        """How many states A* gathers before it asks."""

    def estimate_batch(self, states: Sequence[Any]) -> Sequence[float]:
        """Return an estimate for each state, in order."""


class Frontier(Protocol):
    """Decides which node is expanded next.

    >>> from nsearch import solve
    >>> class Stack(list):
    ...     def push(self, priority, node):
    ...         self.append(node)
    >>> solve(0, 2, successors=lambda n: [("add one", n + 1, 1)], frontier=Stack).cost
    2
    """

    def push(self, priority: float, node: Node, /) -> None:
        """Queue a node. Lower priorities are meant to come out sooner."""

    def pop(self) -> Node | None:
        """Remove and return the next node, or return None if there is none."""

    def __len__(self) -> int: ...


class Visited(Protocol):
    """Remembers the cheapest known cost of each state reached. A `dict` is one.

    >>> from nsearch import solve
    >>> costs = {}
    >>> _ = solve(0, 2, successors=lambda n: [("add one", n + 1, 5)], visited=costs)
    >>> costs
    {0: 0, 1: 5, 2: 10}
    """

    def get(self, state: Any, /) -> float | None:
        """Return the cost stored for the state, or None."""

    def __setitem__(self, state: Any, cost: float, /) -> None: ...

    def __len__(self) -> int: ...

    def clear(self) -> None:
        """Forget everything; a deepening search does this between iterations."""
