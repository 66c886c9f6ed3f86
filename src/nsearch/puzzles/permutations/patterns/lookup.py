"""Reads the tables. Each class runs as it stands on lists, and compiled on columns.

A `row` starts with the cell of each piece that a search keeps. A table is read once for each
view: a view renames pieces and cells by a symmetry, and so asks about other pieces.
"""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

FAR = 254  # This many moves, or more.
UNSEEN = 255  # No number of moves.


@frozen
class NoTable:
    def estimate(self, row: Any, scratch: Any, enough: float) -> int:
        return 0


@frozen
class Table:
    ranker: Any
    distances: Any
    views: int
    slots: Sequence[int]  # At view * ranker.length + slot: where in the row that piece is.
    names: Sequence[int]  # At view * ranker.size + cell: what the view calls that cell.
    has_duals: bool  # The row has every piece in order, and then room for as many again.
    others: Any

    def estimate(self, row: Any, scratch: Any, enough: float) -> int:
        """Return the highest entry, or any that is above `enough`."""
        highest = self.highest(row, 0, scratch, enough)
        if highest <= enough:
            highest = max(highest, self.others.estimate(row, scratch, enough))
        if self.has_duals and highest <= enough < FAR:
            highest = max(highest, self.highest_dual(row, scratch, enough))
        return highest

    def highest_dual(self, row: Any, scratch: Any, enough: float) -> int:
        """Ask about the inverse permutation, which is as far from the goal (Felner and others).

        These estimates are not consistent, so they are used only to cut off a bounded search.
        """
        size = self.ranker.size
        for piece in range(size):
            row[size + row[piece]] = piece
        return self.highest(row, size, scratch, enough)

    def highest(self, row: Any, offset: int, scratch: Any, enough: float) -> int:
        highest = view = 0
        while view < self.views and highest <= enough:
            highest = max(highest, self.distances[self.entry(view, row, offset, scratch)])
            view += 1
        return highest

    def entry(self, view: int, row: Any, offset: int, cells: Any) -> Any:
        size, length = self.ranker.size, self.ranker.length
        for slot in range(length):
            cells[slot] = self.names[view * size + row[offset + self.slots[view * length + slot]]]
        return self.ranker.rank(cells)
