"""Compiled forms of `replaced`, `swapped` and `flipped`, and quicker ones of numba's own reads.

Numba cannot build a tuple from a list or slice one at a variable index, so the usual idioms do
not compile. These do, for tuples whose items have one type, and hold nothing but numbers.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.ir import FreeVar, Global
from numba.core.lowering import Lower
from numba.extending import lower_builtin, type_callable

from nsearch.compiled.extensions.rows import ONE_WORD_LENGTHS, PackedRow, Row, on_row
from nsearch.compiled.extensions.spans import WORD
from nsearch.primitives.markers import CannotCompile
from nsearch.primitives.tuples import flipped, replaced, swapped

__all__ = ["flipped", "replaced", "swapped"]

REALS = types.Integer, types.Float, types.Boolean
LONGEST_ROW = 64
DOUBLE_WORD = ir.IntType(2 * WORD.width)
UNFIT = "an index or a new item of a tuple does not fit in {}; build the tuple from np.int64(...)"


def _holds_numbers(kind: Any) -> bool:
    is_tuple = isinstance(kind, types.BaseTuple)
    return all(map(_holds_numbers, kind)) if is_tuple else isinstance(kind, REALS)


def _edits(items: Any, *indices: Any) -> bool:
    is_row = isinstance(items, types.UniTuple) and _holds_numbers(items)
    return is_row and all(isinstance(index, types.Integer | types.Boolean) for index in indices)


@type_callable(replaced)
def _type_replaced(context: Any) -> Any:
    def typer(items: Any, index: Any, item: Any) -> Any:
        """An item that the tuple would round, or make a boolean of, would change the puzzle."""
        if not _edits(items, index):
            return None
        given, wanted = types.unliteral(item), items.dtype
        is_whole = isinstance(given, types.Integer | types.Boolean)
        is_kept = given == wanted or (is_whole and isinstance(wanted, types.Integer | types.Float))
        return items if is_kept else None

    return typer


type_callable(swapped)(
    lambda context: lambda items, first, second: items if _edits(items, first, second) else None
)
type_callable(flipped)(lambda context: lambda items, count: items if _edits(items, count) else None)


@lower_builtin(replaced, types.UniTuple, types.Any, types.Any)
def _replaced(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    item = _exactly(context, builder, args[2], signature.args[2], kind.dtype)
    place = _place(context, builder, signature, args, 1)
    return on_row(builder, args[0], lambda row: row.replaced(place, item), item)


@lower_builtin(swapped, types.UniTuple, types.Any, types.Any)
def _swapped(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    first, second = (_place(context, builder, signature, args, which) for which in (1, 2))
    return on_row(builder, args[0], lambda row: row.swapped(first, second))


@lower_builtin(flipped, types.UniTuple, types.Any)
def _flipped(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    size = WORD(len(signature.args[0]))
    end = _from_the_start(context, builder, signature, args, 1)
    end = builder.select(builder.icmp_signed("<", end, WORD(1)), WORD(1), end)  # The same as 0.
    end = builder.select(builder.icmp_signed(">", end, size), size, end)
    return on_row(builder, args[0], lambda row: row.flipped(end))


class QuickTupleLower(Lower):
    """Indexes, iterates and searches short tuples of integers without jumps.

    Numba reads an item by jumping to code for that index, which no processor predicts.
    """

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
                origins = self.func_ir._definitions[name]
                is_table = all(isinstance(each, Global | FreeVar) for each in origins)
                if _is_short_row(kind := self.typeof(name)) and not is_table:
                    self.in_memory[name] = cgutils.alloca_once(
                        self.builder, self.context.get_value_type(kind)
                    )

    def storevar(self, value: Any, name: str, argidx: Any = None) -> None:
        """The copy is made here, and not in the loop that indexes it."""
        super().storevar(value, name, argidx)
        if name in self.in_memory:
            self.builder.store(value, self.in_memory[name])

    def lower_getitem(self, result: Any, expression: Any, value: Any, index: Any, sig: Any) -> Any:
        kinds = self.typeof(value.name), self.typeof(index.name)
        if not (value.name in self.in_memory and isinstance(kinds[1], types.Integer)):
            return super().lower_getitem(result, expression, value, index, sig)
        context, builder = self.context, self.builder
        place = _place(context, builder, types.int64(*kinds), [None, self.loadvar(index.name)], 1)

        def read(row: Row | None = None) -> Any:
            if isinstance(row, PackedRow):  # LLVM then knows how small the item is.
                return row.item(place)
            return builder.load(builder.gep(self.in_memory[value.name], [WORD(0), place]))

        is_short = len(kinds[0]) in ONE_WORD_LENGTHS
        item = on_row(builder, self.loadvar(value.name), read) if is_short else read()
        return context.cast(builder, item, types.int64, result)


def _quicker(function: Any, subject: Any = None, *others: Any) -> Any:
    if function == "iternext" and isinstance(subject, types.UniTupleIter):
        return _next_item if _is_short_row(subject.container) else None
    is_search = function == (types.BaseTuple, "index") and _is_short_row(subject)
    return _index if is_search and isinstance(others[0], types.Integer) else None


def _is_short_row(kind: Any) -> bool:
    is_row = isinstance(kind, types.UniTuple) and kind.dtype == types.int64
    return is_row and 1 < len(kind) <= LONGEST_ROW


@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], args[0])
    place = builder.load(iterator.index)
    result.set_valid(more := builder.icmp_signed("<", place, WORD(iterator.tuple.type.count)))
    with builder.if_then(more):
        result.yield_(_item_of_vector(builder, iterator.tuple, place))
        builder.store(builder.add(place, WORD(1)), iterator.index)


def _item_of_vector(builder: Any, items: Any, place: Any) -> Any:
    """As a vector the tuple is stored by one instruction, so LLVM still unrolls a loop over it."""
    vector = ir.VectorType(WORD, 1 << (items.type.count - 1).bit_length())(None)
    for lane, item in enumerate(cgutils.unpack_tuple(builder, items)):
        vector = builder.insert_element(vector, item, WORD(lane))
    first = builder.bitcast(cgutils.alloca_once_value(builder, vector), WORD.as_pointer())
    return builder.load(builder.gep(first, [place]))


def _index(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    wanted = _exactly(context, builder, args[1], signature.args[1], types.int64)
    place = on_row(builder, args[0], lambda row: row.index(wanted), wanted)
    is_missing = builder.icmp_signed(">=", place, WORD(len(signature.args[0])))
    with builder.if_then(is_missing, likely=False):
        context.call_conv.return_user_exc(builder, ValueError, ("tuple.index(x): x not in tuple",))
    return place


def _exactly(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """Convert a value, or leave compiled code if it is an integer that would change."""
    if isinstance(given, types.Integer):
        if isinstance(wanted, types.Float):
            lowest = -(highest := 2 << np.finfo(wanted.name).nmant)
        else:
            lowest, highest = wanted.minval, wanted.maxval
        number = (builder.sext if given.signed else builder.zext)(value, DOUBLE_WORD)
        for symbol, limit in ("<", lowest), (">", highest):
            is_past = builder.icmp_signed(symbol, number, DOUBLE_WORD(limit))
            with builder.if_then(is_past, likely=False):
                context.call_conv.return_user_exc(builder, CannotCompile, (UNFIT.format(wanted),))
    return context.cast(builder, value, given, wanted)


def _from_the_start(context: Any, builder: Any, signature: Any, args: Any, which: int) -> Any:
    """Return one of the arguments, as an index into the first that does not count from its end."""
    index = _exactly(context, builder, args[which], signature.args[which], types.int64)
    is_negative = builder.icmp_signed("<", index, WORD(0))
    return builder.select(is_negative, builder.add(index, WORD(len(signature.args[0]))), index)


def _place(context: Any, builder: Any, signature: Any, args: Any, which: int) -> Any:
    place = _from_the_start(context, builder, signature, args, which)
    is_outside = builder.icmp_unsigned(">=", place, WORD(len(signature.args[0])))
    with builder.if_then(is_outside, likely=False):
        context.call_conv.return_user_exc(builder, IndexError, ("tuple index out of range",))
    return place
