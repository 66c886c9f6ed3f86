"""Packs a user's states into as few words as they seem to need.

A state is an integer, a boolean, or a tuple or named tuple of states, nested to any depth; its
form is its "kind", a numba type. Each integer or boolean gets a field of bits with a width of its
own, the first in the lowest bits, and no field spans two words. The widths are a guess from a
sample of states, so packing always tells whether the state fits.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nsearch.compiled.containers.columns import tuple_of
from nsearch.compiled.extensions.rows import PACKED_LENGTHS, packed_width
from nsearch.compiled.extensions.spans import WORD
from nsearch.primitives.markers import CannotCompile

WORD_BITS = 64
SALT = 0x5D1B_3C97_A6E2_48F1  # Mixed into a lone word, since tables take 0 for a vacant slot.
LONGEST_RECORD = 4  # The items of a longer plain tuple usually trade values, as tiles do.
SPARE_FOR_A_SIGN = 3  # Outside a row, a field with so many to spare allows for negative numbers.


def items_of(state: Any) -> list[Any]:
    """Return what is in a state, or in a kind, with the nesting taken out."""
    if isinstance(state, tuple | types.BaseTuple):
        return [item for inner in state for item in items_of(inner)]
    return [state]


def kind_of(state: Any) -> Any:
    """Return the numba type that a state has inside the user's functions."""
    # The usual case is told at once, since numba's types are slow to compare.
    if type(state) is tuple and set(map(type, state)) == {int}:
        return types.UniTuple(types.int64, len(state))
    items = items_of(state)
    if not items or not all(isinstance(item, Integral | np.bool_) for item in items):
        raise CannotCompile(f"{state!r} is not an integer or a tuple of integers")
    return _kind_of(state)


def _kind_of(state: Any) -> Any:
    if isinstance(state, tuple):
        return types.BaseTuple.from_types(list(map(_kind_of, state)), type(state))
    return types.boolean if isinstance(state, bool | np.bool_) else types.int64


def is_same_kind(found: Any, kind: Any) -> bool:
    """Tell whether values of a numba type can be stored as states of `kind`, losing nothing."""
    if isinstance(kind, types.BaseTuple):
        is_as_long = isinstance(found, types.BaseTuple) and len(found) == len(kind)
        return is_as_long and (found is kind or all(map(is_same_kind, found, kind)))
    is_integer = isinstance(found, types.Integer)
    return isinstance(found, types.Boolean) or (is_integer and kind != types.boolean)


class Field(NamedTuple):
    word: int
    shift: int
    mask: int
    lowest: int  # The value that is stored as 0.


@frozen(cache_hash=True)
class Layout:
    kind: Any
    widths: tuple[int, ...]
    signs: tuple[bool, ...]

    @classmethod
    def holding(cls, kind: Any, states: Iterable[Any]) -> "Layout":
        columns = zip(*map(items_of, states), strict=True)
        ranges = list(_shared(kind, iter([(int(min(c)), int(max(c))) for c in columns])))
        if any(max(high, ~low).bit_length() >= WORD_BITS for low, high in ranges):
            raise CannotCompile("a state holds an integer of more than 64 bits")
        needs = [max(1, max(high, ~low).bit_length() + (low < 0)) for low, high in ranges]
        widths, lengths = _spread(kind, needs), _group_lengths(kind)
        signs = [
            low < 0 or (length == 1 and width >= min(need + SPARE_FOR_A_SIGN, WORD_BITS))
            for (low, _), need, width, length in zip(ranges, needs, widths, lengths, strict=True)
        ]
        return cls(kind, widths, tuple(signs))

    def wider(self) -> "Layout":
        integers = [item != types.boolean for item in items_of(self.kind)]
        needs = [
            min(WORD_BITS, max(8, 2 * width)) if is_integer else 1
            for width, is_integer in zip(self.widths, integers, strict=True)
        ]
        if (widths := _spread(self.kind, needs)) == self.widths:
            raise CannotCompile("a state holds an integer of more than 64 bits")
        return Layout(self.kind, widths, tuple(integers))

    @cached_property
    def fields(self) -> list[Field]:
        return [
            Field(word, shift, (1 << width) - 1, -signed << width - 1)
            for (word, shift), width, signed in zip(
                _places(self.widths), self.widths, self.signs, strict=True
            )
        ]

    @cached_property
    def is_flat(self) -> bool:
        return bool(self.kind == types.UniTuple(types.int64, len(self.widths)))

    @property
    def words(self) -> int:
        return self.fields[-1].word + 1

    @property
    def salt(self) -> int:
        return SALT if self.words == 1 else 0

    @property
    def state_type(self) -> np.dtype[Any]:
        return np.dtype("i8") if self.words == 1 else tuple_of(*["i8"] * self.words)

    @property
    def packed_kind(self) -> Any:
        return types.int64 if self.words == 1 else types.UniTuple(types.int64, self.words)

    def pack(self, state: Any) -> Any:
        """Return None if the state does not fit."""
        items = state if self.is_flat and isinstance(state, tuple) else items_of(state)
        if len(items) != len(self.fields):
            return None
        words = [self.salt] * self.words
        for item, (word, shift, mask, lowest) in zip(items, self.fields, strict=True):
            if not 0 <= (stored := int(item) - lowest) <= mask:
                return None
            words[word] ^= stored << shift
        signed = [word - (word >> WORD_BITS - 1 << WORD_BITS) for word in words]
        return tuple(signed) if len(words) > 1 else signed[0] or None

    def unpack(self, packed: Any) -> Any:
        words = packed if self.words > 1 else [packed ^ SALT]
        items = [(words[word] >> shift & mask) + low for word, shift, mask, low in self.fields]
        return tuple(items) if self.is_flat else _nested(self.kind, iter(items))

    def packer(self) -> Any:
        """Return the compiled `pack`, which gives `(fits, packed)`."""
        result = types.Tuple([types.boolean, self.packed_kind])
        return intrinsic(lambda typing, state: (result(state), self._emit_pack))

    def unpacker(self) -> Any:
        return intrinsic(lambda typing, packed: (self.kind(packed), self._emit_unpack))

    def _emit_pack(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        given, fits, words = signature.args[0], cgutils.true_bit, [WORD(0)] * self.words
        items = zip(_values(builder, given, args[0]), items_of(given), self.fields, strict=True)
        for item, kind, (word, shift, mask, lowest) in items:
            value = context.cast(builder, item, kind, types.int64)
            stored = builder.sub(value, WORD(lowest))
            fits = builder.and_(fits, builder.icmp_unsigned("<=", stored, WORD(mask)))
            if kind == types.uint64:
                fits = builder.and_(fits, builder.icmp_signed(">=", value, WORD(0)))
            words[word] = builder.or_(words[word], builder.shl(stored, WORD(shift)))
        words = [builder.xor(word, WORD(self.salt)) for word in words]
        if self.words == 1:
            fits = builder.and_(fits, cgutils.is_not_null(builder, words[0]))
        packed = _joined(context, builder, self.packed_kind, iter(words))
        return context.make_tuple(builder, signature.return_type, [fits, packed])

    def _emit_unpack(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = [
            builder.xor(w, WORD(self.salt)) for w in _values(builder, self.packed_kind, args[0])
        ]
        items = []
        for word, shift, mask, lowest in self.fields:
            stored = builder.and_(builder.lshr(words[word], WORD(shift)), WORD(mask))
            items.append(builder.add(stored, WORD(lowest)))
        return _joined(context, builder, self.kind, iter(items))


def _groups(kind: Any) -> list[int]:
    """Return the length of each row, whose items may trade values, and 1 for each lone item."""
    items = items_of(kind)
    if isinstance(kind, types.UniTuple) and len(set(items)) == 1 and len(items) > LONGEST_RECORD:
        return [len(items)]
    if isinstance(kind, types.BaseTuple):
        return [length for inner in kind for length in _groups(inner)]
    return [1]


def _group_lengths(kind: Any) -> list[int]:
    """Return the length of the group that each item is in."""
    return [length for length in _groups(kind) for _ in range(length)]


def _shared(kind: Any, ranges: Iterator[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Give one range of values to all the items of a row."""
    for length in _groups(kind):
        lows, highs = zip(*islice(ranges, length), strict=True)
        yield from [(min(lows), max(highs))] * length


def _places(widths: Sequence[int]) -> list[tuple[int, int]]:
    """Return the word and the shift of each field."""
    places, word, shift = [], 0, 0
    for width in widths:
        if shift + width > WORD_BITS:
            word, shift = word + 1, 0
        places.append((word, shift))
        shift += width
    return places


def _spread(kind: Any, needs: list[int]) -> tuple[int, ...]:
    """Use the fewest words, and then share out their spare bits among the integers."""
    limits = list(map(_widest, items_of(kind), needs, _group_lengths(kind)))
    widths, (last_word, _) = needs, _places(needs)[-1]
    for extra in range(1, WORD_BITS):
        wider = [min(need + extra, limit) for need, limit in zip(needs, limits, strict=True)]
        if _places(wider)[-1][0] > last_word:
            break
        widths = wider
    return tuple(widths)


def _widest(item: Any, need: int, group_length: int) -> int:
    """A row is edited fastest where it has the width of a `PackedRow`."""
    if item == types.boolean:
        return 1
    is_packed = group_length in PACKED_LENGTHS and need <= packed_width(group_length)
    return packed_width(group_length) if is_packed else WORD_BITS


def _nested(kind: Any, items: Iterator[int]) -> Any:
    if not isinstance(kind, types.BaseTuple):
        return next(items) if kind is types.int64 else bool(next(items))
    inner = [_nested(each, items) for each in kind.types]
    return kind.instance_class(*inner) if isinstance(kind, types.BaseNamedTuple) else tuple(inner)


def _values(builder: Any, kind: Any, value: Any) -> list[Any]:
    if not isinstance(kind, types.BaseTuple):
        return [value]
    pairs = zip(kind, cgutils.unpack_tuple(builder, value, len(kind)), strict=True)
    return [item for pair in pairs for item in _values(builder, *pair)]


def _joined(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if not isinstance(kind, types.BaseTuple):
        return context.cast(builder, next(words), types.int64, kind)
    inner = [_joined(context, builder, each, words) for each in kind]
    return context.make_tuple(builder, kind, inner)
