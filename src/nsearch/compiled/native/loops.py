"""The rules for going through a value. Numba runs the loop, and asks a `Cursor` for each item."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from nsearch.compiled.native.kinds import INT, Kind, Record, Set
from nsearch.compiled.native.sequences import item_at, length_of
from nsearch.compiled.native.sets import take_lowest
from nsearch.compiled.native.site import WORD, Packed, Site, Value, kind_in


class Cursor(types.SimpleIteratorType):
    """A value, and how far a loop is through it: an index, or the members that are left."""

    def __init__(self, source: Packed, item: Packed) -> None:
        self.source = source
        self.words = -(-source.kind.width // 64) if isinstance(source.kind, Set) else 1
        super().__init__(f"Cursor({source})", item)

    @property
    def key(self) -> Any:
        return self.source


@register_model(Cursor)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, cursor: Cursor) -> None:
        progress = types.EphemeralPointer(types.UniTuple(types.int64, cursor.words))
        super().__init__(manager, cursor, [("source", cursor.source), ("progress", progress)])


def require_order(site: Site, value: Value) -> Value:
    if site.program.has_no_order(value.kind):
        raise site.refusal("the order of a set is Python's own; write sorted(...) to go through it")
    return value


def iterate_in_order(site: Site, value: Value) -> Value:
    return iterate(site, require_order(site, value))


def iterate(site: Site, value: Value) -> Value:
    if isinstance(value.kind, types.IteratorType):
        return value
    source, item = (
        Packed(value.kind, site.program),
        Packed(kind_of_items(site, value), site.program),
    )
    start = value.bits if isinstance(value.kind, Set) else WORD(0)
    cursor, builder = Cursor(source, item), site.builder
    progress = cgutils.alloca_once(builder, ir.ArrayType(WORD, cursor.words))
    builder.store(start, builder.bitcast(progress, start.type.as_pointer()), align=8)
    return Value(cursor, cgutils.pack_struct(builder, [value.bits, progress]))


def kind_of_items(site: Site, value: Value) -> Kind:
    if isinstance(value.kind, types.IteratorType):
        return kind_in(value.kind.yield_type)  # type: ignore[no-any-return]
    length_of(site, value)  # This refuses what has no items.
    scratch = Site.for_scratch(site.program, site.place)
    return INT if isinstance(value.kind, Set) else item_at(scratch, value, WORD(0)).kind


@lower_builtin("iternext", Cursor)
@iternext_impl(RefType.BORROWED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    source = signature.args[0].source
    site = Site(source.program, "in a loop", builder, context)
    bits, progress = cgutils.unpack_tuple(builder, args[0], 2)
    is_set = isinstance(source.kind, Set)
    progress = builder.bitcast(progress, (bits.type if is_set else WORD).as_pointer())
    value, now = Value(source.kind, bits), builder.load(progress, align=8)
    more = site.compare("!=", now, 0) if is_set else site.compare("<", now, length_of(site, value))
    result.set_valid(more)
    with builder.if_then(more):
        if is_set:
            item, later = take_lowest(site, now)
        else:
            item, later = item_at(site, value, now), builder.add(now, WORD(1), flags=["nsw"])
        result.yield_(item.bits)
        builder.store(later, progress, align=8)


def unpack(count: int, site: Site, value: Value) -> Value:
    """The rule for `first, second = value`."""
    if isinstance(value.kind, Record) and value.kind.is_tuple and len(value.kind.items) == count:
        return value
    require_order(site, value)
    site.leave_if(site.compare("!=", length_of(site, value), count), f"there are not {count} items")
    return site.record(tuple, [item_at(site, value, WORD(place)) for place in range(count)])
