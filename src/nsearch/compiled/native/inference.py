"""Chooses kinds from examples: for the fields of a state, for shared data and for constants."""

from collections.abc import Sequence as Examples
from enum import Enum
from inspect import isfunction
from itertools import chain
from types import BuiltinFunctionType, ModuleType, NoneType
from typing import Any

import numpy as np
from attrs import evolve, frozen

from nsearch.compiled.native.kinds import (
    BOOL,
    BYTE,
    FLOAT,
    INT,
    INTEGERS,
    TEXT,
    Kind,
    Known,
    Lookup,
    Member,
    Memory,
    Misfit,
    Opaque,
    Outgrown,
    Pointer,
    Record,
    Sequence,
    Set,
    Sizes,
    Table,
    kind_of_dtype,
    parts_of,
)
from nsearch.primitives.records import compares_its_fields, fields_of, is_named_tuple
from nsearch.primitives.with_args import WithArgs

LONGEST_RECORD = 4  # A tuple that is always this short is taken for a record, such as a cell.
LONGEST_CONSTANT = 16  # A longer constant is read from memory.
WIDEST_SHARED_SET = 512  # A wider one only answers `in`, so that it does not widen the states.
DEEPEST = 12
ADVICE: dict[type, str] = {str: "write bytes or an enum"} | dict.fromkeys(
    (set, frozenset, dict), "number its members, or its keys, from 0 up"
)


def scalar_kind(examples: Examples[Any]) -> Kind | None:
    classes = set(map(type, examples))
    if classes and classes <= {bool, np.bool_}:
        return BOOL
    if classes <= INTEGERS:
        return INT
    cls: Any = type(examples[0])
    is_enum = len(classes) == 1 and issubclass(cls, Enum) and not isfunction(cls.__eq__)
    return Member(cls) if is_enum and set(examples) <= set(cls) else None  # Flags may combine.


def stored_kind(examples: Examples[Any], sizes: Sizes) -> Kind | None:
    """Return the kind for a field that moves may change, or None if a state cannot hold it."""
    if kind := scalar_kind(examples):
        return kind
    cls: Any = type(examples[0])
    if any(type(example) is not cls for example in examples):
        return None
    if cls is frozenset:
        members = list(chain(*examples))
        fits = scalar_kind(members) == INT and min(members, default=0) >= 0
        return Set(cls, sizes.members) if fits else None
    if cls is bytes:
        return _stored_sequence(examples, BYTE, sizes)
    if cls is not tuple and not (is_named_tuple(cls) and compares_its_fields(cls)):
        return None
    item = stored_kind(list(chain(*examples)), sizes)
    is_short = len(examples[0]) <= LONGEST_RECORD and not sizes.lengths_vary
    if len(set(map(len, examples))) == 1 and (is_short or item is None or cls is not tuple):
        items: Any = tuple(stored_kind(column, sizes) for column in zip(*examples, strict=True))
        names = tuple(fields_of(cls) or range(len(items)))
        return Record(cls, names, items) if all(items) else None
    return item and _stored_sequence(examples, item, sizes)


def _stored_sequence(examples: Examples[Any], item: Kind, sizes: Sizes) -> Kind:
    roomy, lengths = sizes.sequence(type(examples[0]), item), set(map(len, examples))
    if max(lengths) > roomy.capacity:
        raise Outgrown("length" if max(lengths) > sizes.length else "rows", max(lengths))
    if sizes.lengths_vary or lengths == {0}:
        return roomy
    if len(lengths) == 1:
        return evolve(roomy, capacity=max(lengths), is_full=True)
    spare = -evolve(roomy, capacity=max(lengths)).width % 64 // roomy.item.width  # In its words.
    return evolve(roomy, capacity=min(roomy.capacity, max(lengths) + spare))


@frozen
class SharedKinds:
    """Chooses kinds that do not depend on how much data there is. Constants may."""

    sizes: Sizes
    state: Record | None = None
    is_constant: bool = False

    def of(self, examples: Examples[Any], name: str, depth: int = 0) -> Kind:
        kind = self._guess(examples, name, depth) if depth < DEEPEST else None
        if kind is not None and (isinstance(kind, Record | Pointer) or _fit(kind, examples)):
            return kind
        cls = type(examples[0])
        advice = ADVICE.get(cls, "write 64-bit numbers, or arrays, tuples or dataclasses of them")
        if callable(examples[0]):
            advice = "write a plain function, with no decorator"
        return Opaque(f"compiled code cannot read the {cls.__name__} `{name}`; {advice}")

    def _guess(self, examples: Examples[Any], name: str, depth: int) -> Kind | None:
        if kind := scalar_kind(examples):
            return kind
        first, classes = examples[0], set(map(type, examples))
        if classes <= {int, float, np.float64}:
            return FLOAT
        if isinstance(first, type | ModuleType | BuiltinFunctionType | NoneType):
            return Known(first)
        if len(classes) > 1:
            return None
        is_state = self.state and type(first) is self.state.cls and not _hides_a_part(self.state)
        if self.state and is_state and _fit(self.state, examples):
            return self.state
        return self._record(examples, name, depth) or self._collection(examples, name, depth)

    def _record(self, examples: Examples[Any], name: str, depth: int) -> Kind | None:
        if not (first := parts_of(examples[0])):
            return None
        cls, names = first[0], tuple(first[1])
        if cls is tuple and len(names) > (LONGEST_CONSTANT if self.is_constant else LONGEST_RECORD):
            return None
        rows: list[Any] = [parts_of(example) for example in examples]
        if any(other != cls or tuple(parts) != names for other, parts in rows):
            return None
        items = (
            self.of([parts[key] for _, parts in rows], f"{name}.{key}", depth + 1) for key in names
        )
        record = Record(cls, names, tuple(items))
        return (
            Pointer(record)
            if fields_of(cls) and not is_named_tuple(cls) and cls is not WithArgs
            else record
        )

    def _collection(self, examples: Examples[Any], name: str, depth: int) -> Kind | None:
        first, cls = examples[0], type(examples[0])
        if cls is str:
            return TEXT if self.is_constant else None
        if cls is bytes:
            if self.is_constant and max(map(len, examples)) <= LONGEST_CONSTANT:
                return Sequence(cls, BYTE, LONGEST_CONSTANT)
            return Table(cls, BYTE)
        if cls is np.ndarray:
            kind = kind_of_dtype(first.dtype)
            for _ in first.shape:
                kind = Table(cls, kind)
            return kind if first.shape else None
        if cls in (set, frozenset):
            widest = Set(cls, max(WIDEST_SHARED_SET, self.sizes.members))
            if not _fit(widest, examples):
                return Lookup(cls, Known(None))
            Set(cls, self.sizes.members).encode(cls().union(*examples), Memory())  # Or outgrows.
            return Set(cls, self.sizes.members)
        if cls not in (tuple, list, dict):
            return None
        items = list(chain(*(each.values() if cls is dict else each for each in examples)))
        return (Lookup if cls is dict else Table)(cls, self.of(items, f"{name}[...]", depth + 1))


def _hides_a_part(kind: Kind) -> bool:
    """Tell whether unequal values of a kind may have the same bits."""
    if not isinstance(kind, Record):
        return isinstance(kind, Opaque)
    compared, items = fields_of(kind.cls), zip(kind.names, kind.items, strict=True)
    return any(_hides_a_part(item) for name, item in items if compared.get(name, True))


def _fit(kind: Kind, examples: Examples[Any]) -> bool:
    try:
        for example in examples:
            kind.encode(example, Memory())
    except Misfit:
        return False
    return True
