"""Stand-ins for `list` and `deque` that compiled code can use.

Compiled code cannot allocate. Before each slice of a search, Python calls `reserve` on each
container with the most items that the slice can add.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from attrs import define
from numpy.typing import DTypeLike, NDArray

from nsearch.compiled.containers.columns import Column

COPIED_BYTES = 4 << 20  # A larger list grows in place.
LINK = "u4"
MOST_ITEMS = (1 << 31) - 1


@define
class Vector:
    items: Column
    size: int = 0

    @classmethod
    def of(cls, item: DTypeLike) -> Any:
        return cls(Column.zeros(0, item))

    def reserve(self, extra: int) -> None:
        needed = self.size + extra
        if needed > MOST_ITEMS:
            raise MemoryError
        if needed <= len(self.items):
            return
        old = self.items.array
        if old.nbytes > COPIED_BYTES:
            self.items.resize(needed + needed // 16)
        else:  # Only the items in use are copied, so the pages of the rest are never touched.
            self.items.hold(np.empty(3 * needed, old.dtype))
            used = self.size * old.itemsize
            self.items.array.view(np.uint8)[:used] = old.view(np.uint8)[:used]

    def append(self, item: Any) -> None:
        self.items[self.size] = item
        self.size += 1

    def append_if(self, wanted: bool, item: Any) -> None:
        self.items[self.size] = item
        self.size += wanted

    def pop(self) -> Any:
        self.size -= 1
        return self.items[self.size]

    def clear(self) -> None:
        self.size = 0

    def __reversed__(self) -> Iterator[Any]:
        yield from reversed(self.items[: self.size])

    def __getitem__(self, index: int) -> Any:
        return self.items[index]

    def __setitem__(self, index: int, item: Any) -> None:
        self.items[index] = item

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return self.size > 0

    def __iter__(self) -> Iterator[Any]:
        yield from self.items[: self.size]


@define
class Queue:
    """The items from `head` on are waiting. `reserve` reclaims the space before them."""

    items: Vector
    head: int = 0

    def reserve(self, extra: int) -> None:
        if self.head > self.items.size // 8:
            raw, item_size = self.items.items.array.view(np.uint8), self.waiting().itemsize
            raw[: len(self) * item_size] = raw[self.head * item_size : self.items.size * item_size]
            self.items.size, self.head = len(self), 0
        self.items.reserve(extra)

    def waiting(self) -> NDArray[Any]:
        return self.items.items.array[self.head : self.items.size]

    def append(self, item: Any) -> None:
        self.items.append(item)

    def popleft(self) -> Any:
        self.head += 1
        return self.items[self.head - 1]

    def __len__(self) -> int:
        return self.items.size - self.head

    def __bool__(self) -> bool:
        return self.items.size > self.head

    def __iter__(self) -> Iterator[Any]:
        yield from self.waiting().tolist()
