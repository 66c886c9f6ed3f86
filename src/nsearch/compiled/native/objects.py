"""The rules for attributes, and for making instances of dataclasses and their like."""

import inspect
from functools import cached_property, partial
from types import FunctionType
from typing import Any

import numpy as np

from nsearch.compiled.native import library
from nsearch.compiled.native.conversions import convert
from nsearch.compiled.native.kinds import (
    INT,
    Kind,
    Known,
    Lookup,
    Member,
    Opaque,
    Pointer,
    Record,
    Set,
    Table,
    Text,
)
from nsearch.compiled.native.operators import family
from nsearch.compiled.native.sequences import item_at, length_of, subscript
from nsearch.compiled.native.site import Site, Value, blank, whole
from nsearch.primitives.records import fields_of, only_stores_its_arguments, updated


def attribute(name: str, site: Site, owner: Value) -> Value:
    kind, constant = owner.kind, site.constant
    if isinstance(kind, Pointer) and name in kind.target.names:
        place = kind.target.names.index(name)
        address = site.builder.add(owner.bits, owner.bits.type(kind.target.offsets[place] // 8))
        return site.load(address, kind.target.items[place])
    if isinstance(kind, Record) and name in fields_of(kind.cls):
        return site.items(owner)[kind.names.index(name)]
    if isinstance(kind, Known) and hasattr(kind.value, name):
        return constant(lambda: getattr(kind.value, name), name)
    if isinstance(kind, Member) and all(hasattr(member, name) for member in kind.cls):
        row = constant(lambda: tuple(getattr(member, name) for member in kind.cls), name)
        return item_at(site, row, site.resize(owner.bits, 64))
    if name == "shape" and getattr(kind, "cls", None) is np.ndarray:
        return site.record(tuple, _shape(site, owner))
    if method := _built_in_method(site, owner, name):
        return site.record(partial, [method, owner])
    if isinstance(kind, Kind) and fields_of(kind.cls) and hasattr(kind.cls, name):
        return _class_attribute(name, site, owner)
    raise site.refusal(f"`{name}` of {kind} is not compiled", owner)


def _shape(site: Site, array: Value) -> list[Value]:
    length = Value(INT, length_of(site, array))
    if not isinstance(array.kind.item, Table):
        return [length]
    return [length, *_shape(site, subscript(site, array, whole(0)))]


def _built_in_method(site: Site, owner: Value, name: str) -> Value | None:
    kind = owner.kind
    methods: dict[str, Any] = {}
    if isinstance(kind, Text | Opaque) and name in ("upper", "lower", "format"):
        return blank(Known(str))
    if family(owner) and not (
        isinstance(kind, Record) and name in vars(kind.cls) and fields_of(kind.cls)
    ):
        methods = library.BYTES_METHODS if kind.cls is bytes else library.SEQUENCE_METHODS
    elif isinstance(kind, Set) and kind.cls is not list:
        methods = library.SET_METHODS
    elif isinstance(kind, Lookup) and kind.cls is dict:
        methods = library.DICT_METHODS
    return site.function(methods[name]) if name in methods else None


def _class_attribute(name: str, site: Site, owner: Value) -> Value:
    cls, constant = owner.kind.cls, site.constant
    if name == "_replace":
        return site.record(partial, [site.function(updated), owner])
    found = inspect.getattr_static(cls, name)
    if isinstance(found, cached_property):
        raise site.refusal(f"`{name}` is cached; write a plain property, or a field")
    if isinstance(found, property):
        return site.program.call(site, constant(lambda: getattr(cls, name).fget, name), owner)
    value = constant(lambda: getattr(cls, name), name)
    return site.record(partial, [value, owner]) if isinstance(found, FunctionType) else value


def construct(cls: Any, site: Site, /, *args: Value, **named: Value) -> Value:
    _require_plain_constructor(site, cls)
    signature = inspect.signature(cls)
    given = bound(site, signature, cls.__name__, args, named)
    items = [
        given.get(name) or site.constant(partial(getattr, parameter, "default"), name)
        for name, parameter in signature.parameters.items()
    ]
    # Keyword-only fields come last in a signature, and attrs drops a leading underscore there.
    by_name = dict(zip((name.lstrip("_") for name in signature.parameters), items, strict=True))
    if set(by_name) != {name.lstrip("_") for name in fields_of(cls)}:
        raise site.refusal(f"the arguments of `{cls.__name__}` are not named for its fields")
    return _instance(site, cls, {name: by_name[name.lstrip("_")] for name in fields_of(cls)})


def bound(site: Site, signature: inspect.Signature, name: str, args: Any, named: Any) -> Any:
    try:
        return signature.bind(*args, **named).arguments
    except TypeError as error:
        called = "this call" if name == "<lambda>" else f"`{name}`"
        raise site.refusal(f"{called} is not compiled with these arguments ({error})") from None


def rebuilt(site: Site, old: Value, /, **changes: Value) -> Value:
    """The rule for `dataclasses.replace` and `attrs.evolve`, which call the class."""
    result = with_changes(site, old, **changes)
    _require_plain_constructor(site, old.kind.cls)
    return result


def with_changes(site: Site, old: Value, /, **changes: Value) -> Value:
    if not (isinstance(old.kind, Record) and set(changes) <= set(fields_of(old.kind.cls))):
        raise site.refusal(f"compiled code cannot change {', '.join(changes)} in {old.kind}", old)
    fields = dict(zip(old.kind.names, site.items(old), strict=True))
    return _instance(site, old.kind.cls, fields | changes)


def _require_plain_constructor(site: Site, cls: Any) -> None:
    if not only_stores_its_arguments(cls):
        raise site.refusal(
            f"`{cls.__name__}(...)` runs code of its own; write updated(self, field=value), "
            "with `updated` from nsearch.puzzles"
        )


def _instance(site: Site, cls: Any, fields: dict[str, Value]) -> Value:
    record, state = site.record(cls, list(fields.values()), list(fields)), site.program.state
    return convert(site, record, state) if cls is state.cls else record
