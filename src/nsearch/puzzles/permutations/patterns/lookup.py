"""Reads the tables. Each class runs as it stands on lists, and compiled on columns.

A `row` has the cell of each piece, kind by kind. A table is read once for each view: a view
renames pieces and cells by a symmetry, and so asks about other pieces.
"""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

FAR = 254  # This many moves, or more.
UNSEEN = 255  # No number of moves.


@frozen
class NoTable:
    def estimate(self, row: Any, cells: Any) -> int:
        return 0


@frozen
class Table:
    ranker: Any
    distances: Any
    views: int
    slots: Sequence[int]  # At view * ranker.length + slot: where in the row that piece is.
    names: Sequence[int]  # At view * ranker.size + cell: what the view calls that cell.
    others: Any

    def estimate(self, row: Any, cells: Any) -> int:
        """Return the highest entry. `cells` is room to work in."""
        size, length = self.ranker.size, self.ranker.length
        highest: int = self.others.estimate(row, cells)
        for view in range(self.views):
            for slot in range(length):
                cells[slot] = self.names[view * size + row[self.slots[view * length + slot]]]
            highest = max(highest, self.distances[self.ranker.rank(cells)])
        return highest
