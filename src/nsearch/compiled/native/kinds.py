"""What the bits of a compiled value mean, and the way between them and Python's objects.

`encode` raises `Misfit` for an object of another kind. Only the kinds that a state may hold can
`decode`. The first item of anything is in its lowest bits, and unused bits are 0.
"""

import struct
from enum import Enum
from functools import cached_property, partial
from itertools import accumulate
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

import numpy as np
from attrs import define, evolve, field, frozen

from nsearch.primitives.records import fields_of, has_own_operators, is_named_tuple
from nsearch.primitives.with_args import WithArgs

LENGTH_BITS = 8
LONGEST = (1 << LENGTH_BITS) - 1
INTEGERS = {int, bool, np.int64}  # Numpy's narrower integers wrap round, so they are not these.


class Misfit(ValueError):
    """An object is not of the kind that was expected."""


class Outgrown(Misfit):
    """A value needs more room. The arguments name a field of `Sizes` and what it must reach."""


@define
class Memory:
    """Keeps shared data alive. Equal data is kept once, and so has equal bits."""

    blocks: dict[Any, Any] = field(factory=dict)

    def store(self, data: bytes) -> int:
        return int(np.frombuffer(self.blocks.setdefault(data, data), "u1").ctypes.data)

    def borrow(self, array: Any) -> int:
        if not array.flags.c_contiguous:
            return self.store(array.tobytes())
        return int(self.blocks.setdefault(array.ctypes.data, array).ctypes.data)


class Kind:
    cls: Any = None  # The class that such a value has in Python.

    @property
    def width(self) -> int:
        return 0

    @property
    def stride(self) -> int:
        return -(-self.width // 8)

    def encode(self, value: Any, memory: Memory) -> int:
        raise Misfit

    def decode(self, bits: int) -> Any:
        raise NotImplementedError

    def __str__(self) -> str:
        return f"`{getattr(self.cls, '__name__', 'function')}`"


def _require(condition: object) -> None:
    if not condition:
        raise Misfit


@frozen
class Opaque(Kind):
    """A value that may be passed on or given as a move, and for nothing else."""

    reason: str

    def encode(self, value: Any, memory: Memory) -> int:
        return 0


@frozen
class Known(Kind):
    """None, a class, a module or a built-in function: known when compiling, so it has no bits."""

    value: Any

    def encode(self, value: Any, memory: Memory) -> int:
        _require(value is self.value)
        return 0

    def __str__(self) -> str:
        return f"`{getattr(self.value, '__name__', self.value)}`"


@frozen
class Int(Kind):
    width: int = 64
    signed: bool = True
    cls: Any = int

    def encode(self, value: Any, memory: Memory) -> int:
        _require(type(value) in INTEGERS)
        if value < 0 and not self.signed:
            raise Outgrown("sign_bits", 1)
        if (needed := max(int(value), ~int(value)).bit_length() + self.signed) > self.width:
            raise Outgrown("item_bits", needed)
        return int(value) & (1 << self.width) - 1

    def decode(self, bits: int) -> int:
        return bits - (bits >> self.width - 1 << self.width) * self.signed


@frozen
class Bool(Kind):
    cls, width = bool, 1

    def encode(self, value: Any, memory: Memory) -> int:
        _require(isinstance(value, bool | np.bool_))
        return int(value)

    def decode(self, bits: int) -> bool:
        return bool(bits)


@frozen
class Float(Kind):
    cls, width = float, 64

    def encode(self, value: Any, memory: Memory) -> int:
        _require(isinstance(value, float) or (type(value) is int and abs(value) < 1 << 32))
        return int.from_bytes(struct.pack("<d", value), "little")


@frozen
class Text(Kind):
    """A string, of which only the length is kept. That is enough to name moves."""

    cls, width = str, 64

    def encode(self, value: Any, memory: Memory) -> int:
        _require(type(value) is str)
        return len(value)


INT, BYTE, BOOL, FLOAT, TEXT = Int(), Int(8, signed=False), Bool(), Float(), Text()
LABEL = Opaque("a string can only name a move; write bytes or an enum, or an f-string for a move")


@frozen
class Member(Kind):
    """A member of an enum, as its place among the others."""

    cls: type[Enum]

    @property
    def width(self) -> int:
        return len(self.cls).bit_length()

    def encode(self, value: Any, memory: Memory) -> int:
        _require(isinstance(value, Enum) and value in list(self.cls) and type(value) is self.cls)
        return list(self.cls).index(value)

    def decode(self, bits: int) -> Enum:
        return list(self.cls)[bits]


@frozen
class Set(Kind):
    """A bit for each integer from 0 up. With `cls=list` it is what `sorted` makes of a set."""

    cls: Any
    width: int

    def encode(self, value: Any, memory: Memory) -> int:
        _require(type(value) is self.cls and set(map(type, value)) <= INTEGERS)
        _require(min(value, default=0) >= 0)
        if max(value, default=0) >= self.width:
            raise Outgrown("members", int(max(value)) + 1)
        return sum(1 << int(member) for member in value)

    def decode(self, bits: int) -> frozenset[int]:
        return frozenset(member for member in range(bits.bit_length()) if bits >> member & 1)


@frozen(cache_hash=True)
class Sequence(Kind):
    """A short tuple or bytes: its length, and then its items. One that `is_full` has no length."""

    cls: type
    item: Kind
    capacity: int
    is_full: bool = False

    @property
    def start(self) -> int:
        return 0 if self.is_full else LENGTH_BITS

    @property
    def width(self) -> int:
        return self.start + self.capacity * self.item.width

    def encode(self, value: Any, memory: Memory) -> int:
        _require(type(value) is self.cls)
        if len(value) > self.capacity or (self.is_full and len(value) < self.capacity):
            raise Outgrown("length", len(value))
        item, width = self.item, self.item.width
        items = sum(item.encode(each, memory) << place * width for place, each in enumerate(value))
        return items if self.is_full else items << LENGTH_BITS | len(value)

    def decode(self, bits: int) -> Any:
        length, width = self.capacity if self.is_full else bits & LONGEST, self.item.width
        starts = range(self.start, self.start + length * width, width)
        return self.cls(self.item.decode(bits >> start & (1 << width) - 1) for start in starts)


@frozen
class Code:
    """A function apart from its free variables and defaults, which are data."""

    code: CodeType
    namespace: dict[str, Any] = field(eq=id)
    file: str = field(default="")  # Equal code may come from two files.


def _contents(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # The variable has no value yet.
        return cell


def _hides_class_attribute(value: Any) -> bool:
    """Compiled code reads from the class whatever is not a field."""
    cls: Any = type(value)
    others = (name for name in getattr(value, "__dict__", ()) if name not in fields_of(cls))
    return any(
        hasattr(cls, name) and not isinstance(getattr(cls, name), cached_property)
        for name in others
    )


def parts_of(value: Any) -> tuple[Any, dict[Any, Any]] | None:
    """Return the `cls` and the items that an object has as a `Record`, if it can be one."""
    cls: Any = type(value)
    if isinstance(value, WithArgs):
        return WithArgs, dict(enumerate((value.function, *value.args)))
    if (names := fields_of(cls)) and not _hides_class_attribute(value):
        return cls, {name: getattr(value, name, None) for name in names}
    if cls is tuple:
        return cls, dict(enumerate(value))
    if cls is FunctionType:
        code = value.__code__
        cells = zip(code.co_freevars, value.__closure__ or (), strict=True)
        parameters = reversed(code.co_varnames[: code.co_argcount])
        defaults = zip(parameters, reversed(value.__defaults__ or ()), strict=False)
        items = {name: _contents(cell) for name, cell in cells} | dict(defaults)
        return Code(code, value.__globals__, code.co_filename), items | (value.__kwdefaults__ or {})
    if cls is MethodType:
        return partial, {0: value.__func__, 1: value.__self__}
    if cls is partial:
        return partial, dict(enumerate((value.func, *value.args))) | value.keywords
    return None


@frozen(cache_hash=True, slots=False)
class Record(Kind):
    """A fixed row of values: a tuple, an object's fields, a `range`, a function with its data.

    Each item starts a new word, so that reading it is free, unless the record `is_tight`.
    """

    cls: Any
    names: tuple[Any, ...]
    items: tuple[Kind, ...]
    is_tight: bool = False

    @cached_property
    def offsets(self) -> list[int]:
        unit = 1 if self.is_tight else 64
        return [0, *accumulate(-(-item.width // unit) * unit for item in self.items)]

    @property
    def width(self) -> int:
        return self.offsets[-1]

    @property
    def is_tuple(self) -> bool:
        return self.cls is tuple or (is_named_tuple(self.cls) and not has_own_operators(self.cls))

    def encode(self, value: Any, memory: Memory) -> int:
        cls, parts = parts_of(value) or (None, {})
        _require(cls == self.cls)
        if tuple(parts) != self.names:
            raise Outgrown("length", len(parts)) if cls is tuple else Misfit
        rows = zip(self.items, parts.values(), self.offsets, strict=False)
        return sum(item.encode(part, memory) << offset for item, part, offset in rows)

    def decode(self, bits: int) -> Any:
        rows = zip(self.items, self.offsets, strict=False)
        items = [item.decode(bits >> offset & (1 << item.width) - 1) for item, offset in rows]
        return tuple.__new__(self.cls, items)


@frozen(cache_hash=True)
class Pointer(Kind):
    """The address of a record of shared data."""

    target: Record
    width = 64

    @property
    def cls(self) -> Any:
        return self.target.cls

    def encode(self, value: Any, memory: Memory) -> int:
        bits = self.target.encode(value, memory)
        return memory.store(bits.to_bytes(self.target.stride, "little"))


@frozen(cache_hash=True)
class Table(Kind):
    """A shared sequence of any length: a word for its address, and one for its length."""

    cls: type
    item: Kind
    width = 128

    def encode(self, value: Any, memory: Memory) -> int:
        _require(type(value) is self.cls)
        return self._address(value, memory) | len(value) << 64

    def _address(self, value: Any, memory: Memory) -> int:
        item = self.item
        if self.cls is bytes:
            return memory.store(value)
        if self.cls is np.ndarray and not isinstance(item, Table):
            _require(value.ndim == 1 and item == kind_of_dtype(value.dtype))
            return memory.borrow(value)
        if item == INT and set(map(type, value)) <= INTEGERS:
            try:
                return memory.store(struct.pack(f"<{len(value)}q", *value))
            except struct.error:
                raise Misfit from None
        encoded = (item.encode(each, memory).to_bytes(item.stride, "little") for each in value)
        return memory.store(b"".join(encoded))


def kind_of_dtype(dtype: Any) -> Kind:
    if dtype.isnative and dtype.kind in "iu" and dtype != np.uint64:
        return INT if dtype == np.int64 else Int(8 * dtype.itemsize, dtype.kind == "i", dtype.type)
    refused = Opaque(f"an array of {dtype} does not compile; use int64, float64 or bool")
    return {np.dtype(bool): BOOL, np.dtype(float): FLOAT}.get(dtype, refused)


@frozen(cache_hash=True)
class Lookup(Kind):
    """A shared dict or large set of integers: the lowest key, and a row for each key from it up."""

    cls: Any
    item: Kind
    width = 192

    @property
    def row(self) -> Record:
        return Record(tuple, (0, 1), (self.item, BOOL))  # The value, and whether there is one.

    def encode(self, value: Any, memory: Memory) -> int:
        _require(type(value) is self.cls and set(map(type, value)) <= INTEGERS)
        lowest, highest = int(min(value, default=0)), int(max(value, default=0))
        _require(highest - lowest < 4096 + 64 * len(value))
        row, rows = self.row, [bytes(self.row.stride)] * (highest - lowest + 1)
        for key in value:
            item = self.item.encode(value[key], memory) if self.cls is dict else 0
            rows[key - lowest] = (item | 1 << row.offsets[1]).to_bytes(row.stride, "little")
        return memory.store(b"".join(rows)) | len(rows) << 64 | INT.encode(lowest, memory) << 128


@frozen
class Sizes:
    """The room that is made for the sets and sequences of one puzzle."""

    members: int = 32
    length: int = 8
    rows: int = 4  # The length of a sequence whose items are not numbers.
    item_bits: int = 1
    sign_bits: int = 0
    lengths_vary: bool = False

    def sequence(self, cls: type, item: Kind) -> Sequence:
        """Return the kind of a sequence that compiled code makes."""
        is_number = isinstance(item, Int | Bool | Member)
        slot = BYTE if cls is bytes else self.narrow(item)
        return Sequence(cls, slot, self.length if is_number else self.rows)

    def narrow(self, kind: Kind) -> Kind:
        """Return the kind that a value has as an item of such a sequence."""
        match kind:
            case Int():
                return Int(self.item_bits, signed=bool(self.sign_bits) or self.item_bits == 64)
            case Record():
                return evolve(kind, items=tuple(map(self.narrow, kind.items)), is_tight=True)
            case Sequence():
                return self.sequence(kind.cls, kind.item)
        return kind


LIMITS = {
    "members": (4096, "a set holds a number past 4,095; number its members from 0 up"),
    "length": (LONGEST, f"a sequence has more than {LONGEST} items"),
    "rows": (64, "a sequence has more than 64 items that are not numbers"),
    "item_bits": (64, "an integer has more than 64 bits"),
    "sign_bits": (1, ""),
}
