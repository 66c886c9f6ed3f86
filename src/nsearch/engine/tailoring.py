"""Fits the interpreted loop to a search's parts, once such searches have run long enough to pay."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from types import NoneType
from typing import Any

from attrs import fields

from nsearch.engine.best_first import Rules, best_first
from nsearch.inlining import specialized
from nsearch.primitives.markers import Flag
from nsearch.protocols import Node

PARTS = ("space", "frontier", "visited", "trail", "order", "watcher")
FLAGS = [field.name for field in fields(Rules) if field.type is Flag]
PAYING_EXPANSIONS = 10_000  # Fitting takes about as long as it saves on this many.
SHORTEST_SLICE = 4  # A shorter one saves less than finding its loop takes.

_flags_of = attrgetter(*FLAGS)
_expansions: Counter[tuple[bool, ...]] = Counter()


def loop_for(parts: tuple[Any, ...], budget: int) -> Callable[..., Node | None]:
    """Return `best_first`, or a copy that does the same on parts like these, only faster."""
    if budget < SHORTEST_SLICE:
        return best_first
    *others, rules = parts
    flags = _flags_of(rules)
    _expansions[flags] += budget
    if _expansions[flags] < PAYING_EXPANSIONS:
        return best_first
    return tailored(tuple(map(type, others)), flags)


@lru_cache
def tailored(classes: tuple[type, ...], flags: tuple[bool, ...]) -> Callable[..., Node | None]:
    constants = {f"rules.{name}": flag for name, flag in zip(FLAGS, flags, strict=True)}
    return specialized(best_first, dict(zip(PARTS, classes, strict=True), room=NoneType), constants)
