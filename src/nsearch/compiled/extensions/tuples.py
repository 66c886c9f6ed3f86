"""Compiled forms of `replaced`, `swapped` and `flipped`, and quicker ones of numba's own reads.

Numba cannot build a tuple from a list or slice one at a variable index, so the usual idioms do
not compile. These do, for tuples whose items are numbers of one type.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.ir import FreeVar, Global
from numba.core.ir_utils import guard
from numba.core.lowering import Lower
from numba.extending import lower_builtin, type_callable

from nsearch.compiled.extensions import lanes
from nsearch.compiled.extensions.spans import WORD
from nsearch.primitives.tuples import flipped, replaced, swapped

__all__ = ["flipped", "replaced", "swapped"]

REALS = types.Integer, types.Float, types.Boolean
LONGEST_VECTOR = 64


def _edits(items: Any, *indices: Any) -> bool:
    is_row = isinstance(items, types.UniTuple) and isinstance(items.dtype, REALS)
    return is_row and all(isinstance(index, types.Integer | types.Boolean) for index in indices)


@type_callable(replaced)
def _type_replaced(context: Any) -> Any:
    def typer(items: Any, index: Any, item: Any) -> Any:
        """An item that the tuple would round, or make a boolean of, would change the puzzle."""
        if not (_edits(items, index) and isinstance(item, REALS)):
            return None
        given = types.unliteral(item)
        is_kept = given in (items.dtype, types.boolean) or (
            isinstance(given, types.Integer) and items.dtype != types.boolean
        )
        return items if is_kept else None

    return typer


type_callable(swapped)(
    lambda context: lambda items, first, second: items if _edits(items, first, second) else None
)
type_callable(flipped)(lambda context: lambda items, count: items if _edits(items, count) else None)


@lower_builtin(replaced, types.UniTuple, types.Any, types.Any)
def _replaced(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    item = context.cast(builder, args[2], signature.args[2], kind.dtype)
    place = _place(context, builder, signature, args, 1)
    return _as_tuple(
        builder, args[0], _put(builder, lanes.from_tuple(builder, args[0]), place, item)
    )


@lower_builtin(swapped, types.UniTuple, types.Any, types.Any)
def _swapped(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items = lanes.from_tuple(builder, args[0])
    first, second = (_place(context, builder, signature, args, which) for which in (1, 2))
    one, other = (builder.extract_element(items, place) for place in (first, second))
    return _as_tuple(
        builder, args[0], _put(builder, _put(builder, items, first, other), second, one)
    )


@lower_builtin(flipped, types.UniTuple, types.Any)
def _flipped(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The first `end` items, reversed, are the last `end` of the whole tuple reversed."""
    items, size = lanes.from_tuple(builder, args[0]), len(signature.args[0])
    end = _from_the_start(context, builder, signature, args, 1)
    end = builder.select(builder.icmp_signed("<", end, WORD(0)), WORD(0), end)
    end = builder.select(builder.icmp_signed(">", end, WORD(size)), WORD(size), end)
    stored = context.get_data_type(signature.args[0].dtype)  # A boolean takes a byte in memory.
    backwards = lanes.picked(builder, items, reversed(range(size)))
    backwards = builder.zext(backwards, ir.VectorType(stored, items.type.count))
    turned = lanes.from_lane(builder, backwards, builder.sub(WORD(size), end), backwards.type)
    is_turned = lanes.lanes_that_are(builder, "<", end, size)
    return _as_tuple(
        builder, args[0], builder.select(is_turned, builder.trunc(turned, items.type), items)
    )


class QuickTupleLower(Lower):
    """Indexes, iterates and searches short tuples of integers as vectors."""

    context: Any

    def init(self) -> None:
        super().init()
        numbas = self.context

        def get_function(function: Any, signature: Any, **options: Any) -> Any:
            unbound = signature.as_function()
            if emit := _quicker(getattr(function, "typing_key", function), *unbound.args):
                return lambda builder, args, loc=None: emit(self.context, builder, unbound, args)
            return type(numbas).get_function(self.context, function, signature, **options)

        self.context = numbas.subtarget(get_function=get_function)

    def pre_lower(self) -> None:
        super().pre_lower()
        self.in_memory: dict[str, Any] = {}  # A place for each tuple that is indexed.
        for block in self.blocks.values():
            for read in block.find_exprs("getitem"):
                name = read.value.name
                is_table = isinstance(guard(self.func_ir.get_definition, name), Global | FreeVar)
                if _is_short_row(kind := self.typeof(name)) and not is_table:
                    self.in_memory[name] = cgutils.alloca_once(
                        self.builder, lanes.constants(range(len(kind))).type
                    )

    def storevar(self, value: Any, name: str, argidx: Any = None) -> None:
        """The copy is made here, and not in the loop that indexes it."""
        super().storevar(value, name, argidx)
        if name in self.in_memory:
            self.builder.store(lanes.from_tuple(self.builder, value), self.in_memory[name])

    def lower_getitem(self, result: Any, expression: Any, value: Any, index: Any, sig: Any) -> Any:
        kinds = self.typeof(value.name), self.typeof(index.name)
        if not (value.name in self.in_memory and isinstance(kinds[1], types.Integer)):
            return super().lower_getitem(result, expression, value, index, sig)
        context, builder = self.context, self.builder
        place = _place(context, builder, types.int64(*kinds), [None, self.loadvar(index.name)], 1)
        first = builder.bitcast(self.in_memory[value.name], WORD.as_pointer())
        return context.cast(builder, builder.load(builder.gep(first, [place])), types.int64, result)


def _quicker(function: Any, subject: Any = None, *others: Any) -> Any:
    if function == "iternext" and isinstance(subject, types.UniTupleIter):
        return _next_item if _is_short_row(subject.container) else None
    is_search = function == (types.BaseTuple, "index") and _is_short_row(subject)
    return _index if is_search and isinstance(others[0], types.Integer) else None


def _is_short_row(kind: Any) -> bool:
    is_row = isinstance(kind, types.UniTuple) and kind.dtype == types.int64
    return is_row and 1 < len(kind) <= LONGEST_VECTOR


@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], args[0])
    items, place = lanes.from_tuple(builder, iterator.tuple), builder.load(iterator.index)
    result.set_valid(more := builder.icmp_signed("<", place, WORD(iterator.tuple.type.count)))
    with builder.if_then(more):
        result.yield_(lanes.from_lane(builder, items, place, WORD))
        builder.store(builder.add(place, WORD(1)), iterator.index)


def _index(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items = lanes.from_tuple(builder, args[0])
    wanted = context.cast(builder, args[1], signature.args[1], types.int64)
    matches = builder.icmp_signed("==", items, lanes.repeated(builder, wanted, items.type.count))
    bits = lanes.as_bits(builder, matches)
    with builder.if_then(cgutils.is_null(builder, bits), likely=False):
        context.call_conv.return_user_exc(builder, ValueError, ("tuple.index(x): x not in tuple",))
    first = builder.cttz(bits, cgutils.true_bit)
    return (builder.zext if bits.type.width < WORD.width else builder.trunc)(first, WORD)


def _from_the_start(context: Any, builder: Any, signature: Any, args: Any, which: int) -> Any:
    """Return one of the arguments, as an index into the first that does not count from its end."""
    index = context.cast(builder, args[which], signature.args[which], types.int64)
    is_negative = builder.icmp_signed("<", index, WORD(0))
    return builder.select(is_negative, builder.add(index, WORD(len(signature.args[0]))), index)


def _place(context: Any, builder: Any, signature: Any, args: Any, which: int) -> Any:
    place = _from_the_start(context, builder, signature, args, which)
    is_outside = builder.icmp_unsigned(">=", place, WORD(len(signature.args[0])))
    with builder.if_then(is_outside, likely=False):
        context.call_conv.return_user_exc(builder, IndexError, ("tuple index out of range",))
    return place


def _put(builder: Any, items: Any, place: Any, item: Any) -> Any:
    count = items.type.count
    is_there = lanes.lanes_that_are(builder, "==", place, count)
    return builder.select(is_there, lanes.repeated(builder, item, count), items)


def _as_tuple(builder: Any, like: Any, items: Any) -> Any:
    return cgutils.pack_array(builder, lanes.values_of(builder, items, like.type.count))
