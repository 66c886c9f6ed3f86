"""What follows from a puzzle's moves alone, whatever its goal."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import factorial, prod

from attrs import frozen

from nsearch.puzzles.permutations.chain import Chain
from nsearch.puzzles.permutations.moves import IDENTITY, Permutation, is_even, padded
from nsearch.puzzles.permutations.pruning import pruning_automaton
from nsearch.puzzles.permutations.symmetry import symmetries


@frozen(eq=False)
class Group:
    size: int  # Of the puzzle, in cells.
    moves: tuple[Permutation, ...]

    @staticmethod
    @lru_cache(maxsize=32)
    def of(size: int, moves: tuple[Permutation, ...]) -> "Group":
        return Group(size, moves)

    @cached_property
    def chain(self) -> Chain:
        most = prod(map(factorial, Counter(self.orbits).values()))
        if most > 1 and all(map(is_even, self.moves)):
            most //= 2
        return Chain.of(self.moves, list(self._by_closeness(frozenset())), most)

    def chain_from(self, unwanted: frozenset[int]) -> Chain:
        """Return a chain that leaves some cells to the last."""
        return Chain.of(self.moves, list(self._by_closeness(unwanted)), self.chain.order)

    @cached_property
    def symmetries(self) -> list[Permutation]:
        # In this order a move leads to each cell from an earlier one, which limits its image.
        cells = [cell for first in sorted(set(self.orbits)) for cell in self._ways_from(first)]
        return symmetries(self.moves, cells)

    @cached_property
    def automaton(self) -> list[list[int]]:
        return pruning_automaton(self.moves)

    @cached_property
    def orbits(self) -> list[int]:
        """For each cell, the lowest cell that its piece can reach."""
        return [escort[0] for escort in self._escorts]

    def signatures(self, looks: bytes) -> list[bytes]:
        """Describe each cell's piece by what no move changes.

        That is its orbit, its look, and the looks of the pieces that always travel with it. So the
        stickers of a cube, which share six colours, are told apart by their neighbours.
        """
        table = padded(looks)
        return [orbit + companions.translate(table) for orbit, companions in self._labels]

    @cached_property
    def _labels(self) -> list[tuple[bytes, bytes]]:
        return [(bytes([orbit]), companions) for orbit, companions in self._escorts]

    @cached_property
    def _escorts(self) -> list[tuple[int, bytes]]:
        """For each cell, its orbit and the cells that travel with it, in an order moves keep."""
        found: dict[int, tuple[int, bytes]] = {}
        for first in range(self.size):
            if first not in found:
                ways = self._ways_from(first)
                others = (cell for cell in range(self.size) if cell != first and self._moved[cell])
                party = bytes([first, *(cell for cell in others if self._follows(cell, ways))])
                found |= {cell: (first, party.translate(way)) for cell, way in ways.items()}
        return [found[cell] for cell in range(self.size)]

    def _ways_from(self, first: int) -> dict[int, Permutation]:
        ways, pending = {first: IDENTITY}, [first]
        for cell in pending:
            for move in self.moves:
                if move[cell] not in ways:
                    ways[move[cell]] = ways[cell].translate(move)
                    pending.append(move[cell])
        return ways

    def _follows(self, other: int, ways: dict[int, Permutation]) -> bool:
        """Tell whether the place of the piece that `ways` lead about decides that of another."""
        return all(
            move[way[other]] == ways[move[cell]][other]
            for cell, way in ways.items()
            for move in self.moves
        )

    @cached_property
    def _moved(self) -> list[int]:
        """For each cell, a bit for each move that disturbs it."""
        return [
            sum((move[cell] != cell) << place for place, move in enumerate(self.moves))
            for cell in range(self.size)
        ]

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
                shared[cell] += (self._moved[cell] & self._moved[best]).bit_count()
