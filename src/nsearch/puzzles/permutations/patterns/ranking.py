"""Moves and numbers the cells of some pieces.

Each class runs as it stands on lists, and compiled on columns. `cells` has a slot for each piece,
kind by kind; the cells of one kind are in rising order.
"""

from collections import Counter
from collections.abc import Sequence
from math import comb, prod
from typing import Any

from attrs import frozen

from nsearch.primitives.bits import lowest_bit, popcount
from nsearch.puzzles.permutations.chain import Level
from nsearch.puzzles.permutations.goals import Kinds
from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.moves import inverse

MOST_MASKED_CELLS = 63


@frozen
class Mover:
    size: int
    moves: int
    length: int
    has_alike: bool
    targets: Sequence[int]  # At move * size + cell.
    firsts: Sequence[int]  # For each slot, the first of its kind.

    @classmethod
    def of(cls, group: Group, kinds: Kinds, backward: bool = False) -> "Mover":
        moves = map(inverse, group.moves) if backward else group.moves
        targets = [cell for move in moves for cell in move[: group.size]]
        firsts: list[int] = []
        for kind in kinds:
            firsts += [len(firsts)] * len(kind)
        has_alike = len(firsts) > len(kinds)
        return cls(group.size, len(group.moves), len(firsts), has_alike, targets, firsts)

    def apply(self, move: int, cells: Any, moved: Any) -> None:
        for slot in range(self.length):
            moved[slot] = self.targets[move * self.size + cells[slot]]
        if self.has_alike:
            self.sort_alike(moved)

    def sort_alike(self, cells: Any) -> None:
        for last in range(self.length):
            slot, cell = last, cells[last]
            while slot > self.firsts[last] and cells[slot - 1] > cell:
                cells[slot] = cells[slot - 1]
                slot -= 1
            cells[slot] = cell


@frozen
class Sifted:
    """Numbers just the placings that moves can make, by the way taken at each level of a chain."""

    size: int
    length: int
    count: int
    radices: Sequence[int]
    digits: Sequence[int]  # At slot * size + cell: the number of the way to that cell.
    ends: Sequence[int]  # At slot * size + digit: the cell.
    ways: Sequence[int]  # At (slot * size + cell) * size + another cell: where that one goes,
    ways_back: Sequence[int]  # and where it came from.

    @classmethod
    def of(cls, size: int, levels: Sequence[Level]) -> "Sifted":
        digits, ends = [0] * (len(levels) * size), [0] * (len(levels) * size)
        ways, ways_back = [0] * (len(digits) * size), [0] * (len(digits) * size)
        for slot, level in enumerate(levels):
            for digit, cell in enumerate(sorted(level.transversal)):
                at = slot * size + cell
                digits[at], ends[slot * size + digit] = digit, cell
                ways[at * size : (at + 1) * size] = level.transversal[cell][:size]
                ways_back[at * size : (at + 1) * size] = level.inverses[cell][:size]
        radices = [len(level.transversal) for level in levels]
        return cls(size, len(levels), prod(radices), radices, digits, ends, ways, ways_back)

    def rank(self, cells: Any) -> int:
        """This overwrites `cells`."""
        size, ways_back, number = self.size, self.ways_back, 0
        for slot in range(self.length):
            at = slot * size + cells[slot]
            number = number * self.radices[slot] + self.digits[at]
            for later in range(slot + 1, self.length):
                cells[later] = ways_back[at * size + cells[later]]
        return number

    def unrank(self, number: int, cells: Any) -> None:
        size = self.size
        for slot in range(self.length - 1, -1, -1):
            number, digit = divmod(number, self.radices[slot])
            cells[slot] = self.ends[slot * size + digit]
            at = slot * size + cells[slot]
            for later in range(slot + 1, self.length):
                cells[later] = self.ways[at * size + cells[later]]


@frozen
class Placings:
    """Numbers every way to place the pieces in their orbits, each kind as a combination.

    A piece adds a term that depends only on how many cells below it are still free.
    """

    size: int
    length: int
    count: int
    orbits: Sequence[int]  # For each slot, a bit for each cell that its piece can reach.
    terms: Sequence[int]  # At slot * size + free cells below; `count` where that cannot be.

    @staticmethod
    def count_for(group: Group, kinds: Kinds) -> int:
        return prod(comb(free, len(kind)) for kind, free in _with_room(group, kinds))

    @classmethod
    def of(cls, group: Group, kinds: Kinds) -> "Placings":
        count, weight = cls.count_for(group, kinds), 1
        orbits, terms = list[int](), list[int]()
        for kind, free in _with_room(group, kinds):
            orbit = group.orbits[kind[0]]
            for before in range(len(kind)):
                orbits.append(sum(1 << c for c in range(group.size) if group.orbits[c] == orbit))
                row = [weight * comb(n + before, before + 1) for n in range(free - len(kind) + 1)]
                terms += row + [count] * (group.size - len(row))
            weight *= comb(free, len(kind))
        return cls(group.size, len(orbits), count, orbits, terms)

    def rank(self, cells: Any) -> int:
        number, free = 0, -1
        for slot in range(self.length):
            bit = 1 << cells[slot]
            number += self.terms[slot * self.size + popcount(free & self.orbits[slot] & bit - 1)]
            free ^= bit
        return number

    def unrank(self, number: int, cells: Any) -> None:
        for slot in range(self.length - 1, -1, -1):
            free_below = 0
            for more in range(1, self.size):
                free_below += self.terms[slot * self.size + more] <= number
            number -= self.terms[slot * self.size + free_below]
            cells[slot] = free_below
        free = -1
        for slot in range(self.length):
            open_cells = free & self.orbits[slot]
            for _ in range(cells[slot]):
                open_cells &= open_cells - 1
            cells[slot] = lowest_bit(open_cells)
            free ^= 1 << cells[slot]


def _with_room(group: Group, kinds: Kinds) -> list[tuple[tuple[int, ...], int]]:
    """Pair each kind with the number of cells that earlier kinds leave for it."""
    free, pairs = Counter(group.orbits), []
    for kind in kinds:
        pairs.append((kind, free[group.orbits[kind[0]]]))
        free[group.orbits[kind[0]]] -= len(kind)
    return pairs
