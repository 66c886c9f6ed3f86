"""Changed copies of a tuple. `compiled.tuples` has their compiled forms, and so imports numba."""

from typing import TypeVar

T = TypeVar("T")


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """Put `item` at `index`.

    Args:
        items: A tuple, which is not changed.
        index: Where to put the item.
        item: What to put there.

    >>> replaced((1, 2, 3), 0, 9)
    (9, 2, 3)
    """
    copy = list(items)
    copy[index] = item
    return tuple(copy)


def swapped(items: tuple[T, ...], first: int, second: int) -> tuple[T, ...]:
    """Exchange the items at two indices.

    Args:
        items: A tuple, which is not changed.
        first: One index.
        second: The other.

    >>> swapped((1, 2, 3), 0, 2)
    (3, 2, 1)
    """
    copy = list(items)
    copy[first], copy[second] = copy[second], copy[first]
    return tuple(copy)


def flipped(items: tuple[T, ...], count: int) -> tuple[T, ...]:
    """Reverse `items[:count]`.

    Args:
        items: A tuple, which is not changed.
        count: How many of its first items to reverse.

    >>> flipped((1, 2, 3), 2)
    (2, 1, 3)
    """
    return items[:count][::-1] + items[count:]
