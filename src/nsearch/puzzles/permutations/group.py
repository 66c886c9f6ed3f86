"""What follows from a puzzle's moves alone, whatever its goal."""

from collections import Counter
from collections.abc import Generator, Iterator
from functools import cached_property, lru_cache
from math import factorial, prod
from typing import TypeVar

from attrs import define, field

from nsearch.puzzles.permutations.chain import Chain
from nsearch.puzzles.permutations.moves import (
    IDENTITY,
    MOST_CELLS,
    Permutation,
    differences,
    inverse,
    is_even,
    padded,
)
from nsearch.puzzles.permutations.symmetry import symmetries
from nsearch.runtime.meter import Meter

T = TypeVar("T")

# Within either of these, a stabiliser chain takes no more than some hundredths of a second.
MOST_QUICK_CELLS, MOST_QUICK_ORDER = 64, 1 << 64


def finished(steps: Generator[None, None, T], meter: Meter | None = None) -> T:
    """Run work that comes in steps to its end."""
    while True:
        if meter is not None:
            meter.check("studying the moves")
        try:
            next(steps)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]


@define(eq=False, slots=False)
class Group:
    size: int  # Of the puzzle, in cells.
    moves: tuple[Permutation, ...]
    _chain: Chain | None = field(default=None, init=False)

    @staticmethod
    @lru_cache(maxsize=16)
    def of(size: int, moves: tuple[Permutation, ...]) -> "Group":
        return Group(size, moves)

    @cached_property
    def is_small(self) -> bool:
        return self.size <= MOST_QUICK_CELLS or not Chain.seems_to_reach(
            self.moves, self.size, MOST_QUICK_ORDER
        )

    @cached_property
    def has_inverses(self) -> bool:
        return set(map(inverse, self.moves)) == set(self.moves)

    @property
    def chain(self) -> Chain:
        return self._chain or finished(self.build_chain())

    def build_chain(self) -> Generator[None, None, Chain]:
        if self._chain is None:
            most = prod(map(factorial, Counter(self.orbits).values()))
            if most > 1 and all(map(is_even, self.moves)):
                most //= 2
            bases = list(self._by_closeness(frozenset()))
            self._chain = yield from Chain.build(self.moves, bases, most)
        return self._chain

    def chain_from(self, unwanted: frozenset[int], meter: Meter) -> Chain:
        """Return a chain that leaves some cells to the last."""
        bases = list(self._by_closeness(unwanted))
        return finished(Chain.build(self.moves, bases, self.chain.order), meter)

    @cached_property
    def symmetries(self) -> list[Permutation]:
        return list(symmetries(list(dict.fromkeys(self.moves)), IDENTITY[: self.size]).values())

    @cached_property
    def orbits(self) -> list[int]:
        """For each cell, the lowest cell that its piece can reach."""
        return [orbit[0] for orbit, _ in self.blocks]

    def signatures(self, colours: bytes) -> list[bytes]:
        """Describe each cell's piece by what no move changes: its orbit, and its block's colours.

        So the stickers of a cube, which share six colours, are told apart by their neighbours.
        """
        table = padded(colours)
        return [orbit + block.translate(table) for orbit, block in self.blocks]

    @cached_property
    def blocks(self) -> list[tuple[bytes, bytes]]:
        """For each cell: its orbit, and the cells whose pieces always travel with its piece.

        The cell itself is first, and the others are in an order that moves keep.
        """
        found: dict[int, tuple[bytes, bytes]] = {}
        for first in range(self.size):
            if first not in found:
                transversal, strays = self._schreier_tree(first)
                others = (c for c in range(self.size) if c != first and self.movers[c])
                block = bytes([first, *(cell for cell in others if not strays[cell])])
                for cell, permutation in transversal.items():
                    found[cell] = bytes([first]), block.translate(permutation)
        return [found[cell] for cell in range(self.size)]

    @cached_property
    def rigid_sets(self) -> list[bytes]:
        """For each cell, the cells of its block that each have that same block: a cube's corner."""
        sizes = [len(block) for _, block in self.blocks]
        return [bytes(c for c in block if sizes[c] == len(block)) for _, block in self.blocks]

    @cached_property
    def movers(self) -> list[int]:
        """For each cell, a bit for each move that disturbs it."""
        return [
            sum((move[cell] != cell) << place for place, move in enumerate(self.moves))
            for cell in range(self.size)
        ]

    def _schreier_tree(self, first: int) -> tuple[dict[int, Permutation], bytes]:
        """Return a permutation to each cell of an orbit, and the cells on which two such differ."""
        transversal, cells, strays = {first: IDENTITY}, [first], 0
        for cell in cells:
            for product in map(transversal[cell].translate, self.moves):
                if product[first] not in transversal:
                    cells.append(product[first])
                strays |= differences(product, transversal.setdefault(product[first], product))
        return transversal, strays.to_bytes(MOST_CELLS)

    def _by_closeness(self, unwanted: frozenset[int]) -> Iterator[int]:
        """Order the cells so that each shares many moves with those before it.

        Pieces that get in each other's way make the strongest pattern.
        """
        shared, orbit = dict.fromkeys(range(self.size), 0), None
        while shared:
            best = max(
                shared, key=lambda c: (c not in unwanted, self.orbits[c] == orbit, shared[c])
            )
            yield best
            orbit = self.orbits[best]
            del shared[best]
            for cell in shared:
                shared[cell] += (self.movers[cell] & self.movers[best]).bit_count()
