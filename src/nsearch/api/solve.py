"""`solve`, the front door."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from threading import Event
from typing import Any, Protocol, TypeAlias, TypeVar, overload

from typing_extensions import Unpack

from nsearch.api.arguments import AnyOf, fast_path, pose
from nsearch.api.options import Options, checked
from nsearch.engine.observing import Step
from nsearch.engine.problem import MISSING
from nsearch.engine.request import answer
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
    goal: S | Callable[[S], bool],
    algorithm: str = "auto",
    *,
    successors: Callable[[S], Iterable[tuple[M, S, float]]],
    **options: Unpack[Options],
) -> Solution[S, M]: ...
@overload
def solve(
    start: S,
    goal: S | Callable[[S], bool],
    algorithm: str = "auto",
    *,
    successors: Callable[[S], Iterable[tuple[M, S, float]]],
    **options: Unpack[Options],
) -> Solution[S, M]: ...
@overload
def solve(  # type: ignore[overload-overlap]
    start: State[S, M] | AnyOf[State[S, M]],
    goal: Callable[[S], bool] | object = ...,
    algorithm: str = "auto",
    **options: Unpack[Options],
) -> Solution[S, M]: ...
@overload
def solve(  # After `State`, since a state that is a `NamedTuple` is a sequence too.
    start: BoardLike | AnyOf[BoardLike],
    goal: BoardLike | Callable[[Board], bool] | None = ...,
    algorithm: str = "auto",
    **options: Unpack[Options],
) -> Solution[Board, str]: ...
def solve(
    start: Any, goal: Any = MISSING, algorithm: str = "auto", **options: Any
) -> Solution[Any, Any]:
    """Find a route from `start` to `goal`. By default it is a cheapest one.

    `start` is a board, a `State`, or any hashable value together with `successors=function`.
    `goal` is a state or a predicate; for boards it may be a name, and is "blank-last" if left out.
    Raises `Unsolvable` when no route exists, and `LimitReached` when a limit stops the search.

    >>> solve("283104765", "123804765", algorithm="ida*").moves
    ('U', 'L', 'D', 'R')
    """
    return solve_checked(start, goal, algorithm, checked(options))


def solve_checked(
    start: Any,
    goal: Any,
    algorithm: str,
    options: Mapping[str, Any],
    cancelled: Event | None = None,
) -> Solution[Any, Any]:
    request = pose(start, goal, algorithm, options, cancelled)
    problem = request.problem
    for state in problem.starts:
        if problem.is_goal(state):
            if "observer" in options:
                options["observer"](Step("goal", state, 0, 0, 0))
            return request.solution([state], [], [], 1, None)
    with request.meter:
        return answer(request, fast_path(request))
