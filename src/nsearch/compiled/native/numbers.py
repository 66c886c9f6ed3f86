"""The rules for integers, booleans and floats."""

import math
import operator
from functools import partial
from typing import Any

from nsearch.compiled.native.conversions import DOUBLE, EXACT, convert
from nsearch.compiled.native.kinds import BOOL, FLOAT, INT, TEXT, Bool, Float, Int, Member
from nsearch.compiled.native.site import WORD, Site, Value, whole
from nsearch.primitives.records import has_own_operators

COMPARISONS = {
    operator.eq: "==",
    operator.ne: "!=",
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
}
BITWISE = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}
CHECKED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
REAL = {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul", operator.truediv: "fdiv"}
OVERFLOW = "an integer needs more than 64 bits"


def is_number(value: Value) -> bool:
    kind = value.kind
    is_int_enum = isinstance(kind, Member) and issubclass(kind.cls, int)
    return (is_int_enum and not has_own_operators(kind.cls)) or isinstance(kind, Int | Bool | Float)


def index_of(site: Site, value: Value) -> Any:
    """Return the word that `operator.index` would."""
    if not is_number(value) or value.kind == FLOAT:
        raise site.refusal(f"an integer is needed, not {value.kind}", value)
    if isinstance(value.kind, Member):
        number = WORD(0)
        for place, member in enumerate(value.kind.cls):
            known = site.constant(partial(int, member.value), member.name)
            is_this = site.compare("==", value.bits, place)
            number = site.either(is_this, convert(site, known, INT).bits, number)
        return number
    return site.resize(value.bits, 64, signed=value.kind != BOOL and value.kind.signed)


def real_of(site: Site, value: Value) -> Any:
    number = value if value.kind == FLOAT else Value(INT, index_of(site, value))
    return site.builder.bitcast(convert(site, number, FLOAT).bits, DOUBLE)


def compare(site: Site, symbol: str, left: Value, right: Value) -> Value:
    if FLOAT not in (left.kind, right.kind):
        return Value(BOOL, site.compare(symbol, index_of(site, left), index_of(site, right)))
    test = site.builder.fcmp_unordered if symbol == "!=" else site.builder.fcmp_ordered
    return Value(BOOL, test(symbol, real_of(site, left), real_of(site, right)))


def arithmetic(site: Site, function: Any, left: Value, right: Value) -> Value:
    kinds, builder = (left.kind, right.kind), site.builder
    if function in BITWISE and kinds == (BOOL, BOOL):
        return Value(BOOL, getattr(builder, BITWISE[function])(left.bits, right.bits))
    if kinds == (BOOL, BOOL) or any(isinstance(kind, Int) and kind != INT for kind in kinds):
        raise site.refusal(
            "there is no arithmetic on two booleans, or an array's short integers; write int(...)"
        )
    if function in REAL and (FLOAT in kinds or function is operator.truediv):
        return _real_arithmetic(site, function, real_of(site, left), real_of(site, right))
    if FLOAT in kinds:
        raise site.refusal("floats have only +, -, * and /; write math.sqrt(...) or int(...)")
    first, second = index_of(site, left), index_of(site, right)
    if function in BITWISE:
        return Value(INT, getattr(builder, BITWISE[function])(first, second))
    if function in CHECKED:
        pair = getattr(builder, f"{CHECKED[function]}_with_overflow")(first, second)
        site.leave_if(builder.extract_value(pair, 1), OVERFLOW)
        return Value(INT, builder.extract_value(pair, 0))
    if function in (operator.lshift, operator.rshift):
        return Value(INT, _shift(site, function, first, second))
    if function in (operator.floordiv, operator.mod):
        return Value(INT, _divide(site, first, second)[function is operator.mod])
    raise site.refusal(f"the operator `{function.__name__}` is not compiled")


def _real_arithmetic(site: Site, function: Any, left: Any, right: Any) -> Value:
    builder = site.builder
    if function is operator.truediv:
        site.leave_if(builder.fcmp_ordered("==", right, DOUBLE(0)), "division by zero")
    result = getattr(builder, REAL[function])(left, right)
    # Where one branch gives an integer and another a float, Python may be holding the integer.
    size = builder.call(builder.module.declare_intrinsic("llvm.fabs", [DOUBLE]), [result])
    is_large = builder.fcmp_ordered(">=", size, DOUBLE(EXACT))
    is_finite = builder.fcmp_ordered("<", size, DOUBLE(math.inf))
    site.leave_if(builder.and_(is_large, is_finite), "a float is past 2**53")
    return Value(FLOAT, builder.bitcast(result, WORD))


def _shift(site: Site, function: Any, number: Any, count: Any) -> Any:
    site.leave_if(site.reaches(count, 64), "a shift is not from 0 to 63 bits")
    if function is operator.rshift:
        return site.builder.ashr(number, count)
    shifted = site.builder.shl(number, count)
    site.leave_if(site.compare("!=", site.builder.ashr(shifted, count), number), OVERFLOW)
    return shifted


def _divide(site: Site, number: Any, divisor: Any) -> tuple[Any, Any]:
    """The machine rounds towards zero, and Python rounds down."""
    builder = site.builder
    site.leave_if(site.compare("==", divisor, 0), "division by zero")
    site.leave_if(site.compare("==", number, -1 << 63), OVERFLOW)
    quotient, rest = builder.sdiv(number, divisor), builder.srem(number, divisor)
    differs = site.compare("<", builder.xor(rest, divisor), 0)
    is_high = builder.and_(site.compare("!=", rest, 0), differs)
    lowered = builder.sub(quotient, site.resize(is_high, 64))
    return lowered, site.either(is_high, builder.add(rest, divisor), rest)


def negative(site: Site, value: Value) -> Value:
    return arithmetic(site, operator.mul, value, whole(-1))


def inverted(site: Site, value: Value) -> Value:
    if value.kind == BOOL:
        raise site.refusal("write `not` for a boolean")
    return Value(INT, site.builder.not_(convert(site, value, INT).bits))


def absolute(site: Site, value: Value) -> Value:
    opposite = negative(site, value)
    if value.kind == FLOAT:
        return Value(FLOAT, site.builder.and_(value.bits, WORD((1 << 63) - 1)))
    number = index_of(site, value)
    return Value(INT, site.either(site.compare("<", number, 0), opposite.bits, number))


def to_int(site: Site, value: Value) -> Value:
    if value.kind != FLOAT:
        return Value(INT, index_of(site, value))
    is_small = compare(site, "<", absolute(site, value), whole(EXACT - 1))
    site.leave_if(site.negation(is_small).bits, "a float is past 2**53")
    return Value(INT, site.builder.fptosi(real_of(site, value), WORD))


def to_float(site: Site, value: Value) -> Value:
    if value.kind == TEXT:
        raise site.refusal("`float` of a string is not compiled; write math.inf, or the number")
    return Value(FLOAT, site.builder.bitcast(real_of(site, value), WORD))


def square_root(site: Site, value: Value) -> Value:
    site.leave_if(compare(site, "<", value, whole(0)).bits, "a square root of a negative number")
    root = site.builder.module.declare_intrinsic("llvm.sqrt", [DOUBLE])
    return Value(FLOAT, site.builder.bitcast(site.builder.call(root, [real_of(site, value)]), WORD))
