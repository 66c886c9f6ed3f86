"""Pancake sorting."""

from collections.abc import Iterable, Iterator
from operator import index

from attrs import field, frozen

from nsearch.compiled.native.decorator import native
from nsearch.errors import unknown_name
from nsearch.primitives.records import updated
from nsearch.primitives.tuples import flipped


@frozen
class Batch:
    """The sizes of a stack's pancakes, from the smallest up. No flip changes them."""

    sizes: tuple[int, ...]


@native
@frozen(init=False, repr=False)
class Pancakes:
    """A stack, top first. A move is the number of pancakes flipped; the goal is smallest on top.

    Args:
        sizes: A different integer for each pancake.

    >>> from nsearch import solve
    >>> solve(Pancakes([3, 1, 4, 2])).moves
    (2, 3, 4, 2)
    """

    ranks: tuple[int, ...]  # For each pancake, how many are smaller.
    batch: Batch = field(hash=False)

    unit_moves = True
    default_algorithm = "ida*"

    def __init__(self, sizes: Iterable[int]) -> None:
        stack = tuple(map(index, sizes))
        ranks = {size: rank for rank, size in enumerate(sorted(stack))}
        if not stack or len(ranks) < len(stack):
            raise ValueError(f"a stack needs one or more pancakes, all of different sizes: {stack}")
        self.__attrs_init__(tuple(ranks[size] for size in stack), Batch(tuple(ranks)))

    @property
    def sizes(self) -> tuple[int, ...]:
        """The size of each pancake, top first."""
        return tuple(self.batch.sizes[rank] for rank in self.ranks)

    def successors(self) -> Iterator[tuple[int, "Pancakes", int]]:
        for count in range(2, len(self.ranks) + 1):
            yield count, updated(self, ranks=flipped(self.ranks, count)), 1

    predecessors = successors

    def default_goal(self) -> "Pancakes":
        return Pancakes(self.batch.sizes)

    def why_unreachable(self, goal: "Pancakes") -> str | None:
        if not isinstance(goal, Pancakes):
            raise TypeError(f"the goal must be Pancakes(...), not {goal!r}")
        return None if self.batch == goal.batch else "the stacks hold different pancakes"

    def heuristic(self, goal: "Pancakes", name: str | None = None) -> "Gaps":
        if name not in (None, "gap"):
            raise ValueError(unknown_name("heuristic", name, ["gap"]))
        return Gaps(goal, tuple(map(goal.ranks.index, range(len(goal.ranks)))))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(sizes={self.sizes})"


@frozen
class Gaps:
    """Counts the neighbours that must be parted. It is consistent, since a flip parts one pair."""

    admissible_for: Pancakes
    homes: tuple[int, ...] = field(repr=False)  # The place in the goal of each rank.

    def __call__(self, stack: Pancakes) -> int:
        homes = self.homes
        gaps, below = 0, len(homes)  # The plate comes after the last pancake.
        for rank in reversed(stack.ranks):
            home = homes[rank]
            gaps += not -1 <= home - below <= 1
            below = home
        return gaps
