"""A stabiliser chain: everything that the moves can do, without listing it (Schreier-Sims).

Each level has a home cell. Its ways are one permutation for each cell to which the piece from
that home can be taken, while the pieces of earlier levels stay at home. Every permutation that
the moves can make is one way from each level, in exactly one manner.
"""

from collections.abc import Iterable, Sequence
from random import Random

from attrs import Factory, define

from nsearch.puzzles.permutations.moves import IDENTITY, Permutation, inverse


@define
class Level:
    home: int
    ways: dict[int, Permutation]
    ways_back: dict[int, Permutation]
    generators: list[Permutation] = Factory(list)


@define(eq=False)
class Chain:
    levels: list[Level]

    @classmethod
    def of(cls, moves: Iterable[Permutation], homes: Sequence[int]) -> "Chain":
        """`homes` is every cell, in the order wanted. Levels with no choice are dropped."""
        chain = cls([Level(home, {home: IDENTITY}, {home: IDENTITY}) for home in homes])
        for move in moves:
            chain._add(move, 0)
        return cls([level for level in chain.levels if len(level.ways) > 1])

    def holds(self, permutation: Permutation, depth: int = 0) -> bool:
        for level in self.levels[depth:]:
            back = level.ways_back.get(permutation[level.home])
            if back is None or permutation == IDENTITY:
                break
            permutation = permutation.translate(back)
        return permutation == IDENTITY

    def complete(self, cells: bytes) -> Permutation:
        """Return the permutation that takes the piece of each level to the cell given for it."""
        whole = IDENTITY
        for depth, level in enumerate(self.levels):
            whole = level.ways[cells[depth]].translate(whole)
            cells = cells.translate(level.ways_back[cells[depth]])
        return whole

    def sample(self, rng: Random) -> Permutation:
        whole = IDENTITY
        for level in self.levels:
            whole = level.ways[rng.choice(sorted(level.ways))].translate(whole)
        return whole

    def _add(self, generator: Permutation, depth: int) -> None:
        if self.holds(generator, depth):
            return
        level = self.levels[depth]
        level.generators.append(generator)
        pending = [way.translate(generator) for way in level.ways.values()]
        while pending:
            way = pending.pop()
            cell = way[level.home]
            if cell in level.ways:
                self._add(way.translate(level.ways_back[cell]), depth + 1)
            else:
                level.ways[cell], level.ways_back[cell] = way, inverse(way)
                pending += map(way.translate, level.generators)
