"""Checked by mypy in `test_types`, and never run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, assert_type

from nsearch import AnyOf, Board, Solution, solve


@dataclass(frozen=True)
class Count:
    value: int

    def successors(self) -> Iterator[tuple[bool, "Count", int]]:
        yield True, Count(self.value + 1), 1


class Jugs(NamedTuple):
    small: int
    large: int

    def successors(self) -> list[tuple[bytes, "Jugs", float]]:
        return [(b"fill", Jugs(3, self.large), 0.5)]


def steps(cell: tuple[int, int]) -> Iterator[tuple[str, tuple[int, int], int]]:
    yield "east", (cell[0] + 1, cell[1]), 1


assert_type(solve(Count(0), Count(3)), Solution[Count, bool])
assert_type(solve(Count(0), lambda count: count.value > 3, "ida*"), Solution[Count, bool])
assert_type(solve(AnyOf(Count(0), Count(1)), Count(3)), Solution[Count, bool])
assert_type(solve(Jugs(0, 0), Jugs(3, 0)), Solution[Jugs, bytes])

assert_type(solve((0, 0), (3, 0), successors=steps), Solution[tuple[int, int], str])
assert_type(solve((0, 0), lambda cell: cell[0] > 3, successors=steps).states[0], tuple[int, int])
assert_type(solve(AnyOf((0, 0), (1, 0)), (3, 0), successors=steps).moves, tuple[str, ...])

assert_type(solve("283104765", "spiral"), Solution[Board, str])
assert_type(solve([[1, 2], [0, 3]], heuristic="manhattan"), Solution[Board, str])
assert_type(solve(Board("283104765"), "spiral"), Solution[Board, str])
assert_type(solve(AnyOf("123456708", "123456078")), Solution[Board, str])

# Under --strict, an ignore that is not needed is an error.
solve("283104765", max_nodes="many")  # type: ignore[call-overload]
