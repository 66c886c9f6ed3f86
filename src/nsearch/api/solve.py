"""`solve`: one route from a start to a goal."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar, overload

from typing_extensions import Unpack

from nsearch.api.arguments import AnyOf, make_task
from nsearch.api.options import Options, checked
from nsearch.api.runner import Runner
from nsearch.engine.problem import MISSING
from nsearch.engine.task import Algorithm
from nsearch.protocols import State
from nsearch.puzzles.tiles.board import Board
from nsearch.results import Solution

S = TypeVar("S")
M = TypeVar("M")


class _Array(Protocol):
    def __array__(self) -> Any: ...


BoardLike: TypeAlias = Board | str | int | Sequence[Any] | _Array


@overload
def solve(
    start: AnyOf[S],
    goal: S | AnyOf[S] | Callable[[S], bool],
    algorithm: str | Algorithm = "auto",
    *,
    successors: Callable[[S], Iterable[tuple[M, S, float]]],
    **options: Unpack[Options],
) -> Solution[S, M]: ...
@overload
def solve(
    start: S,
    goal: S | AnyOf[S] | Callable[[S], bool],
    algorithm: str | Algorithm = "auto",
    *,
    successors: Callable[[S], Iterable[tuple[M, S, float]]],
    **options: Unpack[Options],
) -> Solution[S, M]: ...
@overload
def solve(  # type: ignore[overload-overlap]
    start: State[S, M] | AnyOf[State[S, M]],
    goal: Callable[[S], bool] | object = ...,
    algorithm: str | Algorithm = "auto",
    **options: Unpack[Options],
) -> Solution[S, M]: ...
@overload
def solve(  # After `State`, since a state that is a `NamedTuple` is a sequence too.
    start: BoardLike | AnyOf[BoardLike],
    goal: BoardLike | AnyOf[BoardLike] | Callable[[Board], bool] | None = ...,
    algorithm: str | Algorithm = "auto",
    **options: Unpack[Options],
) -> Solution[Board, str]: ...
def solve(
    start: Any, goal: Any = MISSING, algorithm: str | Algorithm = "auto", **options: Any
) -> Solution[Any, Any]:
    """Find a route from `start` to `goal`. By default it is a cheapest one.

    Args:
        start: A sliding-tile board, an object with a `successors()` method, or any hashable
            value together with `successors=`. `AnyOf(...)` gives several.
        goal: A state, `AnyOf(...)`, or a function that tells whether a state will do. For a board
            it may be a name, and is "blank-last" if left out.
        algorithm: A name such as "a*", "ida*" or "bfs", an object from `nsearch.algorithms`, or
            an `Algorithm` of your own.

    Keyword Args:
        successors: A function of a state that yields `(move, next_state, cost)`.
        predecessors: The same for the moves that lead to a state, to search from both ends.
        heuristic: A function of a state that estimates the cost left, or a name that the puzzle
            offers. Boards have "misplaced", "manhattan", "linear-conflict" and "pattern-database".
        args: A tuple of further arguments, given after the state to each of your functions.
        max_nodes: The most states to expand.
        timeout: The most seconds to take.
        max_memory: The most bytes that the process may grow by.
        weight: The weight of "weighted-a*" or "anytime-a*".
        priority: The function of g and h by which "best-first" orders nodes.
        beam_width: How many nodes of each layer "beam" keeps.
        table_size: How many states "enhanced-ida*" remembers.
        frontier: "heap", "buckets", "fifo", "iterative-deepening", or a `Frontier` of your own.
        visited: "dict", "hash-chain", "cantor", "sorted-table", or a `Visited` of your own.
        observer: A function that is given each `Step` of the search, such as `Trace()`.
        threads: How many threads a compiled IDA* may use. The default is one for each core.
        executor: A `concurrent.futures.Executor` to use in place of threads.
        progress: False hides the line that a long search shows on a terminal.

    Raises:
        Unsolvable: It is proved that no goal can be reached.
        LimitReached: A limit stopped the search first.

    >>> solve("283104765", "123804765", algorithm="ida*").moves
    ('U', 'L', 'D', 'R')
    """
    return Runner.of(make_task(start, goal, algorithm, checked(options))).solve()
