"""What a rule works with, and how numba is made to call it.

A rule is `rule(site, *values) -> Value`. It is run once on scratch code, to learn the kind of its
result while numba infers types, and once more to emit the real code.
"""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple, Protocol

from attrs import frozen
from llvmlite import ir
from numba import types
from numba.core.datamodel import default_manager
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, models, register_model

from nsearch.compiled.native.kinds import (
    BOOL,
    INT,
    LABEL,
    LIMITS,
    TEXT,
    Kind,
    Known,
    Lookup,
    Opaque,
    Outgrown,
    Record,
    Sizes,
)
from nsearch.primitives.markers import CannotCompile

WORD = ir.IntType(64)
GENERAL_ADVICE = "write it with what the manual lists under 'Compile your own class'"


class LeftSubset(Exception):
    """Compiled code met a value for which only Python has the answer, or the error."""


class Value(NamedTuple):
    kind: Any  # A `Kind`, or the numba type of an iterator.
    bits: Any


class Compiler(Protocol):
    @property
    def sizes(self) -> Sizes: ...
    @property
    def state(self) -> Record: ...
    def constant(self, read: Callable[[], Any], name: str, watch: bool) -> Value: ...
    def call(self, site: "Site", callee: Value, /, *args: Value, **named: Value) -> Value: ...
    def has_no_order(self, kind: Any) -> bool: ...
    def common(self, first: Kind, second: Kind) -> Kind: ...


def integer_for(kind: Kind) -> Any:
    return ir.IntType(max(1, kind.width))


def whole(number: int) -> Value:
    return Value(INT, WORD(number))


def blank(kind: Kind) -> Value:
    return Value(kind, integer_for(kind)(0))


NONE = blank(Known(None))


@frozen
class Site:
    """One place in a user's code. Without a `context`, the code that is emitted is thrown away."""

    program: Compiler
    place: str
    builder: Any
    context: Any = None

    @classmethod
    def for_scratch(cls, program: Compiler, place: str) -> "Site":
        function = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), []), "scratch")
        return cls(program, place, ir.IRBuilder(function.append_basic_block()))

    @property
    def sizes(self) -> Sizes:
        return self.program.sizes

    def refusal(self, reason: str, *values: Value) -> CannotCompile | Outgrown:
        """A value that has few uses, or none, is the likelier cause, and has its own remedy."""
        kinds = [LABEL if value.kind == TEXT else value.kind for value in values]
        has_wide_set = any(isinstance(kind, Lookup) and kind.cls is not dict for kind in kinds)
        if has_wide_set and self.sizes.members < LIMITS["members"][0]:
            return Outgrown("members", 2 * self.sizes.members)  # As bits, it has every operator.
        reasons = (kind.reason for kind in kinds if isinstance(kind, Opaque))
        reason, _, advice = next(reasons, reason).partition("; ")
        return CannotCompile(f"{self.place}: {reason}; {advice or GENERAL_ADVICE}")

    def leave_if(self, condition: Any, reason: str) -> None:
        self._raise_if(condition, LeftSubset, f"{self.place}: {reason}")

    def outgrow_if(self, condition: Any, size: str) -> None:
        self._raise_if(condition, Outgrown, size, 0)

    def _raise_if(self, condition: Any, error: type, *arguments: Any) -> None:
        if self.context:
            with self.builder.if_then(condition, likely=False):
                self.context.call_conv.return_user_exc(self.builder, error, arguments)

    def constant(self, read: Callable[[], Any], name: str) -> Value:
        """Compile in what `read` returns. The code is dropped if that ever changes."""
        return self.program.constant(read, name, watch=self.context is not None)

    def function(self, function: Callable[..., Any]) -> Value:
        return self.program.constant(lambda: function, function.__name__, watch=False)

    def run(self, function: Callable[..., Any], *args: Value) -> Value:
        """Call a function of the library."""
        return self.program.call(self, self.function(function), *args)

    def resize(self, bits: Any, width: int, signed: bool = False) -> Any:
        if bits.type.width > max(1, width):
            return self.builder.trunc(bits, ir.IntType(max(1, width)))
        return (self.builder.sext if signed else self.builder.zext)(bits, ir.IntType(max(1, width)))

    def cut(self, bits: Any, offset: int, kind: Kind) -> Value:
        if not kind.width:
            return blank(kind)
        return Value(kind, self.resize(self.builder.lshr(bits, bits.type(offset)), kind.width))

    def items(self, record: Value) -> list[Value]:
        rows = zip(record.kind.offsets, record.kind.items, strict=False)
        return [self.cut(record.bits, offset, kind) for offset, kind in rows]

    def record(self, cls: Any, items: Any, names: Any = None, is_tight: bool = False) -> Value:
        if not all(isinstance(item.kind, Kind) for item in items):
            raise self.refusal("pass a generator straight to `for`, `sum`, `tuple` or the like")
        kinds = tuple(item.kind for item in items)
        kind = Record(cls, tuple(names or range(len(items))), kinds, is_tight)
        return Value(kind, self.joined(items, kind.offsets, kind))

    def joined(self, items: Any, offsets: Any, kind: Kind) -> Any:
        bits = blank(kind).bits
        for item, offset in zip(items, offsets, strict=False):
            if item.kind.width:
                part = self.resize(item.bits, kind.width)
                bits = self.builder.or_(bits, self.builder.shl(part, bits.type(offset)))
        return bits

    def load(self, address: Any, kind: Kind) -> Value:
        """Shared data does not change while compiled code runs, so a load may leave its loop."""
        if not kind.width:
            return blank(kind)
        pointer = self.builder.inttoptr(address, ir.IntType(8 * kind.stride).as_pointer())
        loaded = self.builder.load(pointer, align=1)
        loaded.set_metadata("invariant.load", self.builder.module.add_metadata([]))
        return Value(kind, self.resize(loaded, kind.width))

    def compare(self, symbol: str, left: Any, right: Any) -> Any:
        return self.builder.icmp_signed(symbol, left, _like(left, right))

    def reaches(self, index: Any, limit: Any) -> Any:
        """Tell whether the index is negative, or at the limit or past it."""
        return self.builder.icmp_unsigned(">=", index, _like(index, limit))

    def either(self, condition: Any, first: Any, second: Any) -> Any:
        return self.builder.select(condition, first, _like(first, second))

    def negation(self, truth: Value) -> Value:
        return Value(BOOL, self.builder.not_(truth.bits))


def _like(bits: Any, number: Any) -> Any:
    return bits.type(number) if isinstance(number, int) else number


class Packed(types.Type):
    """The numba type of every value but an iterator. `conversions` says how two of them meet."""

    def __init__(self, kind: Kind, program: Compiler) -> None:
        self.kind, self.program = kind, program
        super().__init__(f"{type(kind).__name__}{hash(kind) & 0xFFFFFFFFFFFF:x}")

    @property
    def key(self) -> Any:
        return self.kind, id(self.program)

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, Packed):
            return Packed(self.program.common(self.kind, other.kind), self.program)
        return None


@lower_cast(Packed, types.Boolean)
def _branch_on(context: Any, builder: Any, given: Packed, wanted: Any, bits: Any) -> Any:
    return bits  # Numba calls `bool` on a condition first.


@register_model(Packed)
class _PackedModel(models.PrimitiveModel):
    def __init__(self, manager: Any, packed: Packed) -> None:
        super().__init__(manager, packed, integer_for(packed.kind))

    def get_data_type(self) -> Any:
        """A generator that Python holds is aligned to 8 bytes, and a long integer expects 16."""
        return ir.LiteralStructType([self.be_type], packed=True)

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.insert_value(self.get_data_type()(ir.Undefined), value, 0)

    def from_data(self, builder: Any, value: Any) -> Any:
        return builder.extract_value(value, 0)


def kind_in(numba_type: Any) -> Any:
    return numba_type.kind if isinstance(numba_type, Packed) else numba_type


def type_for(kind: Any, program: Compiler) -> Any:
    return Packed(kind, program) if isinstance(kind, Kind) else kind


def undefined(numba_type: Any) -> Any:
    return default_manager[numba_type].get_value_type()(ir.Undefined)


class Operation(types.Dummy):
    """A rule at one place. Compiled code runs it with `apply(operation, *arguments)`."""

    numbers = count()
    in_python: Callable[..., Any]  # Only those that `source` makes are ever interpreted.

    def __init__(self, rule: Callable[..., Value], program: Compiler, place: str) -> None:
        self.rule, self.program, self.place = rule, program, place
        super().__init__(f"Operation{next(self.numbers)}")

    def run(self, builder: Any, context: Any, numba_types: Any, args: Any) -> Value:
        values = map(Value, map(kind_in, numba_types), args)
        return self.rule(Site(self.program, self.place, builder, context), *values)


def apply(operation: Operation, *arguments: Any) -> Any:
    return operation.in_python(*arguments)


@infer_global(apply)
class _ApplyTemplate(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        operation, given = args[0].instance_type, args[1:]
        builder = Site.for_scratch(operation.program, operation.place).builder
        result = operation.run(builder, None, given, map(undefined, given))
        return type_for(result.kind, operation.program)(*args)


@lower_builtin(apply, types.TypeRef, types.VarArg(types.Any))
def _apply(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return signature.args[0].instance_type.run(builder, context, signature.args[1:], args[1:]).bits
