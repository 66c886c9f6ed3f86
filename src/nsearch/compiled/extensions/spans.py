"""Teaches numba `Column` and `Records`: a bare pointer and a size, with nothing to count."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, from_dtype, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload_method,
    register_model,
    type_callable,
)
from xxhash import xxh3_64_hexdigest

from nsearch.compiled.containers.columns import reference_to

BYTE, WORD = ir.IntType(8), ir.IntType(64)
REFERENCE = reference_to("u1").names


class SpanType(types.IterableType):
    def __init__(self, item: np.dtype[Any], in_place: bool) -> None:
        self.item, self.in_place = item, in_place
        super().__init__(f"Span({item}, {in_place})")

    @property
    def element(self) -> Any:
        return type_of_item(self.item, self.in_place)

    @property
    def iterator_type(self) -> Any:
        return SpanIteratorType(self)

    @property
    def mangling_args(self) -> Any:
        return short_name(self), ()


class SpanIteratorType(types.SimpleIteratorType):
    def __init__(self, span: SpanType) -> None:
        self.span = span
        super().__init__(f"Iterator({span})", span.element)


class RecordType(types.Type):
    """A pointer to one item of `Records`."""

    def __init__(self, item: np.dtype[Any]) -> None:
        self.item = item
        super().__init__(f"Record({item})")

    @property
    def mangling_args(self) -> Any:
        return short_name(self), ()


def short_name(numba_type: Any) -> str:
    return "T" + xxh3_64_hexdigest(numba_type.name.encode())


def type_of_item(item: np.dtype[Any], in_place: bool) -> Any:
    if item.subdtype:
        return SpanType(item.base, in_place)
    if item.names == REFERENCE:
        return SpanType(item["items"].base, in_place)
    if item.names and in_place:
        return RecordType(item)
    if item.names:
        return types.BaseTuple.from_types(
            [type_of_item(field, False) for field, _ in _fields(item)]
        )
    return types.float64 if item.kind == "f" else types.int64


def _fields(item: Any) -> list[Any]:
    return [item.fields[name] for name in item.names]


@register_model(SpanType)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: SpanType) -> None:
        members = [("data", types.voidptr), ("length", types.int64), ("width", types.int64)]
        super().__init__(manager, span, members)


@register_model(SpanIteratorType)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: SpanIteratorType) -> None:
        members = [("span", iterator.span), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, members)


register_model(RecordType)(models.OpaqueModel)


def _load(context: Any, builder: Any, at: Any, item: Any, in_place: bool) -> Any:
    loaded = type_of_item(item, in_place)
    if item.subdtype:
        return cgutils.make_anonymous_struct(builder, [at, WORD(item.shape[0]), WORD(1)])
    if item.names == REFERENCE:
        words = builder.bitcast(at, WORD.as_pointer())
        address, length = (builder.load(builder.gep(words, [WORD(n)]), align=1) for n in (0, 1))
        data = builder.inttoptr(address, BYTE.as_pointer())
        return cgutils.make_anonymous_struct(builder, [data, length, WORD(1)])
    if isinstance(loaded, RecordType):
        return at
    if item.names:
        values = [
            _load(context, builder, builder.gep(at, [WORD(offset)]), field, False)
            for field, offset in _fields(item)
        ]
        return context.make_tuple(builder, loaded, values)
    stored = from_dtype(item)
    pointer = builder.bitcast(at, context.get_value_type(stored).as_pointer())
    return context.cast(builder, builder.load(pointer, align=1), stored, loaded)


def _store(context: Any, builder: Any, at: Any, item: Any, value: Any, given: Any) -> None:
    if isinstance(given, types.Optional):
        value, given = context.cast(builder, value, given, given.type), given.type
    if isinstance(given, RecordType):
        cgutils.raw_memcpy(builder, at, value, WORD(item.itemsize), 1)
    elif item.names:
        for place, (field, offset) in enumerate(_fields(item)):
            part = builder.extract_value(value, place)
            _store(context, builder, builder.gep(at, [WORD(offset)]), field, part, given[place])
    else:
        stored = from_dtype(item)
        pointer = builder.bitcast(at, context.get_value_type(stored).as_pointer())
        builder.store(context.cast(builder, value, given, stored), pointer, align=1)


def address_of(
    context: Any, builder: Any, span: SpanType, value: Any, index_type: Any, index: Any
) -> Any:
    data, length, width = cgutils.unpack_tuple(builder, value, 3)
    if isinstance(index_type, types.BaseTuple):
        pair = context.cast(builder, index, index_type, types.UniTuple(types.int64, 2))
        row, column = cgutils.unpack_tuple(builder, pair)
        _check_bounds(context, builder, row, length)
        _check_bounds(context, builder, column, width)
        index = builder.add(builder.mul(row, width), column)
    else:
        index = context.cast(builder, index, index_type, types.int64)
        _check_bounds(context, builder, index, length)
    return builder.gep(data, [builder.mul(index, WORD(span.item.itemsize))], inbounds=True)


def _check_bounds(context: Any, builder: Any, index: Any, size: Any) -> None:
    if config.BOUNDSCHECK:
        with builder.if_then(builder.icmp_unsigned(">=", index, size), likely=False):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))


@type_callable(operator.getitem)
def _type_getitem(context: Any) -> Any:
    def typer(span: Any, index: Any) -> Any:
        if isinstance(span, SpanType):
            return span if isinstance(index, types.SliceType) else span.element
        return None

    return typer


@type_callable(operator.setitem)
def _type_setitem(context: Any) -> Any:
    return lambda span, index, value: types.none if isinstance(span, SpanType) else None


@type_callable(len)
def _type_len(context: Any) -> Any:
    return lambda span: types.int64 if isinstance(span, SpanType) else None


@lower_builtin(operator.getitem, SpanType, types.Any)
def _getitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    span, index = signature.args
    if not isinstance(index, types.SliceType):
        at = address_of(context, builder, span, args[0], index, args[1])
        return _load(context, builder, at, span.item, span.in_place)
    bounds = context.make_helper(builder, index, args[1])
    data, length, width = cgutils.unpack_tuple(builder, args[0], 3)
    _check_bounds(context, builder, bounds.stop, builder.add(length, WORD(1)))
    data = builder.gep(data, [builder.mul(bounds.start, WORD(span.item.itemsize))])
    length = builder.sub(bounds.stop, bounds.start)
    return cgutils.make_anonymous_struct(builder, [data, length, width])


@lower_builtin(operator.setitem, SpanType, types.Any, types.Any)
def _setitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    span, index, value = signature.args
    at = address_of(context, builder, span, args[0], index, args[1])
    _store(context, builder, at, span.item, args[2], value)
    return context.get_dummy_value()


@lower_builtin(len, SpanType)
def _len(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@lower_builtin("getiter", SpanType)
def _getiter(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    index = cgutils.alloca_once_value(builder, WORD(0))
    return cgutils.make_anonymous_struct(builder, [args[0], index])


@lower_builtin("iternext", SpanIteratorType)
@iternext_impl(RefType.BORROWED)
def _iternext(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    span = signature.args[0].span
    value, cursor = cgutils.unpack_tuple(builder, args[0], 2)
    index = builder.load(cursor)
    more = builder.icmp_signed("<", index, builder.extract_value(value, 1))
    result.set_valid(more)
    with builder.if_then(more):
        at = address_of(context, builder, span, value, types.int64, index)
        result.yield_(_load(context, builder, at, span.item, span.in_place))
        builder.store(builder.add(index, WORD(1)), cursor)


@intrinsic
def _zero(typing: Any, span: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data, length, _ = cgutils.unpack_tuple(builder, args[0], 3)
        cgutils.memset(builder, data, builder.mul(length, WORD(span.item.itemsize)), 0)
        return context.get_dummy_value()

    return types.none(span), emit


@overload_method(SpanType, "clear")
def _clear(span: Any) -> Any:
    def clear(span: Any) -> None:
        _zero(span)

    return clear


@infer_getattr
class _RecordFields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        fields: Any = record.item.fields
        return type_of_item(fields[name][0], True) if name in fields else None


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: Any, value: Any, name: str) -> Any:
    field, offset = record.item.fields[name]
    return _load(context, builder, builder.gep(value, [WORD(offset)]), field, True)


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    record, given = signature.args
    field, offset = record.item.fields[name]
    _store(context, builder, builder.gep(args[0], [WORD(offset)]), field, args[1], given)
