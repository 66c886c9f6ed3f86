"""The compiled forms of `nsearch.primitives.bits`, each a few machine instructions."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from nsearch.compiled.extensions.spans import BYTE, WORD, SpanType, address_of
from nsearch.primitives import bits

INT = ir.IntType(32)


def word_function(function: Callable[..., int]) -> Callable[[Callable[..., Any]], None]:
    """Compile a function of one word, or of a tuple of words, by `emit(builder, *words)`."""

    def register(emit: Callable[..., Any]) -> None:
        type_callable(function)(lambda context: lambda value: types.int64)

        @lower_builtin(function, types.Any)
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            given, words = signature.args[0], args
            if isinstance(given, types.BaseTuple):
                words = cgutils.unpack_tuple(builder, args[0], len(given))
            kinds = given if isinstance(given, types.BaseTuple) else [given]
            pairs = zip(words, kinds, strict=True)
            return emit(builder, *(context.cast(builder, *pair, types.int64) for pair in pairs))

    return register


@word_function(bits.popcount)
def _popcount(builder: Any, mask: Any) -> Any:
    return builder.ctpop(mask)


@word_function(bits.lowest_bit)
def _lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, cgutils.false_bit)


@word_function(bits.fingerprint)
def _fingerprint(builder: Any, *words: Any) -> Any:
    total = WORD(0)
    for word, multiplier in zip(words, bits.multipliers(len(words)), strict=True):
        total = builder.add(total, builder.mul(word, WORD(multiplier)))
    total = builder.xor(total, builder.lshr(total, WORD(32)))
    return builder.lshr(builder.mul(total, WORD(bits.GOLDEN)), WORD(32))


type_callable(bits.is_less)(lambda context: lambda first, second: types.boolean)


@lower_builtin(bits.is_less, types.BaseTuple, types.BaseTuple)
def _is_less(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The bits of floats that are not negative are in the same order as their values."""
    count = len(signature.args[0])
    long = ir.IntType(WORD.width * count)

    def joined(numbers: Any) -> Any:
        whole = long(0)
        for number in cgutils.unpack_tuple(builder, numbers, count):
            word = builder.zext(builder.bitcast(number, WORD), long)
            whole = builder.or_(builder.shl(whole, long(WORD.width)), word)
        return whole

    return builder.icmp_unsigned("<", *map(joined, args))


type_callable(bits.prefetch)(lambda context: lambda column, index: types.none)


@lower_builtin(bits.prefetch, SpanType, types.Any)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    at = address_of(context, builder, signature.args[0], args[0], signature.args[1], args[1])
    shape = ir.FunctionType(ir.VoidType(), [BYTE.as_pointer(), INT, INT, INT])
    instruction = builder.module.declare_intrinsic("llvm.prefetch", [at.type], shape)
    for_reading, keep_close, as_data = INT(0), INT(3), INT(1)
    builder.call(instruction, [at, for_reading, keep_close, as_data])
    return context.get_dummy_value()
