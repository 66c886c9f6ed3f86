"""A numba compiler whose integers behave as Python's do, or raise `Overflow`.

Numba's own wrap round at 64 bits, so `1 << 69` is silently 32. Each check here is one branch that
is never taken, and LLVM removes those that it can prove needless, as it can for narrow fields.
"""

import operator
from typing import Any

from numba import types
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering

from nsearch.compiled.extensions.spans import WORD
from nsearch.compiled.extensions.tuples import QuickTupleLower
from nsearch.primitives.markers import CannotCompile

TOP_BIT = WORD(63)


class Overflow(CannotCompile):
    """An integer in a user's function needs more than 64 bits."""


def _with_flag(instruction: str) -> Any:
    def emit(context: Any, builder: Any, left: Any, right: Any) -> Any:
        pair = getattr(builder, instruction)(left, right)
        return builder.extract_value(pair, 0), builder.extract_value(pair, 1)

    return emit


def _shift_left(context: Any, builder: Any, value: Any, count: Any) -> Any:
    shifted = builder.shl(value, _at_most_63(builder, count))
    restored = builder.ashr(shifted, _at_most_63(builder, count))
    too_far = builder.icmp_unsigned(">", count, TOP_BIT)
    return shifted, builder.or_(too_far, builder.icmp_signed("!=", restored, value))


def _shift_right(context: Any, builder: Any, value: Any, count: Any) -> Any:
    is_negative = builder.icmp_signed("<", count, WORD(0))
    return builder.ashr(value, _at_most_63(builder, count)), is_negative


def _at_most_63(builder: Any, count: Any) -> Any:
    return builder.select(builder.icmp_unsigned(">", count, TOP_BIT), TOP_BIT, count)


def _power(context: Any, builder: Any, base: Any, exponent: Any) -> Any:
    def power(base: int, exponent: int) -> tuple[int, bool]:
        return base**exponent, exponent < 0 or abs(float(base)) ** exponent >= 2.0**63

    signature = types.Tuple([types.int64, types.boolean])(types.int64, types.int64)
    pair = context.compile_internal(builder, power, signature, [base, exponent])
    return builder.extract_value(pair, 0), builder.extract_value(pair, 1)


# Each gives the result, and whether Python's would differ.
OPERATIONS = {
    operator.add: _with_flag("sadd_with_overflow"),
    operator.sub: _with_flag("ssub_with_overflow"),
    operator.mul: _with_flag("smul_with_overflow"),
    operator.lshift: _shift_left,
    operator.rshift: _shift_right,
    operator.pow: _power,
}


class _CheckedLower(QuickTupleLower):
    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        signature = self.fndesc.calltypes[expression]
        if operation not in OPERATIONS or signature.return_type != types.int64:
            return super().lower_binop(result, expression, operation)
        names = expression.lhs.name, expression.rhs.name
        if not all(isinstance(self.typeof(name), types.Integer | types.Boolean) for name in names):
            return super().lower_binop(result, expression, operation)
        context, builder = self.context, self.builder
        words = [context.cast(builder, self.loadvar(n), self.typeof(n), types.int64) for n in names]
        value, differs = OPERATIONS[operation](context, builder, *words)
        with builder.if_then(differs, likely=False):
            place = f"line {self.loc.line} of {self.loc.filename}"
            message = f"an integer overflows 64 bits at {place}"
            context.call_conv.return_user_exc(builder, Overflow, (message,))
        return context.cast(builder, value, types.int64, result)

    def lower_yield(self, result: Any, instruction: Any) -> Any:
        """Numba forgets the value that it yields, and so never frees a string or an array."""
        point = self.generator_info.yield_points[instruction.index]
        point.live_vars |= point.weak_live_vars
        return super().lower_yield(result, instruction)


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(NativeLowering):
    _name = "nsearch_checked_lowering"
    lowering_class = _CheckedLower


class CheckedCompiler(Compiler):
    def define_pipelines(self) -> Any:
        [pipeline] = super().define_pipelines()
        pipeline.passes = [
            (_CheckedLowering if step is NativeLowering else step, description)
            for step, description in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
