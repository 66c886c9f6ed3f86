"""The rules for whatever has a length and items: tuples, bytes, shared tables, ranges and zips."""

import operator
from enum import EnumType
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from nsearch.compiled.native.conversions import (
    convert,
    item_kind,
    length_and_items,
    sequence,
    sequence_for,
    widened,
)
from nsearch.compiled.native.kinds import (
    BOOL,
    INT,
    TEXT,
    Kind,
    Known,
    Lookup,
    Record,
    Sequence,
    Set,
    Table,
    Text,
)
from nsearch.compiled.native.numbers import arithmetic, index_of, negative
from nsearch.compiled.native.sets import is_set, member_at, size_of
from nsearch.compiled.native.site import NONE, WORD, Site, Value, blank, whole

VIEWS = zip, reversed  # These have items only for a loop; Python cannot index them.
STEPS = "a slice with a step must be [::-1]; write items[start:stop][::-1], or go through a range"


def length_of(site: Site, value: Value) -> Any:
    match value.kind:
        case Sequence():
            return length_and_items(site, value)[0]
        case Table():
            return site.cut(value.bits, 64, INT).bits
        case Text():
            return value.bits
        case Set():
            return size_of(site, value).bits
        case Known(value=EnumType() as items) | Record(is_tuple=True, items=items):
            return WORD(len(items))
        case Record(cls=cls) if cls is range:
            return site.items(value)[2].bits
        case Record(cls=cls) if cls in VIEWS:
            shortest, *others = (length_of(site, each) for each in site.items(value))
            for other in others:
                shortest = site.either(site.compare("<", other, shortest), other, shortest)
            return shortest
    raise site.refusal(f"compiled code cannot count or go through the items of {value.kind}", value)


def item_at(site: Site, value: Value, index: Any) -> Value:
    """The index must be from 0 to the length less 1."""
    kind, builder = value.kind, site.builder
    match kind:
        case Sequence():
            item = _slot(site, value.bits, kind.start, kind.item.width, index, kind.item)
        case Table():
            offset = builder.mul(index, WORD(kind.item.stride))
            item = site.load(builder.add(site.resize(value.bits, 64), offset), kind.item)
        case Text():
            item = Value(TEXT, WORD(1))
        case Set(cls=cls) if cls is list:
            item = member_at(site, value, index)
        case Known(value=EnumType() as members):
            item = item_at(site, site.constant(partial(tuple, members), str(kind)), index)
        case Record(is_tuple=True):
            shared = item_kind(site.sizes, kind)
            row = site.record(tuple, [convert(site, each, shared) for each in site.items(value)])
            item = _slot(
                site, row.bits, 0, row.kind.width // max(1, len(kind.items)), index, shared
            )
        case Record(cls=cls) if cls is range:
            start, step, _ = site.items(value)
            item = Value(INT, builder.add(start.bits, builder.mul(index, step.bits)))
        case Record(cls=cls) if cls is zip:
            item = site.record(tuple, [item_at(site, each, index) for each in site.items(value)])
        case Record(cls=cls) if cls is reversed:
            last = builder.sub(length_of(site, value), WORD(1))
            item = item_at(site, site.items(value)[0], builder.sub(last, index))
        case _:
            raise site.refusal(f"compiled code cannot index {kind}", value)
    return convert(site, item, widened(item.kind))


def _slot(site: Site, bits: Any, start: int, stride: int, index: Any, kind: Kind) -> Value:
    """Shifting a long integer is slow, so whole bytes are read from a copy on the stack."""
    builder = site.builder
    if not kind.width:
        return blank(kind)
    offset = builder.add(builder.mul(index, WORD(stride)), WORD(start))
    if bits.type.width <= 128 or stride % 8:
        return site.cut(builder.lshr(bits, site.resize(offset, bits.type.width)), 0, kind)
    copy = builder.bitcast(cgutils.alloca_once_value(builder, bits), ir.IntType(8).as_pointer())
    at = builder.gep(copy, [builder.lshr(offset, WORD(3))])
    loaded = builder.load(builder.bitcast(at, ir.IntType(stride).as_pointer()), align=1)
    return site.cut(loaded, 0, kind)


def checked_index(site: Site, value: Value, index: Value) -> Any:
    length, number = length_of(site, value), index_of(site, index)
    number = site.either(site.compare("<", number, 0), site.builder.add(number, length), number)
    site.leave_if(site.reaches(number, length), "an index is out of range")
    return number


def subscript(site: Site, value: Value, index: Value) -> Value:
    kind = value.kind
    if isinstance(index.kind, Record) and index.kind.cls is slice:
        return _sliced(site, value, *site.items(index))
    if isinstance(kind, Lookup) and kind.cls is dict:
        item, is_there = look_up(site, value, index)
        site.leave_if(site.negation(is_there).bits, "a key is missing")
        return item
    if getattr(kind, "cls", None) is np.ndarray:
        if index.kind == BOOL:
            raise site.refusal("numpy takes a boolean index for a mask; write int(...)")
        if isinstance(index.kind, Record) and index.kind.is_tuple:
            for each in site.items(index):
                value = subscript(site, value, each)
            return value
    if isinstance(kind, Known) or (isinstance(kind, Record) and kind.cls in VIEWS):
        raise site.refusal(f"{kind} has no index; write tuple(...) round it")
    return item_at(site, value, checked_index(site, value, index))


def look_up(site: Site, lookup: Value, key: Value) -> tuple[Value, Value]:
    """Return the value for a key, and whether there is one."""
    rows = site.cut(lookup.bits, 0, Table(tuple, lookup.kind.row))
    index = site.builder.sub(index_of(site, key), site.cut(lookup.bits, 128, INT).bits)
    is_inside = site.builder.not_(site.reaches(index, length_of(site, rows)))
    item, is_there = site.items(item_at(site, rows, site.either(is_inside, index, 0)))
    return item, Value(BOOL, site.builder.and_(is_inside, is_there.bits))


def _editable(site: Site, *given: Value) -> list[Value]:
    values = [
        site.record(tuple, site.items(each)) if getattr(each.kind, "is_tuple", False) else each
        for each in given
    ]  # A named tuple loses its names.
    if (kind := sequence_for(site.sizes, *(value.kind for value in values))) is None:
        raise site.refusal(
            "only bytes, and tuples with items of one type, are sliced and joined", *values
        )
    return [convert(site, value, kind) for value in values]


def _bits_in(site: Site, count: Any, value: Value) -> Any:
    return site.resize(site.builder.mul(count, WORD(value.kind.item.width)), value.kind.width)


def _sliced(site: Site, value: Value, start: Value, stop: Value, step: Value) -> Value:
    [value], builder = _editable(site, value), site.builder
    if step.kind != NONE.kind:
        if {start.kind, stop.kind} != {NONE.kind}:
            raise site.refusal(STEPS)
        site.leave_if(site.compare("!=", index_of(site, step), -1), STEPS)
        return _reversed(site, value)
    length, items = length_and_items(site, value)
    first = WORD(0) if start.kind == NONE.kind else _clamped(site, start, WORD(0), length)
    last = length if stop.kind == NONE.kind else _clamped(site, stop, first, length)
    if stop.kind != NONE.kind:
        beyond = builder.shl(items.type(-1), _bits_in(site, last, value))
        items = builder.and_(items, builder.not_(beyond))
    items = builder.lshr(items, _bits_in(site, first, value))
    return sequence(site, value.kind, builder.sub(last, first), items)


def _clamped(site: Site, bound: Value, lowest: Any, length: Any) -> Any:
    number = index_of(site, bound)
    number = site.either(site.compare("<", number, 0), site.builder.add(number, length), number)
    number = site.either(site.compare("<", number, lowest), lowest, number)
    return site.either(site.compare(">", number, length), length, number)


def _reversed(site: Site, value: Value) -> Value:
    """Reverse every slot, and then shift out those that were empty."""
    kind, builder = value.kind, site.builder
    length, items = length_and_items(site, value)
    vector = ir.VectorType(ir.IntType(kind.item.width), kind.capacity)
    order = ir.VectorType(ir.IntType(32), kind.capacity)(list(range(kind.capacity))[::-1])
    items = site.resize(items, kind.width - kind.start)
    slots = builder.bitcast(items, vector)
    items = builder.bitcast(builder.shuffle_vector(slots, slots, order), items.type)
    empty = _bits_in(site, builder.sub(WORD(kind.capacity), length), value)
    return sequence(site, kind, length, builder.lshr(site.resize(items, kind.width), empty))


def join(site: Site, left: Value, right: Value) -> Value:
    left, right = _editable(site, left, right)
    (first, items), (second, more) = length_and_items(site, left), length_and_items(site, right)
    items = site.builder.or_(items, site.builder.shl(more, _bits_in(site, first, left)))
    return sequence(site, left.kind, site.builder.add(first, second), items)


def replace(site: Site, value: Value, index: Value, item: Value) -> Value:
    """The rule for `replaced`."""
    place, builder = checked_index(site, value, index), site.builder
    value, single = _editable(site, value, site.record(tuple, [item]))
    (length, items), (_, new) = length_and_items(site, value), length_and_items(site, single)
    shift = _bits_in(site, place, value)
    old = builder.shl(items.type((1 << value.kind.item.width) - 1), shift)
    items = builder.or_(builder.and_(items, builder.not_(old)), builder.shl(new, shift))
    return sequence(site, value.kind, length, items)


def range_of(site: Site, start: Value, stop: Value | None = None, by: Value | None = None) -> Value:
    bounds = (start, stop, by or whole(1)) if stop else (whole(0), start, whole(1))
    start, stop, step = (Value(INT, index_of(site, each)) for each in bounds)
    count = arithmetic(site, operator.sub, stop, start)
    if by:  # Divide, rounding up.
        count = negative(site, arithmetic(site, operator.floordiv, negative(site, count), step))
    length = site.either(site.compare(">", count.bits, 0), count.bits, 0)
    return site.record(range, [start, step, Value(INT, length)])


def zipped(site: Site, *rows: Value, strict: Value | None = None) -> Value:
    for row in rows:
        if not isinstance(row.kind, Kind) or is_set(row):
            raise site.refusal("a set or a generator has no index; write sorted(...) or tuple(...)")
        if strict is not None:
            differs = site.compare("!=", length_of(site, row), length_of(site, rows[0]))
            is_strict = convert(site, strict, BOOL).bits
            site.leave_if(site.builder.and_(is_strict, differs), "the lengths in `zip` differ")
    return site.record(zip, rows)


def enumerated(site: Site, row: Value, start: Value | None = None) -> Value:
    zipped(site, row)
    first = start or whole(0)
    stop = arithmetic(site, operator.add, first, Value(INT, length_of(site, row)))
    return zipped(site, range_of(site, first, stop), row)
