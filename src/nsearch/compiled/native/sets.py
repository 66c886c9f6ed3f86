"""The rules for sets of small integers, which are rows of bits."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from nsearch.compiled.native.kinds import BOOL, INT, Set
from nsearch.compiled.native.numbers import BITWISE, COMPARISONS, index_of
from nsearch.compiled.native.site import Site, Value, blank


def is_set(value: Value) -> bool:
    return isinstance(value.kind, Set) and value.kind.cls is not list


def set_of(site: Site, *members: Value) -> Value:
    kind, bits = Set(set, site.sizes.members), blank(Set(set, site.sizes.members)).bits
    for member in members:
        if member.kind != INT:
            raise site.refusal(
                f"a set holds integers, not {member.kind}; number them, or write a tuple", member
            )
        site.leave_if(
            site.compare("<", member.bits, 0), "a set holds a negative number; write a tuple"
        )
        site.outgrow_if(site.reaches(member.bits, kind.width), "members")
        bit = site.builder.shl(bits.type(1), site.resize(member.bits, kind.width))
        bits = site.builder.or_(bits, bit)
    return Value(kind, bits)


def has_member(site: Site, members: Value, value: Value) -> Value:
    number, width = index_of(site, value), members.kind.width
    is_outside = site.reaches(number, width)
    shift = site.resize(site.builder.and_(number, number.type(width - 1)), width)
    bit = site.resize(site.builder.lshr(members.bits, shift), 1)
    return Value(BOOL, site.builder.and_(bit, site.builder.not_(is_outside)))


def combine(site: Site, function: Any, left: Value, right: Value) -> Value:
    builder = site.builder
    if function in BITWISE:
        return Value(left.kind, getattr(builder, BITWISE[function])(left.bits, right.bits))
    if function is operator.sub:
        return Value(left.kind, builder.and_(left.bits, builder.not_(right.bits)))
    if (symbol := COMPARISONS.get(function)) is None:
        raise site.refusal(f"sets have no operator `{function.__name__}`")
    part = left if symbol.startswith("<") else right
    is_within = site.compare("==", builder.and_(left.bits, right.bits), part.bits)
    differ = site.compare("!=", left.bits, right.bits)
    return Value(BOOL, is_within if symbol.endswith("=") else builder.and_(is_within, differ))


def size_of(site: Site, members: Value) -> Value:
    return Value(INT, site.resize(site.builder.ctpop(members.bits), 64))


def member_at(site: Site, members: Value, index: Any) -> Value:
    """Return the member that has `index` lower ones."""
    builder = site.builder
    left = cgutils.alloca_once_value(builder, members.bits)
    with cgutils.for_range(builder, index):
        builder.store(take_lowest(site, builder.load(left))[1], left)
    return take_lowest(site, builder.load(left))[0]


def take_lowest(site: Site, members: Any) -> tuple[Value, Any]:
    """Return the lowest member, and the others."""
    builder = site.builder
    lowest = site.resize(builder.cttz(members, ir.IntType(1)(0)), 64)
    return Value(INT, lowest), builder.and_(members, builder.sub(members, members.type(1)))
