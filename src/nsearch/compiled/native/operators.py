"""Chooses the rule for an operator from the kinds of its operands."""

import operator
from functools import reduce
from typing import Any

from nsearch.compiled.native import library, numbers, sequences, sets
from nsearch.compiled.native.conversions import convert, sequence_for
from nsearch.compiled.native.kinds import (
    BOOL,
    FLOAT,
    INT,
    LABEL,
    TEXT,
    Kind,
    Lookup,
    Member,
    Opaque,
    Record,
    Sequence,
    Set,
    Table,
)
from nsearch.compiled.native.numbers import COMPARISONS, is_number
from nsearch.compiled.native.site import NONE, Site, Value, blank, whole
from nsearch.primitives.records import compares_its_fields, fields_of

TRUE, FALSE = Value(BOOL, blank(BOOL).bits.type(1)), blank(BOOL)


def family(value: Value) -> Any:
    """Return `tuple`, `bytes` or `list` for a value that Python compares as one, or else None."""
    if isinstance(value.kind, Record) and value.kind.is_tuple:
        return tuple
    is_row = isinstance(value.kind, Sequence | Table) and value.kind.cls in (tuple, bytes, list)
    return value.kind.cls if is_row else None


def binary(function: Any, site: Site, left: Value, right: Value) -> Value:
    if function in (operator.is_, operator.is_not, operator.eq, operator.ne, operator.contains):
        test = {operator.eq: equal, operator.ne: equal, operator.contains: contains}
        result = test.get(function, _identical)(site, left, right)
        return site.negation(result) if function in (operator.ne, operator.is_not) else result
    if is_number(left) and is_number(right):
        if function in COMPARISONS:
            return numbers.compare(site, COMPARISONS[function], left, right)
        if function is operator.pow and FLOAT not in (left.kind, right.kind):
            return site.run(library.power, convert(site, left, INT), convert(site, right, INT))
        return numbers.arithmetic(site, function, left, right)
    if sets.is_set(left) and sets.is_set(right):
        return sets.combine(site, function, left, right)
    if function in (operator.add, operator.mod) and {left.kind, right.kind} & {TEXT, LABEL}:
        return blank(LABEL)
    if family(left) and function is operator.add:
        return sequences.join(site, left, right)
    if function is operator.mul and (family(left) or family(right)):
        return site.run(library.repeated, *((left, right) if family(left) else (right, left)))
    if family(left) and family(left) is family(right) and function in COMPARISONS:
        return _ordered(function, site, left, right)
    operation = f"`{function.__name__}` of {left.kind} and {right.kind}"
    raise site.refusal(f"{operation} is not compiled", left, right)


def _ordered(function: Any, site: Site, left: Value, right: Value) -> Value:
    """The first items that differ decide. Those of two records need not be of one type."""
    if not (isinstance(left.kind, Record) and isinstance(right.kind, Record)):
        return binary(function, site, site.run(library.order_of, left, right), whole(0))
    result = TRUE if function(len(left.kind.items), len(right.kind.items)) else FALSE
    for pair in reversed(list(zip(site.items(left), site.items(right), strict=False))):
        is_tied, verdict = equal(site, *pair), binary(function, site, *pair)
        result = Value(BOOL, site.either(is_tied.bits, result.bits, verdict.bits))
    return result


def in_place(function: Any, site: Site, left: Value, right: Value) -> Value:
    if getattr(left.kind, "cls", None) in (set, list):
        raise site.refusal(f"compiled code cannot change a {left.kind}; use a frozenset or a tuple")
    return binary(function, site, left, right)


def _identical(site: Site, left: Value, right: Value) -> Value:
    kinds = left.kind, right.kind
    if NONE.kind in kinds and not any(isinstance(kind, Opaque) for kind in kinds):
        return TRUE if left.kind == right.kind else FALSE
    if not (isinstance(left.kind, Member) and left.kind == right.kind):
        raise site.refusal(
            "`is` compiles only for None and the members of an enum; write ==", left, right
        )
    return equal(site, left, right)


def equal(site: Site, left: Value, right: Value) -> Value:
    match left.kind, right.kind:
        case _ if is_number(left) and is_number(right):
            return numbers.compare(site, "==", left, right)
        case (Member(), Member()) if left.kind == right.kind:
            return Value(BOOL, site.compare("==", left.bits, right.bits))
        case (Set(), Set()) if sets.is_set(left) == sets.is_set(right):
            return Value(BOOL, site.compare("==", left.bits, right.bits))
        case (Record(), Record()) if _have_like_fields(left.kind, right.kind):
            compared = fields_of(left.kind.cls)
            rows = zip(left.kind.names, site.items(left), site.items(right), strict=True)
            tests = [equal(site, *pair).bits for name, *pair in rows if compared.get(name, True)]
            return Value(BOOL, reduce(site.builder.and_, tests, TRUE.bits))
        case (Sequence(), Sequence()) if kind := sequence_for(site.sizes, left.kind, right.kind):
            first, second = convert(site, left, kind), convert(site, right, kind)
            return Value(BOOL, site.compare("==", first.bits, second.bits))
        case _ if family(left) and family(left) is family(right):
            return site.run(library.are_equal, left, right)
    raise site.refusal(f"compiled code cannot compare {left.kind} with {right.kind}", left, right)


def _have_like_fields(first: Record, second: Record) -> bool:
    kinds = first, second
    if not all(k.cls is tuple or (fields_of(k.cls) and compares_its_fields(k.cls)) for k in kinds):
        return False
    are_tuples = first.is_tuple and second.is_tuple and len(first.items) == len(second.items)
    return are_tuples or first.cls is second.cls is not tuple


def contains(site: Site, container: Value, item: Value) -> Value:
    if isinstance(container.kind, Set):
        return sets.has_member(site, container, item)
    if isinstance(container.kind, Lookup):
        return sequences.look_up(site, container, item)[1]
    if getattr(container.kind, "cls", None) is range:
        number = Value(INT, numbers.index_of(site, item))
        return site.run(library.is_in_range, number, *site.items(container))
    if not family(container):
        raise site.refusal(f"`in` is not compiled for {container.kind}", container)
    find = library.find_part if family(container) is bytes else library.find
    return numbers.compare(site, ">=", site.run(find, container, item), whole(0))


def truth(site: Site, value: Value) -> Value:
    kind = value.kind
    if is_number(value):
        return numbers.compare(site, "!=", value, whole(0))
    if isinstance(kind, Set):
        return Value(BOOL, site.compare("!=", value.bits, 0))
    if kind == NONE.kind:
        return FALSE
    if not (isinstance(kind, Kind) and (family(value) or kind.cls is range)):
        raise site.refusal(f"compiled code cannot take {kind} for true or false", value)
    return Value(BOOL, site.compare("!=", sequences.length_of(site, value), 0))


UNARY = {
    operator.not_: lambda site, value: site.negation(truth(site, value)),
    operator.neg: numbers.negative,
    operator.pos: lambda site, value: numbers.arithmetic(site, operator.mul, value, whole(1)),
    operator.invert: numbers.inverted,
}
