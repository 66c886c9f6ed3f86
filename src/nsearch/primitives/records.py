"""What can be told of a dataclass, an attrs class or a named tuple, without numba."""

import dataclasses
import inspect
from functools import lru_cache
from typing import Any, TypeVar

import attrs

T = TypeVar("T")

CACHED_HASH = "_attrs_cached_hash"  # What `cache_hash=True` adds to an attrs class.
NOT_OPERATORS = {"__new__", "__repr__", "__format__", "__hash__", "__getnewargs__"}


def is_named_tuple(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


@lru_cache(maxsize=256)
def fields_of(cls: Any) -> dict[str, bool]:
    """Map each field to whether equality looks at it. Other classes have no fields."""
    if not isinstance(cls, type):
        return {}
    if dataclasses.is_dataclass(cls):
        return {field.name: field.compare for field in dataclasses.fields(cls)}
    if attrs.has(cls):
        return {field.name: bool(field.eq) for field in attrs.fields(cls)}
    return dict.fromkeys(cls._fields, True) if is_named_tuple(cls) else {}  # type: ignore[attr-defined]


@lru_cache(maxsize=256)
def has_own_operators(cls: Any) -> bool:
    """Tell whether a named tuple or an enum redefines an operator of the type that it extends."""
    names = {*vars(int), *vars(tuple)} - NOT_OPERATORS
    return any(name[:2] == "__" and inspect.isfunction(getattr(cls, name, None)) for name in names)


def compares_its_fields(cls: Any) -> bool:
    if is_named_tuple(cls):
        return cls.__eq__ is tuple.__eq__
    has_keys = attrs.has(cls) and any(field.eq_key for field in attrs.fields(cls))
    return _is_generated(cls, "__eq__") and not has_keys


def only_stores_its_arguments(cls: Any) -> bool:
    """Tell whether calling the class does no more than put each argument in its field."""
    if is_named_tuple(cls):
        return str(cls.__new__.__module__).startswith("namedtuple_")
    hooks = "__post_init__", "__attrs_pre_init__", "__attrs_post_init__"
    if any(hasattr(cls, hook) for hook in hooks) or cls.__new__ is not object.__new__:
        return False
    if attrs.has(cls) and any(field.converter or field.validator for field in attrs.fields(cls)):
        return False
    count = len(inspect.signature(cls).parameters)
    return _is_generated(cls, "__init__") and count == len(fields_of(cls))


def _is_generated(cls: Any, name: str) -> bool:
    owner = next(base for base in cls.__mro__ if name in vars(base))
    code = getattr(vars(owner)[name], "__code__", None)
    if code is None or fields_of(owner) != fields_of(cls):
        return False
    return code.co_filename.startswith("<attrs generated") or "__create_fn__" in code.co_qualname


def updated(state: T, /, **changes: Any) -> T:
    """Return a copy of a state with some fields changed, without calling its `__init__`.

    A `@native` class that checks or converts its arguments makes its successors this way.

    Args:
        state: An instance of a dataclass, an attrs class or a named tuple.
        **changes: The new value of each field that changes.

    >>> from nsearch.puzzles import Hanoi
    >>> updated(Hanoi(2), discs=(1, 0))
    Hanoi(discs=(1, 0), pegs=3)
    """
    cls: Any = type(state)
    if isinstance(state, tuple):
        return cls._replace(state, **changes)  # type: ignore[no-any-return]
    copy: T = object.__new__(cls)
    for name in fields_of(cls):
        value = changes.pop(name) if name in changes else getattr(state, name)
        object.__setattr__(copy, name, value)
    if hasattr(state, CACHED_HASH):
        object.__setattr__(copy, CACHED_HASH, None)
    if changes:
        raise TypeError(f"{cls.__name__} has no field named {next(iter(changes))!r}")
    return copy
