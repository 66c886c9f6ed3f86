"""A stabiliser chain: everything that the moves can do, without listing it (Schreier-Sims).

Each level has a home cell. Its ways are one permutation for each cell to which the piece from
that home can be taken, while the pieces of earlier levels stay at home. Every permutation that
the moves can make is one way from each level, in exactly one manner.
"""

from collections.abc import Iterator, Sequence
from math import prod
from random import Random

from attrs import Factory, define

from nsearch.puzzles.permutations.moves import IDENTITY, Permutation, inverse

PATIENCE = 12  # For each cell: random products in a row that add nothing.


@define
class Level:
    home: int
    ways: dict[int, Permutation]
    ways_back: dict[int, Permutation]
    generators: list[Permutation] = Factory(list)

    @classmethod
    def at(cls, home: int) -> "Level":
        return cls(home, {home: IDENTITY}, {home: IDENTITY})

    def keep(self, way: Permutation) -> None:
        self.ways[way[self.home]], self.ways_back[way[self.home]] = way, inverse(way)


@define(eq=False)
class Chain:
    levels: list[Level]

    @classmethod
    def of(cls, moves: Sequence[Permutation], homes: Sequence[int], most: int) -> "Chain":
        """`homes` is every cell, in the order wanted. Levels with no choice are dropped.

        `most` bounds the order. Random products fill a chain quickly, and if they reach that
        bound it is proved complete. Otherwise it is built with the proof, which is slower.
        """
        chain = cls(list(map(Level.at, homes)))
        chain._fill(_random_products(moves), patience=PATIENCE * len(homes))
        if chain.order < most:
            chain = cls(list(map(Level.at, homes)))
            for move in moves:
                chain._add(move, 0)
        return cls([level for level in chain.levels if len(level.ways) > 1])

    @property
    def order(self) -> int:
        """How many permutations the moves can make."""
        return prod(len(level.ways) for level in self.levels)

    def holds(self, permutation: Permutation, depth: int = 0) -> bool:
        return self._sift(permutation, depth)[0] == IDENTITY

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

    def _sift(self, permutation: Permutation, depth: int) -> tuple[Permutation, Level | None]:
        """Undo a way at each level. Return what is left, and the level that had no way for it."""
        for level in self.levels[depth:]:
            if permutation == IDENTITY:
                break
            back = level.ways_back.get(permutation[level.home])
            if back is None:
                return permutation, level
            permutation = permutation.translate(back)
        return permutation, None

    def _fill(self, products: Iterator[Permutation], patience: int) -> None:
        idle = 0
        while idle < patience:
            way, level = self._sift(next(products), 0)
            idle = 0 if level else idle + 1
            if level:
                level.keep(way)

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
                level.keep(way)
                pending += map(way.translate, level.generators)


def _random_products(moves: Sequence[Permutation]) -> Iterator[Permutation]:
    """Keep multiplying one of a pool by another. The seed is fixed, since ranks depend on it."""
    rng, pool = Random(0), [*moves, *[IDENTITY] * 8]
    while True:
        one, other = rng.sample(range(len(pool)), 2)
        pool[one] = pool[one].translate(pool[other])
        yield pool[one]
