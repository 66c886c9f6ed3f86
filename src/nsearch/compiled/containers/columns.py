"""Arrays as parts hold them. They index the same way interpreted and compiled; see `spans`."""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import DTypeLike, NDArray

Item: TypeAlias = str | np.dtype[Any]


class Column:
    """A contiguous array that gives plain numbers, or plain tuples if its items have fields.

    Compiled code sees only its address and size. It reads every integer as an int64, so that
    narrow storage never changes the arithmetic, and it takes no negative index or open-ended slice.
    """

    __slots__ = ("address", "array", "length", "width")

    def __init__(self, array: NDArray[Any]) -> None:
        self.hold(array)

    @classmethod
    def zeros(cls, shape: int | tuple[int, int], item: DTypeLike) -> "Column":
        return cls(np.zeros(shape, item))

    def hold(self, array: NDArray[Any]) -> None:
        self.array = np.ascontiguousarray(array)
        self.address = self.array.ctypes.data if self.array.size else 0  # Asking is slow.
        self.length = len(self.array)
        self.width = self.array.shape[-1]

    def resize(self, length: int) -> None:
        """Grow or shrink in place, so that a large array is never held twice.

        New items hold anything. Numpy would touch every page to zero them, if it might write.
        """
        self.array.flags.writeable = False
        self.array.resize(length, refcheck=False)
        self.array.flags.writeable = True
        self.hold(self.array)

    def clear(self) -> None:
        self.array.view(np.uint8).fill(0)

    def __getitem__(self, index: Any) -> Any:
        return self.array[index].tolist() if isinstance(index, slice) else self.array.item(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        self.array[index] = value

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Any]:
        return map(self.array.item, range(self.length))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.array,)


class Records(Column):
    """An array whose items have named fields, which compiled code reads and writes in place."""

    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        return self.array.view(np.recarray)[index]


def reference_to(item: DTypeLike) -> np.dtype[Any]:
    """Return the type of a record's field that points at a column kept alive elsewhere."""
    return np.dtype([("address", "u8"), ("length", "i8"), ("items", item, (0,))])


def point(reference: Any, array: NDArray[Any]) -> None:
    reference["address"], reference["length"] = array.ctypes.data, len(array)


@cache
def tuple_of(*items: Item) -> np.dtype[Any]:
    """Return the type of a tuple, stored without padding."""
    return np.dtype([("", item) for item in items])


def with_columns(part: Any) -> Any:
    """Return a copy of a part with its lists of integers turned into columns."""
    if isinstance(part, list):
        return Column(np.array(part, "i8"))
    if not attrs.has(type(part)):
        return part
    fields = attrs.asdict(part, recurse=False)
    return type(part)(**{name: with_columns(value) for name, value in fields.items()})
