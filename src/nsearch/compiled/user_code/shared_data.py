"""Passes `args=` to compiled code by address, so that other data of the same types needs no more.

The data is numbers, None, numpy arrays, and tuples or named tuples of those. It is written out as
a row of words: one for a number, and for an array its address, shape and strides. Arrays are read
in place, and no reference to them is counted: whoever holds the words keeps the data alive.
"""

from collections.abc import Iterator
from itertools import count
from numbers import Integral
from typing import Any

import numpy as np
from numba import typeof, types
from numba.extending import intrinsic

from nsearch.compiled.extensions.spans import WORD
from nsearch.primitives.markers import CannotCompile


def kind_of_data(data: Any) -> Any:
    """Return the numba type that the data has inside the user's functions."""
    if isinstance(data, tuple):
        return types.BaseTuple.from_types(list(map(kind_of_data, data)), type(data))
    if isinstance(data, bool | np.bool_):
        return types.boolean
    if isinstance(data, Integral) and int(data).bit_length() < WORD.width:
        return types.int64
    is_array = type(data) in (np.ndarray, np.memmap) and data.dtype.kind in "biufV"
    if is_array and data.dtype.isnative:
        return typeof(data).copy(readonly=True)  # Threads share it.
    if data is None or isinstance(data, float):
        return typeof(data)
    raise CannotCompile(
        f"args holds a value of type {type(data).__name__}; compiled code takes 64-bit numbers, "
        "numpy arrays of numbers, and tuples of those"
    )


def words_of(data: Any) -> Iterator[int]:
    if isinstance(data, tuple):
        for item in data:
            yield from words_of(item)
    elif isinstance(data, np.ndarray):
        yield from (data.ctypes.data, *data.shape, *data.strides)
    elif isinstance(data, float):
        yield int(np.float64(data).view(np.int64))
    elif data is not None:
        yield int(data)


def reader(kind: Any) -> Any:
    """Return the compiled function that takes the address of the words, and gives the data."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.inttoptr(args[0], WORD.as_pointer())
        words = (builder.load(builder.gep(first, [WORD(place)])) for place in count())
        return _read(context, builder, kind, words)

    return intrinsic(lambda typing, address: (kind(types.int64), emit))


def _read(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        items = [_read(context, builder, item, words) for item in kind]
        return context.make_tuple(builder, kind, items)
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder)
        data = builder.inttoptr(next(words), array.data.type)
        shape, strides = ([next(words) for _ in range(kind.ndim)] for _ in range(2))
        size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
        context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return array._getvalue()
    if kind == types.float64:
        return builder.bitcast(next(words), context.get_value_type(kind))
    if kind == types.none:
        return context.get_dummy_value()
    return context.cast(builder, next(words), types.int64, kind)
