"""The rules for the built-in functions, and the table of every function that has a rule."""

import dataclasses
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import attrs
import numpy as np

from nsearch.compiled.native import library, numbers, objects, sequences
from nsearch.compiled.native.conversions import convert, sequence_for
from nsearch.compiled.native.kinds import BYTE, INT, LABEL, Bool, Int, Record, Sequence, Set
from nsearch.compiled.native.loops import kind_of_items, require_order
from nsearch.compiled.native.operators import FALSE, TRUE, truth
from nsearch.compiled.native.site import NONE, Site, Value, blank, whole
from nsearch.engine.heuristics import NearestGoal
from nsearch.primitives.records import updated
from nsearch.primitives.tuples import replaced, swapped


def _sum(site: Site, items: Value, start: Value | None = None) -> Value:
    start = start or whole(0)
    if not all(isinstance(kind, Int | Bool) for kind in (kind_of_items(site, items), start.kind)):
        raise site.refusal("`sum` is compiled for integers; add anything else in a loop")
    return site.run(library.total, items, convert(site, start, INT))


def _any_or_all(in_order: Any, in_set: Any, site: Site, items: Value) -> Value:
    return site.run(in_set if site.program.has_no_order(items.kind) else in_order, items)


def _extreme(wants_least: Value, site: Site, *items: Value, default: Value | None = None) -> Value:
    row = site.record(tuple, items) if len(items) > 1 else items[0]
    best = default or blank(kind_of_items(site, row))
    return site.run(library.extreme, row, wants_least, best, TRUE if default else FALSE)


def _set(cls: type, site: Site, items: Value | None = None) -> Value:
    kind = Set(cls, site.sizes.members)
    if items and not isinstance(items.kind, Set):
        return site.run(library.members, items, blank(kind))
    return Value(kind, (items or blank(kind)).bits)


def _empty(site: Site, cls: type, items: Value) -> Value:
    like = Record(cls, (0,), (kind_of_items(site, items),))
    if (kind := sequence_for(site.sizes, like)) is None:
        raise site.refusal(f"a {cls.__name__} made in compiled code holds only what a state may")
    return blank(kind)


def _sorted(site: Site, items: Value) -> Value:
    if isinstance(items.kind, Set):
        return Value(Set(list, items.kind.width), items.bits)
    empty = _empty(site, tuple, items)
    result = site.run(library.in_order, items, empty)
    return Value(attrs.evolve(result.kind, cls=list), result.bits)


def _sequence(cls: type, site: Site, items: Value | None = None) -> Value:
    items = items or site.record(tuple, [])
    if isinstance(items.kind, Sequence) and (items.kind.cls, cls) in UNCHANGED:
        return Value(attrs.evolve(items.kind, cls=cls), items.bits)
    if cls is tuple and isinstance(items.kind, Record) and items.kind.is_tuple:
        return site.record(tuple, site.items(items))
    if cls is bytes and isinstance(items.kind, Record) and items.kind.is_tuple:
        row = site.record(bytes, [_byte(site, item) for item in site.items(items)])
        return convert(site, row, site.sizes.sequence(bytes, BYTE))
    if getattr(items.kind, "cls", None) is np.ndarray and cls is bytes:
        raise site.refusal("`bytes` of an array is not compiled")
    empty = _empty(site, cls, items)
    require_order(site, items)
    return site.run(library.collect, items, empty, site.function(SINGLES[cls]))


UNCHANGED = {(tuple, tuple), (list, tuple), (bytes, bytes)}
SINGLES: dict[type, Any] = {tuple: lambda item: (item,), bytes: lambda item: bytes((item,))}


def _byte(site: Site, item: Value) -> Value:
    number = numbers.index_of(site, item)
    site.leave_if(site.reaches(number, 256), "a byte is not from 0 to 255")
    return Value(BYTE, site.resize(number, 8))


def _as_bytes(site: Site, wanted: Value) -> Value:
    is_bytes = getattr(wanted.kind, "cls", None) is bytes
    return wanted if is_bytes else _sequence(bytes, site, site.record(tuple, [wanted]))


def _length(site: Site, value: Value) -> Value:
    if getattr(value.kind, "cls", None) in sequences.VIEWS:
        raise site.refusal(f"{value.kind} has no length")
    return Value(INT, sequences.length_of(site, value))


def _label(site: Site, *values: Value) -> Value:
    return blank(LABEL)


RULES: dict[Any, Callable[..., Value]] = {
    abs: numbers.absolute,
    all: partial(_any_or_all, library.all_of, library.all_in_set),
    any: partial(_any_or_all, library.any_of, library.any_in_set),
    bool: truth,
    bytes: partial(_sequence, bytes),
    divmod: lambda site, number, divisor: site.run(library.quotient_and_rest, number, divisor),
    enumerate: sequences.enumerated,
    float: numbers.to_float,
    frozenset: partial(_set, frozenset),
    int: numbers.to_int,
    len: _length,
    max: partial(_extreme, FALSE),
    min: partial(_extreme, TRUE),
    range: sequences.range_of,
    reversed: lambda site, row: site.record(reversed, [row]),
    set: partial(_set, set),
    slice: lambda site, start, stop, step=None: site.record(slice, [start, stop, step or NONE]),
    sorted: _sorted,
    str: _label,
    sum: _sum,
    tuple: partial(_sequence, tuple),
    zip: sequences.zipped,
    math.sqrt: numbers.square_root,
    attrs.evolve: objects.rebuilt,
    dataclasses.replace: objects.rebuilt,
    NearestGoal.__call__: lambda site, heuristic, state: site.run(
        library.nearest, heuristic, state
    ),
    library.as_bytes: _as_bytes,
    updated: objects.with_changes,
    replaced: sequences.replace,
    swapped: lambda site, items, first, second: site.run(library.swapped, items, first, second),
}
