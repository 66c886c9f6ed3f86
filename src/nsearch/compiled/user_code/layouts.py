"""Packs a user's integers, or tuples of them, into as few words as they seem to need.

Every item gets a field of the same width, the first in the lowest bits. The width is a guess
from a sample of states, so packing always tells whether the state fits.
"""

from collections.abc import Iterable
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from attrs import frozen
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nsearch.compiled.containers.columns import tuple_of
from nsearch.compiled.extensions.spans import WORD
from nsearch.primitives.bits import WORD_MASK
from nsearch.primitives.markers import CannotCompile

WORD_BITS = 64
SALT = 0x5D1B_3C97_A6E2_48F1  # Mixed into a lone word, since tables take 0 for a vacant slot.


def items_of(state: Any) -> tuple[Any, ...]:
    return state if isinstance(state, tuple) else (state,)


def kind_of(state: Any) -> Any:
    """Return the numba type that a state has inside the user's functions."""
    items = items_of(state)
    if not items or not all(isinstance(item, Integral) for item in items):
        raise CannotCompile(f"{state!r} is not an integer or a flat tuple of integers")
    kinds = [types.boolean if isinstance(item, bool) else types.int64 for item in items]
    return types.BaseTuple.from_types(kinds, type(state)) if items is state else kinds[0]


def _item_kinds(kind: Any) -> list[Any]:
    return list(kind) if isinstance(kind, types.BaseTuple) else [kind]


def is_same_kind(found: Any, kind: Any) -> bool:
    """Tell whether values of a numba type can be stored as states of `kind`, losing nothing."""
    wanted, given = _item_kinds(kind), _item_kinds(found)
    return (
        isinstance(found, types.BaseTuple) == isinstance(kind, types.BaseTuple)
        and len(given) == len(wanted)
        and all(
            isinstance(one, types.Boolean)
            or (isinstance(one, types.Integer) and other != types.boolean)
            for one, other in zip(given, wanted, strict=False)
        )
    )


@frozen
class Layout:
    kind: Any
    width: int
    signed: bool

    @classmethod
    def holding(cls, kind: Any, states: Iterable[Any]) -> "Layout":
        items = [int(item) for state in states for item in items_of(state)]
        signed_width = 1 + max(max(items), ~min(items)).bit_length()
        if signed_width > WORD_BITS:
            raise CannotCompile("a state holds an integer of more than 64 bits", in_python=True)
        layout = cls._at_least(kind, max(1, signed_width - (min(items) >= 0)))
        can_spare_a_sign = layout.width >= min(signed_width + 2, WORD_BITS)
        return cls(kind, layout.width, signed=min(items) < 0 or can_spare_a_sign)

    @classmethod
    def _at_least(cls, kind: Any, width: int) -> "Layout":
        """Use the fewest words, and then share out their spare bits."""
        count = len(_item_kinds(kind))
        words = -(-count // (WORD_BITS // width))
        return cls(kind, WORD_BITS // -(-count // words), signed=True)

    def wider(self) -> "Layout":
        if self.width == WORD_BITS:
            raise CannotCompile("a state holds an integer that a signed word cannot")
        return self._at_least(self.kind, min(WORD_BITS, max(8, 2 * self.width)))

    @cached_property
    def fields(self) -> list[tuple[int, int]]:
        """The word and the shift of each item."""
        places = range(len(_item_kinds(self.kind)))
        per_word = WORD_BITS // self.width
        return [(place // per_word, place % per_word * self.width) for place in places]

    @cached_property
    def booleans(self) -> list[int]:
        return [place for place, kind in enumerate(_item_kinds(self.kind)) if kind is types.boolean]

    @property
    def words(self) -> int:
        return self.fields[-1][0] + 1

    @property
    def lowest(self) -> int:
        return -(1 << self.width - 1) if self.signed else 0

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1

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
        items, lowest, mask = items_of(state), self.lowest, self.mask
        if len(items) != len(self.fields):
            return None
        words = [self.salt] * self.words
        for item, (word, shift) in zip(items, self.fields, strict=True):
            if not 0 <= (field := int(item) - lowest) <= mask:
                return None
            words[word] ^= field << shift
        signed = [word - (word >> WORD_BITS - 1 << WORD_BITS) for word in words]
        return tuple(signed) if len(words) > 1 else signed[0] or None

    def unpack(self, packed: Any) -> Any:
        words = [(word ^ self.salt) & WORD_MASK for word in items_of(packed)]
        lowest, mask = self.lowest, self.mask
        items = [(words[word] >> shift & mask) + lowest for word, shift in self.fields]
        for place in self.booleans:
            items[place] = bool(items[place])
        if isinstance(self.kind, types.BaseNamedTuple):
            return self.kind.instance_class(*items)
        return tuple(items) if isinstance(self.kind, types.BaseTuple) else items[0]

    def packer(self) -> Any:
        """Return the compiled `pack`, which gives `(fits, packed)`."""
        result = types.Tuple([types.boolean, self.packed_kind])
        return intrinsic(lambda typing, state: (result(state), self._emit_pack))

    def unpacker(self) -> Any:
        return intrinsic(lambda typing, packed: (self.kind(packed), self._emit_unpack))

    def _emit_pack(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        given = signature.args[0]
        words, excess = [WORD(self.salt)] * self.words, WORD(0)
        items = zip(_values(builder, given, args[0]), _item_kinds(given), self.fields, strict=True)
        for item, kind, (word, shift) in items:
            value = context.cast(builder, item, kind, types.int64)
            field = builder.sub(value, WORD(self.lowest))
            excess = builder.or_(excess, builder.and_(field, WORD(~self.mask & WORD_MASK)))
            if kind == types.uint64:
                excess = builder.or_(excess, builder.lshr(value, WORD(WORD_BITS - 1)))
            words[word] = builder.xor(words[word], builder.shl(field, WORD(shift)))
        fits = cgutils.is_null(builder, excess)
        if self.words == 1:
            fits = builder.and_(fits, cgutils.is_not_null(builder, words[0]))
        packed = _joined(context, builder, self.packed_kind, words)
        return context.make_tuple(builder, signature.return_type, [fits, packed])

    def _emit_unpack(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = _values(builder, self.packed_kind, args[0])
        items = []
        for kind, (word, shift) in zip(_item_kinds(self.kind), self.fields, strict=True):
            shifted = builder.lshr(builder.xor(words[word], WORD(self.salt)), WORD(shift))
            value = builder.add(builder.and_(shifted, WORD(self.mask)), WORD(self.lowest))
            items.append(context.cast(builder, value, types.int64, kind))
        return _joined(context, builder, self.kind, items)


def _values(builder: Any, kind: Any, value: Any) -> Any:
    is_tuple = isinstance(kind, types.BaseTuple)
    return cgutils.unpack_tuple(builder, value, len(kind)) if is_tuple else [value]


def _joined(context: Any, builder: Any, kind: Any, values: list[Any]) -> Any:
    is_tuple = isinstance(kind, types.BaseTuple)
    return context.make_tuple(builder, kind, values) if is_tuple else values[0]
