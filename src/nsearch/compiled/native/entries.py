"""Makes the `njit` functions that stand for a `@native` class's methods in one search.

Their state is a tuple of words: those of the fields that moves change. Their one argument is the
address of the rest, a record of the start state and the Python function's own data.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numba
from attrs import define, field, frozen
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock

from nsearch.compiled.native import loops
from nsearch.compiled.native.conversions import convert
from nsearch.compiled.native.inference import SharedKinds, stored_kind
from nsearch.compiled.native.kinds import FLOAT, INT, Kind, Memory, Misfit, Record, Sizes
from nsearch.compiled.native.numbers import index_of, real_of
from nsearch.compiled.native.operators import truth
from nsearch.compiled.native.program import Program
from nsearch.compiled.native.site import WORD, Operation, Site, Value, apply, undefined
from nsearch.primitives.bits import WORD_MASK
from nsearch.primitives.records import fields_of, updated
from nsearch.primitives.with_args import WithArgs

MOST_ENTRIES = 32


@define(eq=False, slots=False)
class Form:
    """One way to hold a class's states in words, and the code that has been compiled for it."""

    program: Program
    stored: tuple[str, ...]  # The fields that moves may change. The others are shared.
    examples: list[tuple[int, ...]] = field(factory=list)  # They show how wide each word may be.
    entries: list[tuple[Any, Record, Any]] = field(factory=list)

    @classmethod
    def holding(cls, states: Sequence[Any], sizes: Sizes) -> "Form":
        owner: Any = type(states[0])
        kinds, stored = {}, []
        for name, is_compared in fields_of(owner).items():
            column = [getattr(state, name) for state in states]
            if is_compared and (kind := stored_kind(column, sizes)):
                for value in column:
                    kind.encode(value, Memory())  # This may find that the sizes are too small.
                stored.append(name)
                kinds[name] = kind
            elif is_compared and (other := [each for each in column if [each] != column[:1]]):
                values = f"{column[0]!r:.60} and {other[0]!r:.60}"
                raise Misfit(f"the field `{name}` takes the values {values}; {STORABLE}")
            else:
                kinds[name] = SharedKinds(sizes).of(column[:1], name)
        state = Record(owner, tuple(kinds), tuple(kinds.values()))
        form = cls(Program(state, sizes), tuple(stored))
        form.examples += map(form.encode, states)
        fullest = form.words_in(_used_bits(state))
        for bits in (WORD_MASK, WORD_MASK >> 1, 1 << 63):  # A whole word has a sign.
            pairs = zip(fullest, form.examples[0], strict=True)
            form.examples.append(tuple(INT.decode(full & bits) or word for full, word in pairs))
        return form

    @cached_property
    def fields(self) -> list[tuple[str, Kind, range]]:
        """The name, the kind and the offset of each word, for each stored field."""
        state = self.program.state
        spans = map(range, state.offsets, state.offsets[1:], [64] * len(state.items))
        rows = zip(state.names, state.items, spans, strict=True)
        return [row for row in rows if row[0] in self.stored]

    @cached_property
    def offsets(self) -> list[int]:
        return [offset for *_, span in self.fields for offset in span]

    def encode(self, state: Any) -> tuple[int, ...]:
        if type(state) is not self.program.state.cls:
            raise Misfit(f"{state!r} is not of the start's class")
        memory = Memory()
        bits = sum(
            k.encode(getattr(state, name), memory) << at.start for name, k, at in self.fields
        )
        return self.words_in(bits)

    def words_in(self, bits: int) -> tuple[int, ...]:
        return tuple(INT.decode(bits >> offset & WORD_MASK) for offset in self.offsets)

    def decode(self, start: Any, words: Sequence[int]) -> Any:
        bits = sum((word & WORD_MASK) << at for word, at in zip(words, self.offsets, strict=True))
        changes = {
            name: kind.decode(bits >> span.start & (1 << kind.width) - 1)
            for name, kind, span in self.fields
        }
        return updated(start, **changes)

    @cached_property
    def shared_mask(self) -> int:
        every_bit = (1 << self.program.state.width) - 1
        return every_bit - sum(WORD_MASK << offset for offset in self.offsets)

    def entry(self, role: Any, function: Any, start: "Start") -> WithArgs | None:
        """Return the `njit` function for a role, if there is one, with the data for this search."""
        for known_role, kind, compiled in self.entries:
            if known_role is role:
                with suppress(Misfit):
                    own = kind.items[1].encode(function, start.memory)
                    bits = start.bits | own << kind.offsets[1]
                    data = Data(start.memory.store(bits.to_bytes(kind.stride, "little")))
                    data.form, data.start, data.function = self, start, function
                    data.kind, data.bits = kind, bits
                    return WithArgs(compiled, (data,))
        return None

    def new_entry(self, role: Any, function: Any, start: "Start") -> WithArgs:
        program = self.program
        callee = SharedKinds(program.sizes, program.state).of([function], _name_of(function))
        callee.encode(function, start.memory)
        kind = Record(tuple, (0, 1), (program.state, callee))
        compiled = role(Entry(self, kind, place_of(function)))
        self.entries = [(role, kind, compiled), *self.entries][:MOST_ENTRIES]
        entry = self.entry(role, function, start)
        assert entry is not None
        return entry


class Start:
    """A state whose shared data has been laid out in memory, for one search."""

    def __init__(self, form: Form, state: Any) -> None:
        self.state, self.memory = state, Memory()
        self.bits = form.program.state.encode(state, self.memory)


def _used_bits(kind: Kind) -> int:
    """Mark the bits of sets, sequences and enums. How large a number gets is left to a sample."""
    if isinstance(kind, Record):
        return sum(
            _used_bits(item) << at for item, at in zip(kind.items, kind.offsets, strict=False)
        )
    return 0 if kind == INT else (1 << kind.width) - 1


def _name_of(function: Any) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def place_of(function: Any) -> str:
    code = getattr(function, "__code__", None)
    return (
        f"line {code.co_firstlineno} of {code.co_filename}" if code else f"`{_name_of(function)}`"
    )


class Data(int):
    """The address that compiled code is given, with all that the interpreter needs instead."""

    form: Form
    start: Start
    function: Any
    kind: Record
    bits: int

    def is_current(self) -> bool:
        """Tell whether the lists, dicts and globals are still as they were copied."""
        with suppress(Misfit):
            bits = self.kind.encode((self.start.state, self.function), self.start.memory)
            return bits == self.bits and self.form.program.is_current()
        return False

    def call(self, words: Sequence[int]) -> Any:
        return self.function(self.form.decode(self.start.state, words))


@frozen
class Entry:
    """The rules that lead from words to a user's function, and from its result back."""

    form: Form
    data: Record
    place: str

    def operation(self, rule: Any, in_python: Any, *given: Any) -> Any:
        """Run the rule once here, so that all it calls is compiled before any search begins."""
        operation = Operation(rule, self.form.program, self.place)
        operation.in_python = in_python
        builder = Site.for_scratch(self.form.program, self.place).builder
        with global_compiler_lock:
            return operation, operation.run(builder, None, given, map(undefined, given)).kind

    def caller(self, finish: Callable[[Site, Value], Value]) -> Any:
        def rule(site: Site, words: Value, address: Value) -> Value:
            start, callee = site.items(site.load(address.bits, self.data))
            items = [Value(INT, word) for word in cgutils.unpack_tuple(site.builder, words.bits)]
            shared = site.builder.and_(start.bits, start.bits.type(self.form.shared_mask))
            bits = site.builder.or_(shared, site.joined(items, self.form.offsets, start.kind))
            return finish(site, site.program.call(site, callee, Value(start.kind, bits)))

        return self.operation(rule, lambda words, data: data.call(words), self.words, types.int64)

    @property
    def words(self) -> Any:
        return types.UniTuple(types.int64, len(self.form.offsets))

    def stored_successor(self, site: Site, triple: Value, address: Value) -> Value:
        builder, state = site.builder, self.form.program.state
        if not (isinstance(triple.kind, Record) and len(triple.kind.items) == 3):
            raise site.refusal("each successor must be (move, next_state, cost)", triple)
        _, child, cost = site.items(triple)
        child, cost = convert(site, child, state), _number(site, cost)
        before = site.items(site.load(address.bits, state))
        for name, old, new in zip(state.names, before, site.items(child), strict=True):
            if name not in self.form.stored:
                reason = f"a move changes the shared field `{name}`; {STORABLE}"
                site.leave_if(site.compare("!=", old.bits, new.bits), reason)
        words = [site.cut(child.bits, offset, INT).bits for offset in self.form.offsets]
        items = [WORD(0), cgutils.pack_array(builder, words), cost.bits]
        result = types.Tuple([types.int64, self.words, cost.kind])
        return Value(result, cgutils.pack_struct(builder, items))


STORABLE = (
    "only integers, booleans, enums, bytes, tuples and frozensets of integers may change, in "
    "fields that equality looks at"
)


def _number(site: Site, value: Value) -> Value:
    if value.kind == FLOAT:
        return Value(types.float64, real_of(site, value))
    return Value(types.int64, index_of(site, value))


def moves(entry: Entry) -> Any:
    def in_python(triple: Any, data: Data) -> Any:
        return triple[0], data.form.encode(triple[1]), triple[2]

    begin, iterator = entry.caller(loops.iterate_in_order)
    store, _ = entry.operation(entry.stored_successor, in_python, iterator.yield_type, types.int64)

    def successors(words: Any, data: int) -> Iterator[Any]:
        for triple in apply(begin, words, data):
            yield apply(store, triple, data)

    return numba.njit(successors)


def goal_test(entry: Entry) -> Any:
    test, _ = entry.caller(lambda site, verdict: Value(types.boolean, truth(site, verdict).bits))
    return numba.njit(lambda words, data: apply(test, words, data))


def estimate(entry: Entry) -> Any:
    call, _ = entry.caller(_number)
    return numba.njit(lambda words, data: apply(call, words, data))
