"""The Towers of Hanoi, with any number of pegs."""

from collections.abc import Iterable, Iterator
from operator import index

from attrs import frozen

from nsearch.compiled.native.decorator import native
from nsearch.primitives.records import updated
from nsearch.primitives.tuples import replaced

Lift = tuple[int, int]


@native
@frozen(init=False)
class Hanoi:
    """Discs on pegs. A move is `(from_peg, to_peg)`. The goal is every disc on the last peg.

    Args:
        discs: A count, all on peg 0, or the peg of each disc from the smallest up.
        pegs: How many pegs there are.

    >>> from nsearch import solve
    >>> solve(Hanoi(2)).moves
    ((0, 1), (0, 2), (1, 2))
    """

    discs: tuple[int, ...]
    pegs: int

    unit_moves = True
    default_algorithm = "bidirectional-bfs"

    def __init__(self, discs: int | Iterable[int], pegs: int = 3) -> None:
        if not isinstance(discs, Iterable) and index(discs) < 0:
            raise ValueError(f"the number of discs must be 0 or more, not {discs}")
        places = tuple(map(index, discs)) if isinstance(discs, Iterable) else (0,) * discs
        if index(pegs) < 1:
            raise ValueError(f"there must be at least one peg, not {pegs}")
        if places and not 0 <= min(places) <= max(places) < pegs:
            raise ValueError(f"each disc must be on a peg from 0 to {pegs - 1}: {places}")
        self.__attrs_init__(places, index(pegs))

    def successors(self) -> Iterator[tuple[Lift, "Hanoi", int]]:
        covered: frozenset[int] = frozenset()  # The pegs that hold a smaller disc.
        for disc, peg in enumerate(self.discs):
            if peg not in covered:
                covered |= {peg}
                for to in range(self.pegs):
                    if to not in covered:
                        yield (peg, to), updated(self, discs=replaced(self.discs, disc, to)), 1

    def predecessors(self) -> Iterator[tuple[Lift, "Hanoi", int]]:
        for (peg, to), towers, cost in self.successors():
            yield (to, peg), towers, cost

    def default_goal(self) -> "Hanoi":
        return updated(self, discs=(self.pegs - 1,) * len(self.discs))

    def why_unreachable(self, goal: "Hanoi") -> str | None:
        if not isinstance(goal, Hanoi):
            raise TypeError(f"the goal must be Hanoi(...), not {goal!r}")
        is_alike = (len(self.discs), self.pegs) == (len(goal.discs), goal.pegs)
        return None if is_alike else "it has another number of discs or pegs"
