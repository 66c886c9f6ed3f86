"""Decides whether any permutation that the moves can make takes a state to a goal.

This is a backtrack search down the stabiliser chain (Sims). Permutations that differ only by an
exchange of like pieces give the same state, so of those it tries only the one that keeps them in
order. Each generator yields often, so that its caller can keep to limits.
"""

from collections.abc import Generator

from attrs import Factory, define

from nsearch.puzzles.permutations.chain import Level
from nsearch.puzzles.permutations.goals import Goals
from nsearch.puzzles.permutations.moves import IDENTITY, Permutation, padded


def can_reach(start: bytes, goals: Goals) -> Generator[None, None, bool]:
    chain = goals.group.chain
    if goals.are_distinct:
        return chain.holds(padded(start))
    search = _Backtrack(chain.levels, start, _orbits(chain.levels, len(start)))
    for depth in reversed(range(len(chain.levels))):
        yield from search.find_exchanges(depth)
    for goal in goals.states:
        if (yield from search.extends(IDENTITY, 0, padded(goal))):
            return True
    return False


@define
class _Backtrack:
    levels: list[Level]
    start: bytes
    orbits: list[bytes]  # At each depth, the orbit of each cell while earlier bases stay still.
    # At each depth, the cells to which the base's piece can go, leaving `start` as it is.
    exchanges: dict[int, set[int]] = Factory(dict)

    def find_exchanges(self, depth: int) -> Generator[None, None, None]:
        level, cells = self.levels[depth], set()
        for cell, permutation in level.transversal.items():
            if self.start[cell] == self.start[level.base] and (
                yield from self.extends(permutation, depth + 1, padded(self.start))
            ):
                cells.add(cell)
        self.exchanges[depth] = cells

    def extends(self, done: Permutation, depth: int, goal: bytes) -> Generator[None, None, bool]:
        """Tell whether the levels from `depth` on can make `done` take the start to the goal."""
        yield
        wanted, orbits = done[: len(self.start)].translate(goal), self.orbits[depth]
        if sorted(zip(orbits, wanted, strict=True)) != sorted(zip(orbits, self.start, strict=True)):
            return False
        if depth == len(self.levels):
            return True
        level = self.levels[depth]
        earlier = (at for at, cells in self.exchanges.items() if at < depth and level.base in cells)
        lowest = max((done[self.levels[at].base] for at in earlier), default=-1)
        cells = [cell for cell in level.transversal if wanted[cell] == self.start[level.base]]
        cells.sort(key=done.__getitem__)
        for cell in cells[: max(0, len(cells) + 1 - len(self.exchanges[depth]))]:
            further = level.transversal[cell].translate(done)
            if done[cell] > lowest and (yield from self.extends(further, depth + 1, goal)):
                return True
        return False


def _orbits(levels: list[Level], size: int) -> list[bytes]:
    orbits = [IDENTITY[:size]]
    for level in reversed(levels):
        names = orbits[-1]
        for generator in level.generators:
            for cell in range(size):
                if names[cell] != names[generator[cell]]:
                    names = names.replace(bytes([names[cell]]), bytes([names[generator[cell]]]))
        orbits.append(names)
    return orbits[::-1]
