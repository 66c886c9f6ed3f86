"""Tuples of numbers as the processor's vectors, with an item in each lane.

Numba reads an item of a tuple by jumping to code for that index, which no processor predicts. As a
vector, a tuple is searched, edited or packed in a few instructions, and none of them is a jump.
LLVM handles a vector well only if its length is a power of two, so spare lanes repeat the first.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from nsearch.compiled.extensions.spans import WORD

LANE = ir.IntType(32)


def _padded(values: Iterable[Any]) -> list[Any]:
    padded = list(values)
    return padded + padded[:1] * ((1 << (len(padded) - 1).bit_length()) - len(padded))


def constants(numbers: Iterable[int], kind: Any = WORD) -> Any:
    values = [kind(number) for number in _padded(numbers)]
    return ir.Constant(ir.VectorType(kind, len(values)), values)


def vector_of(builder: Any, values: Sequence[Any]) -> Any:
    values = _padded(values)
    vector = ir.VectorType(values[0].type, len(values))(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, LANE(lane))
    return vector


def from_tuple(builder: Any, items: Any) -> Any:
    return vector_of(builder, cgutils.unpack_tuple(builder, items))


def values_of(builder: Any, vector: Any, count: int) -> list[Any]:
    return [builder.extract_element(vector, LANE(lane)) for lane in range(count)]


def from_lane(builder: Any, vector: Any, first: Any, kind: Any) -> Any:
    """Return an item, or a vector of items, starting at a lane that is known only at run time."""
    room = cgutils.alloca_once(builder, vector.type, size=2)
    builder.store(vector, room)
    place = builder.gep(builder.bitcast(room, vector.type.element.as_pointer()), [first])
    return builder.load(builder.bitcast(place, kind.as_pointer()), align=1)


def picked(builder: Any, vector: Any, lanes: Iterable[int]) -> Any:
    return builder.shuffle_vector(vector, vector, constants(lanes, LANE))


def repeated(builder: Any, value: Any, count: int) -> Any:
    return picked(builder, vector_of(builder, [value]), [0] * count)


def lanes_that_are(builder: Any, comparison: str, index: Any, count: int) -> Any:
    """Return a vector of booleans: is each lane's own number "==" or "<" the index?"""
    return builder.icmp_signed(comparison, constants(range(count)), repeated(builder, index, count))


def as_bits(builder: Any, booleans: Any) -> Any:
    return builder.bitcast(booleans, ir.IntType(booleans.type.count))


def union(builder: Any, words: Any) -> Any:
    """Return the bits that are set in any lane."""
    name = f"llvm.vector.reduce.or.v{words.type.count}i64"
    shape = ir.FunctionType(WORD, [words.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), [words])
