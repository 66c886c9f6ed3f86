"""Tells which of the optional protocols a state or a heuristic follows."""

from collections.abc import Callable
from functools import lru_cache
from inspect import CO_GENERATOR
from typing import Any, TypeGuard, TypeVar

from nsearch.protocols import Compilable, HasGoal

P = TypeVar("P")

# Compiled code stands in for all of these, so it is void once any of them is overridden.
COMPILED_METHODS = ("successors", "predecessors", "heuristic", "__eq__")


def offers(value: object, protocol: Callable[..., P]) -> TypeGuard[P]:
    """Like `isinstance`, but quick, and false for what a class inherited with other moves.

    A heuristic, a parity test or a rank is right only for the moves that it was written for. So a
    subclass that overrides `successors` has only the abilities that it defines itself.
    """
    return _class_offers(value.__class__, protocol)  # type: ignore[arg-type]


def has_moves(value: object) -> bool:
    """Tell whether a value is a state that lists its own successors."""
    return hasattr(value, "successors")


def overrides_moves(state: object) -> bool:
    """Tell whether a state's class replaces the moves of a class that it inherits from."""
    return _class_overrides_moves(state.__class__)  # type: ignore[arg-type]


@lru_cache(maxsize=1024)
def _class_offers(cls: type, protocol: Any) -> bool:
    assumed = {Compilable: COMPILED_METHODS, HasGoal: ()}.get(protocol, ("successors",))
    for member in (name for name in vars(protocol) if not name.startswith("_")):
        owner = next((base for base in cls.__mro__ if member in vars(base)), None)
        if owner is None or any(_overrides(cls, owner, method) for method in assumed):
            return False
    return True


@lru_cache(maxsize=256)
def _class_overrides_moves(cls: type) -> bool:
    return any(_overrides(cls, base, "successors") for base in cls.__mro__)


def _overrides(cls: type, base: type, name: str) -> bool:
    inherited = getattr(base, name, None)
    if inherited is None or inherited is object.__eq__ or _is_placeholder(inherited):
        return False
    return getattr(cls, name) is not inherited


def _is_placeholder(method: object) -> bool:
    """Tell whether a method is abstract, does nothing, or only raises `NotImplementedError`."""
    code = getattr(method, "__code__", None)
    if code is None or getattr(method, "__isabstractmethod__", False):
        return code is not None
    is_empty = not code.co_names and all(isinstance(each, str | None) for each in code.co_consts)
    is_empty = is_empty and not code.co_flags & CO_GENERATOR
    return is_empty or code.co_names[:1] == ("NotImplementedError",)
