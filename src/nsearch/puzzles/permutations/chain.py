"""A stabiliser chain: everything that the moves can do, without listing it (Schreier-Sims).

Each level has a base cell. Its transversal has one permutation for each cell to which the piece
from that base can be taken, while the pieces of earlier levels stay where they are. Every
permutation that the moves can make is a product of one from each level, in exactly one way.
"""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from math import prod
from random import Random

from attrs import Factory, define

from nsearch.puzzles.permutations.moves import IDENTITY, Permutation, inverse

IDLE_SIFTS = 12  # For each cell: random products in a row that add nothing.


@define
class Level:
    base: int
    transversal: dict[int, Permutation]
    inverses: dict[int, Permutation]
    generators: list[Permutation] = Factory(list)

    @classmethod
    def at(cls, base: int) -> "Level":
        return cls(base, {base: IDENTITY}, {base: IDENTITY})

    def extend(self, generator: Permutation) -> list[Permutation]:
        """Grow the transversal, and return the products that led to a cell that it had."""
        self.generators.append(generator)
        products, repeats = [each.translate(generator) for each in self.transversal.values()], []
        for product in products:
            cell = product[self.base]
            if cell in self.transversal:
                repeats.append(product)
            else:
                self.transversal[cell], self.inverses[cell] = product, inverse(product)
                products += map(product.translate, self.generators)
        return repeats


@define(eq=False)
class Chain:
    levels: list[Level]

    @classmethod
    def build(
        cls, moves: Sequence[Permutation], bases: Sequence[int], most: int
    ) -> Generator[None, None, "Chain"]:
        """Build a chain in short steps. `bases` is every cell, in the order wanted.

        `most` bounds the order. Random products fill a chain quickly, and if they reach that
        bound it is proved complete. Otherwise it is built with the proof, which is slower.
        """
        chain = cls(list(map(Level.at, bases)))
        yield from chain._fill(_random_products(moves), most)
        if chain.order < most:
            chain = cls(list(map(Level.at, bases)))
            for move in moves:
                yield from chain._add(move, 0)
        return cls([level for level in chain.levels if len(level.transversal) > 1])

    @classmethod
    def seems_to_reach(cls, moves: Sequence[Permutation], size: int, order: int) -> bool:
        """Tell quickly whether random products show the order to be at least this."""
        chain = cls(list(map(Level.at, range(size))))
        deque(chain._fill(_random_products(moves), order), maxlen=0)
        return chain.order >= order

    @property
    def order(self) -> int:
        """How many permutations the moves can make."""
        return prod(len(level.transversal) for level in self.levels)

    def holds(self, permutation: Permutation, depth: int = 0) -> bool:
        return self._sift(permutation, depth)[0] == IDENTITY

    def complete(self, cells: bytes) -> Permutation:
        """Return the permutation that takes the piece of each level to the cell given for it."""
        whole = IDENTITY
        for depth, level in enumerate(self.levels):
            whole = level.transversal[cells[depth]].translate(whole)
            cells = cells.translate(level.inverses[cells[depth]])
        return whole

    def sample(self, rng: Random) -> Permutation:
        whole = IDENTITY
        for level in self.levels:
            whole = level.transversal[rng.choice(sorted(level.transversal))].translate(whole)
        return whole

    def _sift(self, permutation: Permutation, depth: int) -> tuple[Permutation, Level | None]:
        """Put each base's piece back. Return what is left, and the level that could not."""
        for level in self.levels[depth:]:
            if (cell := permutation[level.base]) != level.base:
                if cell not in level.inverses:
                    return permutation, level
                permutation = permutation.translate(level.inverses[cell])
        return permutation, None

    def _fill(self, products: Iterator[Permutation], most: int) -> Iterator[None]:
        idle, order = 0, 1
        while order < most and idle < IDLE_SIFTS * len(self.levels):
            residue, level = self._sift(next(products), 0)
            idle = 0 if level else idle + 1
            if level:
                level.extend(residue)
                order = self.order
            yield

    def _add(self, generator: Permutation, depth: int) -> Iterator[None]:
        if not self.holds(generator, depth):
            level = self.levels[depth]
            for product in level.extend(generator):
                schreier_generator = product.translate(level.inverses[product[level.base]])
                yield from self._add(schreier_generator, depth + 1)
        else:
            yield


def _random_products(moves: Sequence[Permutation]) -> Iterator[Permutation]:
    """Keep multiplying one of a pool by another. The seed is fixed, since ranks depend on it."""
    rng, pool, product = Random(0), [*moves, *[IDENTITY] * 8], IDENTITY
    while True:
        one, other = rng.sample(range(len(pool)), 2)
        pool[one] = pool[one].translate(pool[other])
        product = product.translate(pool[one])
        yield product
