"""Gives values of two kinds one kind, as where branches meet or a value is stored in a field."""

from functools import reduce
from typing import Any

from attrs import evolve
from llvmlite import ir
from numba.core.imputils import lower_cast

from nsearch.compiled.native.kinds import (
    FLOAT,
    INT,
    LENGTH_BITS,
    Bool,
    Float,
    Int,
    Kind,
    Known,
    Member,
    Opaque,
    Record,
    Sequence,
    Set,
    Sizes,
    Table,
)
from nsearch.compiled.native.site import WORD, Packed, Site, Value, blank, integer_for

DOUBLE = ir.DoubleType()
ROWS = Record, Sequence, Table
EXACT = 1 << 53  # Floats hold every integer up to here.
MIXED = Opaque("a variable or a tuple holds values of different types; keep it to one")


def widened(kind: Kind) -> Kind:
    """Return the kind that an item has once it is taken out of a sequence."""
    match kind:
        case Int(cls=cls) if cls is int:
            return INT
        case Record(is_tight=True):
            return evolve(kind, items=tuple(map(widened, kind.items)), is_tight=False)
    return kind


def common(sizes: Sizes, first: Kind, second: Kind) -> Kind:
    match first, second:
        case _ if first == second:
            return first
        case (Int() | Bool() | Float(), Int() | Bool() | Float()):
            classes = {first.cls, second.cls}
            return MIXED if classes - {int, bool, float} else FLOAT if float in classes else INT
        case Set(), Set() if first.cls is second.cls:
            return first
        case Record(), Record() if (first.cls, first.names) == (second.cls, second.names):
            pairs = zip(first.items, second.items, strict=True)
            return Record(first.cls, first.names, tuple(common(sizes, *pair) for pair in pairs))
    return sequence_for(sizes, first, second) or MIXED


def item_kind(sizes: Sizes, *kinds: Any) -> Kind:
    """Return a kind for all the items of these tuples and sequences."""
    rows = (kind.items if isinstance(kind, Record) else [kind.item] for kind in kinds)
    items = [widened(item) for row in rows for item in row]
    return reduce(lambda first, second: common(sizes, first, second), items or [INT])


def sequence_for(sizes: Sizes, *kinds: Any) -> Sequence | None:
    """Return a kind that holds any of these, or all of them joined."""
    classes = {getattr(kind, "cls", None) for kind in kinds}
    if classes not in ({tuple}, {bytes}) or not all(isinstance(kind, ROWS) for kind in kinds):
        return None
    item = item_kind(sizes, *kinds)
    return sizes.sequence(kinds[0].cls, item) if _is_plain(item) else None


def _is_plain(kind: Kind) -> bool:
    """Tell whether two values of a kind are equal exactly if their bits are."""
    if isinstance(kind, Record):
        return kind.is_tuple and kind.width > 0 and all(map(_is_plain, kind.items))
    return isinstance(kind, Int | Bool | Member) or (
        kind.cls in (frozenset, tuple, bytes) and isinstance(kind, Set | Sequence)
    )


def convert(site: Site, value: Value, kind: Kind) -> Value:
    given = value.kind
    match given, kind:
        case _ if given == kind:
            return value
        case _, Opaque() if kind == MIXED:
            return blank(kind)
        case (Int() | Bool(), Int()) if given.cls in (int, bool):
            return _to_integer(site, value, kind)
        case (Int() | Bool(), Float()) if given.cls in (int, bool):
            number = _to_integer(site, value, INT).bits
            shifted = site.builder.add(number, WORD(EXACT))
            site.leave_if(site.reaches(shifted, 2 * EXACT), "a float cannot hold this integer")
            return Value(kind, site.builder.bitcast(site.builder.sitofp(number, DOUBLE), WORD))
        case Record(), Record() if (given.cls, given.names) == (kind.cls, kind.names):
            return _to_record(site, site.items(value), kind)
        case (Table(), Sequence() | Record()) if given.cls is kind.cls:
            return convert(site, site.program.call(site, blank(Known(kind.cls)), value), kind)
        case (Sequence() | Record(), Sequence()) if given.cls is kind.cls:
            return _to_sequence(site, value, kind)
        case (Sequence() | Record(), Record()) if given.cls is kind.cls is tuple:
            slot = site.sizes.narrow(item_kind(site.sizes, kind))
            full = _to_sequence(site, value, Sequence(tuple, slot, len(kind.items), is_full=True))
            return _to_record(site, slots_of(site, full), kind)
    advice = "; write int(...)" if isinstance(given, Int) and isinstance(kind, Int) else ""
    raise site.refusal(f"{given} is given where {kind} is needed{advice}", value, blank(kind))


def _to_record(site: Site, items: list[Value], kind: Record) -> Value:
    converted = [convert(site, *pair) for pair in zip(items, kind.items, strict=True)]
    return Value(kind, site.joined(converted, kind.offsets, kind))


def _to_integer(site: Site, value: Value, kind: Int) -> Value:
    number = site.resize(value.bits, 64, signed=isinstance(value.kind, Int) and value.kind.signed)
    bits = site.resize(number, kind.width)
    site.outgrow_if(site.compare("!=", site.resize(bits, 64, kind.signed), number), "item_bits")
    return Value(kind, bits)


def _to_sequence(site: Site, value: Value, kind: Sequence) -> Value:
    if isinstance(value.kind, Sequence) and value.kind.item == kind.item:
        return sequence(site, kind, *length_and_items(site, value))
    if isinstance(value.kind, Record):
        items, length = site.items(value), WORD(len(value.kind.items))
    else:
        items, length = slots_of(site, value), length_and_items(site, value)[0]
    slots = [convert(site, item, kind.item) for item in items[: kind.capacity]]
    offsets = range(0, kind.width + 1, kind.item.width)
    return sequence(site, kind, length, site.joined(slots, offsets, kind))


def slots_of(site: Site, value: Value) -> list[Value]:
    kind = value.kind
    offsets = range(kind.start, kind.width, kind.item.width)
    return [site.cut(value.bits, offset, kind.item) for offset in offsets]


def length_and_items(site: Site, value: Value) -> tuple[Any, Any]:
    """The items are as wide as the whole, so that a shift past the last of them is defined."""
    if value.kind.is_full:
        return WORD(value.kind.capacity), site.resize(value.bits, value.kind.width + LENGTH_BITS)
    length = site.resize(site.resize(value.bits, LENGTH_BITS), 64)
    return length, site.builder.lshr(value.bits, value.bits.type(LENGTH_BITS))


def sequence(site: Site, kind: Sequence, length: Any, items: Any) -> Value:
    misfits = site.compare("!=" if kind.is_full else ">", length, kind.capacity)
    site.outgrow_if(misfits, "rows" if isinstance(kind.item, Record | Sequence | Set) else "length")
    bits = site.builder.shl(site.resize(items, kind.width), integer_for(kind)(kind.start))
    return Value(
        kind, bits if kind.is_full else site.builder.or_(bits, site.resize(length, kind.width))
    )


@lower_cast(Packed, Packed)
def _meet(context: Any, builder: Any, given: Packed, wanted: Packed, bits: Any) -> Any:
    site = Site(wanted.program, "where two branches meet", builder, context)
    return convert(site, Value(given.kind, bits), wanted.kind).bits
