"""The keyword options that every entry point takes, and their checks."""

from collections.abc import Callable, Mapping
from math import inf
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypedDict

from nsearch.errors import unknown_name
from nsearch.protocols import Frontier, Heuristic, Successors, Visited

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from nsearch.engine.observing import Step


class Options(TypedDict, total=False):
    """Every option but `successors`. Passing None is the same as leaving an option out."""

    heuristic: str | Heuristic | None
    predecessors: Successors | None
    frontier: str | Frontier | Callable[[], Frontier] | None
    visited: str | Visited | Callable[[], Visited] | None
    weight: float | None
    priority: Callable[[float, float], float] | None
    beam_width: int | None
    table_size: int | None
    observer: "Callable[[Step], object] | None"
    max_nodes: int | None
    timeout: float | None
    max_memory: int | None
    threads: int | None
    executor: "Executor | None"


NAMES = ("successors", *Options.__annotations__)
FUNCTIONS = ("successors", "predecessors", "priority", "observer")
LIMITS = ("max_nodes", "timeout", "max_memory")
LEAST_WHOLE = {"beam_width": 1, "table_size": 1, "threads": 1, "max_nodes": 0, "max_memory": 0}
LEAST_REAL = {"weight": 1, "timeout": 0}


def checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that are set, or raise for the first that is wrong."""
    given = {}
    for name, value in options.items():
        if name not in NAMES:
            raise TypeError(unknown_name("option", name, NAMES))
        if value is None or (name in LIMITS and value == inf):
            continue
        if name in FUNCTIONS and not callable(value):
            raise TypeError(f"{name} must be a function, not {value!r}")
        if name in ("observer", "executor") and isinstance(value, type):
            raise TypeError(f"{name} must be an instance; write {value.__name__}()")
        if name == "heuristic" and not (callable(value) or isinstance(value, str)):
            raise TypeError(f"heuristic must be a name or a function h(state), not {value!r}")
        if name == "executor" and hasattr(value, "get_executor"):
            value = value.get_executor()  # A Dask client, whose own futures are of another kind.
        if name == "executor" and not hasattr(value, "submit"):
            raise TypeError(f"executor must be a concurrent.futures.Executor, not {value!r}")
        if name in LEAST_REAL:
            value = _number(name, value, LEAST_REAL[name])
        if name in LEAST_WHOLE:
            if _number(name, value, LEAST_WHOLE[name]) % 1 != 0:
                raise ValueError(f"{name} must be a whole number, not {value!r}")
            value = int(value)
        given[name] = value
    return given


def refuse_except(given: dict[str, Any], extra: tuple[str, ...], user: str) -> dict[str, Any]:
    """Allow only the puzzle, the limits and the extra options that an entry point can honour."""
    allowed = ("successors", *extra, *LIMITS)
    for name in given.keys() - allowed:
        raise TypeError(unknown_name(f"option of {user}", name, allowed))
    return given


def _number(name: str, value: Any, least: int) -> Any:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not float(value) >= least:
        raise ValueError(f"{name} must be {least} or more, not {value!r}")
    return int(value) if isinstance(value, Integral) else value
