"""A numba compiler whose integers behave as Python's do, or raise `Overflow`.

Numba's own wrap round at 64 bits, so `1 << 69` is silently 32. Each check here is one branch that
is never taken, and LLVM removes those that it can prove needless, as it can for narrow fields.
"""

import math
import operator
from functools import cached_property
from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering

from nsearch.compiled.extensions.spans import WORD
from nsearch.compiled.extensions.tuples import QuickTupleLower
from nsearch.primitives.markers import CannotCompile

TOP_BIT = WORD(63)
ROUNDINGS = int, round, math.floor, math.ceil, math.trunc
TOO_WIDE = "an integer overflows 64 bits at {}"
UNSIGNED = "an unsigned integer leaves its range at {}; convert the operands with np.int64"
INVERTED = "`~` of a boolean is -1 or -2 in Python, at {}; write `not`"


class Overflow(CannotCompile):
    """An integer in a user's function is not what it would be in Python."""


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
        kind = self.fndesc.calltypes[expression].return_type
        operands = expression.lhs, expression.rhs
        if operation not in OPERATIONS or not self._is_exact(kind, operands):
            return super().lower_binop(result, expression, operation)
        value, differs = OPERATIONS[operation](
            self.context, self.builder, *(self._as(types.int64, each) for each in operands)
        )
        self._leave_if(differs, TOO_WIDE)
        if not kind.signed:
            self._leave_if(self.builder.icmp_signed("<", value, WORD(0)), UNSIGNED)
        return self.context.cast(self.builder, value, kind, result)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op == "unary":
            self._check_unary(expression)
        elif expression.op == "call" and len(expression.args) == 1:
            self._check_rounding(expression.func, *expression.args)
        return super().lower_expr(result, expression)

    def _check_unary(self, expression: Any) -> None:
        kind, operand = self.fndesc.calltypes[expression].return_type, expression.value
        if expression.fn is operator.invert and kind == types.boolean:
            origins = self.func_ir._definitions[operand.name]
            if not all("getitem" in getattr(each, "op", "") for each in origins):  # Numpy's own.
                self._leave_if(cgutils.true_bit, INVERTED)
        elif expression.fn in (operator.neg, operator.invert) and self._is_exact(kind, [operand]):
            word, negates = self._as(types.int64, operand), expression.fn is operator.neg
            if not kind.signed:
                is_negative = self.builder.icmp_signed(">", word, WORD(0 if negates else -1))
                self._leave_if(is_negative, UNSIGNED)
            elif negates:
                self._leave_if(self.builder.icmp_signed("==", word, WORD(-1 << 63)), TOO_WIDE)

    def _check_rounding(self, function: Any, argument: Any) -> None:
        is_rounding = getattr(self.typeof(function.name), "typing_key", None) in ROUNDINGS
        if is_rounding and isinstance(self.typeof(argument.name), types.Float):
            number = self._as(types.float64, argument)
            for symbol, limit in (">=", 2.0**63), ("<", -(2.0**63)):
                is_past = self.builder.fcmp_unordered(symbol, number, number.type(limit))
                self._leave_if(is_past, TOO_WIDE)

    def _is_exact(self, kind: Any, operands: Any) -> bool:
        """Tell whether Python would work an operation out with integers of any size."""
        is_word = kind == types.int64 or (kind == types.uint64 and not self._asks_for_uint64)
        whole = types.Integer | types.Boolean
        return is_word and all(isinstance(self.typeof(each.name), whole) for each in operands)

    @cached_property
    def _asks_for_uint64(self) -> bool:
        """If not, any `uint64` is only what numba makes of a sum of narrower unsigned items."""
        given = ir.Arg | ir.Global | ir.FreeVar | ir.Const
        origins = self.func_ir._definitions
        return any(
            isinstance(kind, types.Array | types.NumberClass)
            or any(isinstance(each, given) for each in origins.get(name, ()))
            for name, kind in self.fndesc.typemap.items()
            if "uint64" in str(kind)
        )

    def _as(self, kind: Any, variable: Any) -> Any:
        name = variable.name
        return self.context.cast(self.builder, self.loadvar(name), self.typeof(name), kind)

    def _leave_if(self, condition: Any, message: str) -> None:
        with self.builder.if_then(condition, likely=False):
            place = f"line {self.loc.line} of {self.loc.filename}"
            self.context.call_conv.return_user_exc(self.builder, Overflow, (message.format(place),))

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
