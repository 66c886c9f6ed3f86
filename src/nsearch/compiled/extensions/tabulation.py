"""The compiled form of `nsearch.primitives.tabulation`, with each key as one vector."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from nsearch.compiled.extensions.spans import BYTE, WORD, SpanType, address_of
from nsearch.primitives.bits import GOLDEN
from nsearch.primitives.tabulation import LANES, SCATTER, unordered_hash

LANE = ir.IntType(32)
BYTES, HALVES = ir.VectorType(BYTE, LANES), ir.VectorType(LANE, LANES)
PAIR = types.UniTuple(types.int64, 2)

type_callable(unordered_hash)(lambda context: lambda keys, values, places: types.int64)


@lower_builtin(unordered_hash, SpanType, SpanType, SpanType)
def _unordered_hash(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    def load(column: tuple[Any, Any], kind: Any, *indices: Any) -> Any:
        index = context.make_tuple(builder, PAIR, indices) if indices[1:] else indices[0]
        at = address_of(context, builder, *column, PAIR if indices[1:] else types.int64, index)
        return builder.load(builder.bitcast(at, kind.as_pointer()), align=1)

    keys, values, places = zip(signature.args, args, strict=True)
    combined = cgutils.alloca_once_value(builder, BYTES(None))
    with cgutils.for_range(builder, builder.extract_value(places[1], 1)) as loop:
        place = builder.zext(load(places, BYTE, loop.index), WORD)
        value = builder.zext(load(values, BYTE, place), WORD)
        key = load(keys, BYTES, loop.index, value)
        builder.store(builder.xor(builder.load(combined), key), combined)
    return _hash_lanes(builder, builder.zext(builder.load(combined), HALVES))


def _hash_lanes(builder: Any, lanes: Any) -> Any:
    def each(number: int) -> Any:
        return HALVES([number] * LANES)

    def total(vector: Any) -> Any:
        name, shape = f"llvm.vector.reduce.add.v{LANES}i32", ir.FunctionType(LANE, [HALVES])
        add_up = cgutils.get_or_insert_function(builder.module, shape, name)
        return builder.zext(builder.call(add_up, [vector]), WORD)

    scattered = builder.mul(builder.add(lanes, each(1)), each(SCATTER))
    mixed = builder.xor(scattered, builder.lshr(scattered, each(13)))
    both = builder.or_(builder.shl(total(mixed), WORD(32)), total(builder.mul(mixed, mixed)))
    product = builder.mul(both, WORD(GOLDEN))
    return builder.lshr(builder.xor(product, builder.lshr(product, WORD(32))), WORD(1))
