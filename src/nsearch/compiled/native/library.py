"""The built-in functions and methods that need a loop. They are compiled as a user's code is.

A loop that may be given a set in ascending order, when Python has another, never stops early.
It then meets any error that Python could.
"""

from typing import Any

from nsearch.primitives.tuples import replaced


def total(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def any_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def any_in_set(items: Any) -> bool:
    return sum(bool(item) for item in items) > 0


def all_in_set(items: Any) -> bool:
    return sum(not item for item in items) == 0


def extreme(items: Any, wants_least: bool, best: Any, has_default: bool) -> Any:
    is_empty = True
    for item in items:
        if is_empty or (item < best if wants_least else item > best):
            best, is_empty = item, False
    if is_empty and not has_default:
        raise ValueError
    return best


def collect(items: Any, result: Any, single: Any) -> Any:
    for item in items:
        result = result + single(item)
    return result


def members(items: Any, result: Any) -> Any:
    for item in items:
        result = result | {item}
    return result


def in_order(items: Any, result: Any) -> Any:
    for item in items:
        place = len(result)
        while place > 0 and item < result[place - 1]:
            place -= 1
        result = result[:place] + (item,) + result[place:]  # noqa: RUF005
    return result


def repeated(items: Any, times: int) -> Any:
    result = items[:0]
    for _ in range(times):
        result = result + items
    return result


def find(items: Any, wanted: Any) -> int:
    for place, item in enumerate(items):
        if item == wanted:
            return place
    return -1


def as_bytes(wanted: bytes | int) -> bytes:
    return wanted if isinstance(wanted, bytes) else bytes((wanted,))


def find_part(text: bytes, wanted: bytes | int, start: int = 0) -> int:
    part = as_bytes(wanted)
    for place in range(start, len(text) - len(part) + 1):
        if all(text[at] == byte for at, byte in enumerate(part, place)):
            return place
    return -1


def count_parts(text: bytes, wanted: bytes | int) -> int:
    found, place = 0, find_part(text, wanted)
    while place >= 0:
        found, place = found + 1, find_part(text, wanted, place + max(1, len(as_bytes(wanted))))
    return found


def is_in_range(number: int, start: int, step: int, length: int) -> bool:
    return (number - start) % step == 0 and 0 <= (number - start) // step < length


def required(place: int) -> int:
    if place < 0:
        raise ValueError
    return place


def count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


def are_equal(left: Any, right: Any) -> bool:
    return len(left) == len(right) and all(a == b for a, b in zip(left, right, strict=False))


def order_of(left: Any, right: Any) -> int:
    """Return a number that compares with 0 as the left does with the right."""
    for first, second in zip(left, right, strict=False):
        if first != second:
            if not (first < second or first > second):  # Such as two sets.
                raise ValueError
            return -1 if first < second else 1
    return len(left) - len(right)


def stripped(text: bytes, marks: bytes, from_left: bool, from_right: bool) -> bytes:
    start, stop = 0, len(text)
    while from_left and start < stop and text[start] in marks:
        start += 1
    while from_right and start < stop and text[stop - 1] in marks:
        stop -= 1
    return text[start:stop]


def power(base: int, exponent: int) -> int:
    if not 0 <= exponent < 64:
        raise ValueError
    result = 1
    for _ in range(exponent):
        result = result * base
    return result


def swapped(items: Any, first: int, second: int) -> Any:
    return replaced(replaced(items, first, items[second]), second, items[first])


def quotient_and_rest(number: int, divisor: int) -> tuple[int, int]:
    return number // divisor, number % divisor


def nearest(heuristic: Any, state: Any) -> Any:
    return min(each(state) for each in heuristic.by_goal)


SPACES = b" \t\n\r\v\f"
BYTES_METHODS: dict[str, Any] = {
    "strip": lambda text, marks=SPACES: stripped(text, marks, True, True),
    "lstrip": lambda text, marks=SPACES: stripped(text, marks, True, False),
    "rstrip": lambda text, marks=SPACES: stripped(text, marks, False, True),
    "find": lambda text, wanted: find_part(text, wanted),
    "index": lambda text, wanted: required(find_part(text, wanted)),
    "count": count_parts,
}
SEQUENCE_METHODS = {"index": lambda items, wanted: required(find(items, wanted)), "count": count}
SET_METHODS = {
    "union": lambda left, right: left | frozenset(right),
    "intersection": lambda left, right: left & frozenset(right),
    "difference": lambda left, right: left - frozenset(right),
    "symmetric_difference": lambda left, right: left ^ frozenset(right),
    "issubset": lambda left, right: left <= frozenset(right),
    "issuperset": lambda left, right: left >= frozenset(right),
    "isdisjoint": lambda left, right: not left & frozenset(right),
}
DICT_METHODS = {"get": lambda table, key, default: table[key] if key in table else default}  # noqa: SIM401
