"""The Towers of Hanoi, with any number of pegs."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import attrgetter, index
from typing import Any

from attrs import frozen

from nsearch.compiled.user_code.functions import Source
from nsearch.compiled.user_code.njit_form import twin_form
from nsearch.engine.switch import CompiledForm
from nsearch.engine.task import Task
from nsearch.primitives.tuples import replaced

Places = tuple[int, ...]
Lift = tuple[int, int]

MOST_COMPILED_PEGS = 62  # Each takes a bit of a signed word.


@cache
def lifts_among(pegs: int) -> Callable[[Places], Iterator[tuple[Lift, Places, int]]]:
    def lifts(places: Places) -> Iterator[tuple[Lift, Places, int]]:
        covered = 0  # A bit for each peg that holds a smaller disc.
        for disc, peg in enumerate(places):
            if not covered >> peg & 1:
                covered |= 1 << peg
                for target in range(pegs):
                    if not covered >> target & 1:
                        yield (peg, target), replaced(places, disc, target), 1

    return lifts


@frozen(init=False)
class Hanoi:
    """`discs` is a count, all on peg 0, or the peg of each disc from the smallest up.

    A move is `(from_peg, to_peg)`. The goal is every disc on the last peg.

    >>> from nsearch import solve
    >>> solve(Hanoi(2)).moves
    ((0, 1), (0, 2), (1, 2))
    """

    discs: Places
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
        for move, places, cost in lifts_among(self.pegs)(self.discs):
            yield move, self.with_discs(places), cost

    def predecessors(self) -> Iterator[tuple[Lift, "Hanoi", int]]:
        for (peg, target), towers, cost in self.successors():
            yield (target, peg), towers, cost

    def default_goal(self) -> "Hanoi":
        return self.with_discs((self.pegs - 1,) * len(self.discs))

    def why_unreachable(self, goal: "Hanoi") -> str | None:
        if not isinstance(goal, Hanoi):
            raise TypeError(f"the goal must be Hanoi(...), not {goal!r}")
        is_alike = (len(self.discs), self.pegs) == (len(goal.discs), goal.pegs)
        return None if is_alike else "it has another number of discs or pegs"

    def compiled_form(self, task: Task) -> CompiledForm | None:
        if self.pegs > MOST_COMPILED_PEGS or any(map(self.why_unreachable, task.starts)):
            return None

        def source(jit: Callable[[Any], Any]) -> Source:
            lifts = jit(lifts_among(self.pegs))
            return Source(lifts, lifts, None, None, attrgetter("discs"), self.with_discs)

        return twin_form(task, source, (Hanoi, len(self.discs), self.pegs))

    def with_discs(self, discs: Places) -> "Hanoi":
        """Return towers with these pegs, without checking the discs."""
        towers = object.__new__(Hanoi)
        towers.__attrs_init__(discs, self.pegs)
        return towers
