"""Pancake sorting, written as plain functions over tuples that numba compiles when it pays."""

from collections.abc import Callable, Iterable, Iterator
from operator import index
from typing import Any

from attrs import field, frozen

from nsearch.compiled.user_code.functions import Source
from nsearch.compiled.user_code.njit_form import twin_form
from nsearch.engine.switch import CompiledForm
from nsearch.engine.task import Task
from nsearch.errors import unknown_name
from nsearch.primitives.tuples import flipped

Sizes = tuple[int, ...]


def flips(stack: Sizes) -> Iterator[tuple[int, Sizes, int]]:
    for count in range(2, len(stack) + 1):
        yield count, flipped(stack, count), 1


def gaps(stack: Sizes) -> int:
    """Count the neighbours in a stack of 0 to n - 1 that a flip must part; n is the plate."""
    total = int(stack[-1] != len(stack) - 1)
    for place in range(len(stack) - 1):
        total += abs(stack[place] - stack[place + 1]) > 1
    return total


def _read_sizes(sizes: Iterable[int]) -> Sizes:
    stack = tuple(map(index, sizes))
    if not stack or len(set(stack)) < len(stack):
        raise ValueError(f"a stack needs one or more pancakes, all of different sizes: {stack}")
    return stack


@frozen
class Pancakes:
    """A stack, top first. A move is the number of pancakes flipped; the goal is smallest on top.

    >>> from nsearch import solve
    >>> solve(Pancakes([3, 1, 4, 2])).moves
    (2, 3, 4, 2)
    """

    sizes: Sizes = field(converter=_read_sizes)

    unit_moves = True
    default_algorithm = "ida*"

    def successors(self) -> Iterator[tuple[int, "Pancakes", int]]:
        for count, sizes, cost in flips(self.sizes):
            yield count, Pancakes(sizes), cost

    predecessors = successors

    def default_goal(self) -> "Pancakes":
        return Pancakes(sorted(self.sizes))

    def why_unreachable(self, goal: "Pancakes") -> str | None:
        if not isinstance(goal, Pancakes):
            raise TypeError(f"the goal must be Pancakes(...), not {goal!r}")
        return None if set(self.sizes) == set(goal.sizes) else "the stacks hold different pancakes"

    def heuristic(self, goal: "Pancakes", name: str | None = None) -> "Gaps":
        if name not in (None, "gap"):
            raise ValueError(unknown_name("heuristic", name, ["gap"]))
        return Gaps(goal)

    def compiled_form(self, task: Task) -> CompiledForm | None:
        if any(map(self.why_unreachable, task.starts)):
            return None
        goal = (*task.problem.goals, self)[0]

        def source(jit: Callable[[Any], Any]) -> Source:
            return Source(jit(flips), jit(flips), None, jit(gaps), goal.places_of, goal.stack_of)

        return twin_form(task, source, (Pancakes, len(self.sizes)))

    def places_of(self, other: "Pancakes") -> Sizes:
        """Name each pancake of another stack by its place in this one."""
        return tuple(map(self.sizes.index, other.sizes))

    def stack_of(self, places: Sizes) -> "Pancakes":
        return Pancakes(self.sizes[place] for place in places)


@frozen
class Gaps:
    """The gap heuristic, for any goal. It is consistent, since a flip parts one pair."""

    admissible_for: Pancakes

    def __call__(self, stack: Pancakes) -> int:
        return gaps(self.admissible_for.places_of(stack))
