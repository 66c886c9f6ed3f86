"""Two ways to search and edit a row, which is a tuple whose items have one type.

Any row can be edited item by item. One of small integers is packed into a long integer instead,
with the widths that `Layout` gives such a row in a state. LLVM therefore cancels that against
unpacking the state and packing its child, and a move comes down to a few shifts.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from math import ceil
from typing import Any

from attrs import frozen
from llvmlite import ir
from numba.core import cgutils

from nsearch.compiled.extensions.spans import WORD

PACKED_LENGTHS = range(5, 65)
ONE_WORD_LENGTHS = range(5, 17)


def packed_width(length: int) -> int:
    """Take as few words as a permutation of this length needs, and share out all their bits."""
    words = ceil(length / (WORD.width // (length - 1).bit_length()))
    return int(WORD.width // ceil(length / words))


def on_row(builder: Any, items: Any, operation: Callable[["Row"], Any], *given: Any) -> Any:
    """Apply an operation to the quicker form of a row that also holds the `given` items."""
    stored = StoredRow(builder, cgutils.unpack_tuple(builder, items))
    if items.type.element != WORD or items.type.count not in PACKED_LENGTHS:
        return operation(stored)
    packed, results = PackedRow(builder, stored.items, packed_width(items.type.count)), []
    rows: list[Row] = [packed, stored]
    with builder.if_else(packed.fits(given), likely=True) as branches:
        for branch, row in zip(branches, rows, strict=True):
            with branch:
                results.append((operation(row), builder.block))
    result = builder.phi(results[0][0].type)
    for incoming in results:
        result.add_incoming(*incoming)
    return result


@frozen
class StoredRow:
    """Places lie within the row, and a count is 1 or more. A missing item's index lies past it."""

    builder: Any
    items: Sequence[Any]

    def index(self, wanted: Any) -> Any:
        builder, found = self.builder, WORD(len(self.items))
        for place, item in reversed(list(enumerate(self.items))):
            found = builder.select(builder.icmp_signed("==", item, wanted), WORD(place), found)
        return found

    def replaced(self, place: Any, item: Any) -> Any:
        builder = self.builder
        items = [
            builder.select(builder.icmp_signed("==", place, WORD(at)), item, old)
            for at, old in enumerate(self.items)
        ]
        return cgutils.pack_array(builder, items)

    def swapped(self, first: Any, second: Any) -> Any:
        builder, copy = self.builder, self._copy()
        one, other = (builder.load(self._slot(copy, place)) for place in (first, second))
        builder.store(other, self._slot(copy, first))
        builder.store(one, self._slot(copy, second))
        return builder.load(copy)

    def flipped(self, count: Any) -> Any:
        builder, original, copy = self.builder, self._copy(), self._copy()
        last = builder.sub(count, WORD(1))
        with cgutils.for_range(builder, count) as loop:
            item = builder.load(self._slot(original, builder.sub(last, loop.index)))
            builder.store(item, self._slot(copy, loop.index))
        return builder.load(copy)

    def _copy(self) -> Any:
        return cgutils.alloca_once_value(self.builder, cgutils.pack_array(self.builder, self.items))

    def _slot(self, copy: Any, place: Any) -> Any:
        return self.builder.gep(copy, [WORD(0), place], inbounds=True)


@frozen
class PackedRow:
    """The same for items of `width` bits, side by side. The first is in the lowest bits."""

    builder: Any
    items: Sequence[Any]
    width: int

    def fits(self, given: Sequence[Any]) -> Any:
        """LLVM drops each term of a sum that it knows to be 0, but would merge those of a union.

        The sum cannot wrap round, since there are at most 2**width items.
        """
        builder, width = self.builder, WORD(self.width)
        excess = reduce(builder.add, (builder.lshr(item, width) for item in self.items))
        excess = reduce(builder.or_, (builder.lshr(item, width) for item in given), excess)
        return cgutils.is_null(builder, excess)

    def item(self, place: Any) -> Any:
        return self._field(self.builder.lshr(self._packed(self.items), self._shift(place)))

    def index(self, wanted: Any) -> Any:
        """A field that matches becomes 0, and so borrows when 1 is taken from each."""
        builder, long = self.builder, self._long
        ones = sum(1 << place * self.width for place in range(len(self.items)))
        repeated = builder.mul(builder.zext(wanted, long), long(ones))
        fields = builder.xor(self._packed(self.items), repeated)
        borrows = builder.and_(builder.sub(fields, long(ones)), builder.not_(fields))
        top_bits = builder.and_(borrows, long(ones << self.width - 1))
        first = builder.trunc(builder.cttz(top_bits, cgutils.false_bit), WORD)
        return builder.udiv(first, WORD(self.width))

    def replaced(self, place: Any, item: Any) -> Any:
        return self._toggled(self.builder.xor(self.item(place), item), place)

    def swapped(self, first: Any, second: Any) -> Any:
        return self._toggled(self.builder.xor(self.item(first), self.item(second)), first, second)

    def flipped(self, count: Any) -> Any:
        """The first `count` items, reversed, are the last `count` of the whole row reversed."""
        builder = self.builder
        others = builder.sub(WORD(len(self.items)), count)
        turned = builder.lshr(self._packed(self.items[::-1]), self._shift(others))
        last = builder.sub(count, WORD(1))  # To shift by all of the row could be too far.
        kept = builder.shl(self._long(-1 << self.width), self._shift(last))
        return self._unpacked(builder.or_(turned, builder.and_(self._packed(self.items), kept)))

    @property
    def _long(self) -> Any:
        return ir.IntType(WORD.width * ceil(len(self.items) * self.width / WORD.width))

    def _shift(self, place: Any) -> Any:
        return self.builder.zext(self.builder.mul(place, WORD(self.width)), self._long)

    def _field(self, bits: Any) -> Any:
        return self.builder.and_(self.builder.trunc(bits, WORD), WORD((1 << self.width) - 1))

    def _toggled(self, bits: Any, *places: Any) -> Any:
        builder = self.builder
        toggles = (builder.shl(builder.zext(bits, self._long), self._shift(at)) for at in places)
        return self._unpacked(reduce(builder.xor, toggles, self._packed(self.items)))

    # These two go by way of the words that a `Layout` would fill.

    def _packed(self, items: Sequence[Any]) -> Any:
        builder, per_word, bits = self.builder, WORD.width // self.width, self._long(0)
        for first in range(0, len(items), per_word):
            word = WORD(0)
            for place, item in enumerate(items[first : first + per_word]):
                word = builder.or_(word, builder.shl(item, WORD(place * self.width)))
            word = builder.shl(builder.zext(word, self._long), self._long(first * self.width))
            bits = builder.or_(bits, word)
        return bits

    def _unpacked(self, bits: Any) -> Any:
        builder, per_word, items = self.builder, WORD.width // self.width, []
        for first in range(0, len(self.items), per_word):
            word = builder.trunc(builder.lshr(bits, self._long(first * self.width)), WORD)
            for place in range(min(per_word, len(self.items) - first)):
                items.append(self._field(builder.lshr(word, WORD(place * self.width))))
        return cgutils.pack_array(builder, items)


Row = StoredRow | PackedRow
