"""The keyword options that every entry point takes, and their checks."""

from collections.abc import Callable, Mapping
from math import inf
from typing import TYPE_CHECKING, Any, TypedDict

from nsearch.algorithms.checks import read_number, read_whole
from nsearch.engine.observers import Step
from nsearch.errors import unknown_name
from nsearch.protocols import Frontier, Heuristic, Successors, Visited

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Limits(TypedDict, total=False):
    max_nodes: int | None
    timeout: float | None
    max_memory: int | None


class Options(Limits, total=False):
    """Every option but `successors`. Passing None is the same as leaving an option out."""

    heuristic: str | Heuristic | None
    predecessors: Successors | None
    frontier: str | Frontier | Callable[[], Frontier] | None
    visited: str | Visited | Callable[[], Visited] | None
    weight: float | None
    priority: Callable[[float, float], float] | None
    beam_width: int | None
    table_size: int | None
    observer: Callable[[Step], object] | None
    args: tuple[Any, ...] | None
    progress: bool | None
    threads: int | None
    executor: "Executor | None"


NAMES = ("successors", *Options.__annotations__)
LIMITS = tuple(Limits.__annotations__)
FUNCTIONS = ("successors", "predecessors", "priority", "observer")
LEAST_WHOLE = {"beam_width": 1, "table_size": 1, "threads": 1, "max_nodes": 0, "max_memory": 0}
LEAST_REAL = {"weight": 1, "timeout": 0}


def checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that are set, or raise for the first that is wrong."""
    given = {}
    for name, value in options.items():
        if name not in NAMES:
            raise TypeError(unknown_name("option", name, NAMES))
        if value is not None and not (name in LIMITS and value == inf):
            given[name] = _read(name, value)
    return given


def refuse_except(given: dict[str, Any], extra: tuple[str, ...], user: str) -> dict[str, Any]:
    """Allow only the puzzle, the limits and the extra options that an entry point can honour."""
    allowed = ("successors", "args", *extra, *LIMITS, "progress")
    for name in given.keys() - allowed:
        raise TypeError(unknown_name(f"option of {user}", name, allowed))
    return given


def _read(name: str, value: Any) -> Any:
    if name in LEAST_REAL:
        return read_number(name, value, LEAST_REAL[name])
    if name in LEAST_WHOLE:
        return read_whole(name, value, LEAST_WHOLE[name])
    if name in FUNCTIONS and not callable(value):
        advice = "; for a mapping, write successors=graph(mapping)" * isinstance(value, Mapping)
        raise TypeError(f"{name} must be a function, not {value!r:.200}{advice}")
    if name in ("observer", "executor") and isinstance(value, type):
        raise TypeError(f"{name} must be an instance; write {value.__name__}()")
    if name == "heuristic" and not (callable(value) or isinstance(value, str)):
        raise TypeError(f"heuristic must be a name or a function h(state), not {value!r}")
    if name == "args" and type(value) is not tuple:
        raise TypeError(f"args must be a tuple; for one, write args=(value,), not {value!r:.200}")
    if name == "progress" and not isinstance(value, bool):
        raise TypeError(f"progress must be True or False, not {value!r}")
    return _executor(value) if name == "executor" else value


def _executor(value: Any) -> Any:
    if hasattr(value, "get_executor"):
        return value.get_executor()  # A Dask client, whose own futures are of another kind.
    if not hasattr(value, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {value!r}")
    return value
