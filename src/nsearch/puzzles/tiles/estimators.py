"""The arithmetic of the classic heuristics, over a flat sequence of tiles.

Each class runs as it stands in an interpreted search, and compiled in a packed one.
"""

from collections.abc import Callable, MutableSequence, Sequence

from attrs import frozen

from nsearch.puzzles.tiles.geometry import BLANK, Shape, Tiles, steps_between


@frozen
class TileCosts:
    """Adds up a cost for each tile that depends only on the cell it is in."""

    costs: Sequence[int]  # At cell * cells + tile.

    @classmethod
    def of(cls, goal: Tiles, cost: Callable[[int, int], int]) -> "TileCosts":
        """`cost(cell, home)` prices a tile. The blank is free: it moves with the others."""
        homes = _homes(goal)
        return cls(
            [
                0 if tile == BLANK else cost(cell, home)
                for cell in range(len(goal))
                for tile, home in enumerate(homes)
            ]
        )

    def estimate(self, tiles: Sequence[int]) -> int:
        costs, cells = self.costs, len(tiles)
        total = row = 0
        for tile in tiles:
            total += costs[row + tile]
            row += cells
        return total

    def change(self, tiles: Sequence[int], before: int, now: int) -> int:
        """Return what the estimate gained when the tile in `now` came from `before`."""
        tile, cells = tiles[now], len(tiles)
        return self.costs[now * cells + tile] - self.costs[before * cells + tile]


def misplaced(goal: Tiles, shape: Shape) -> TileCosts:
    return TileCosts.of(goal, lambda cell, home: int(cell != home))


def manhattan(goal: Tiles, shape: Shape) -> TileCosts:
    return TileCosts.of(goal, lambda cell, home: steps_between(cell, home, shape[1]))


@frozen
class LinearConflict:
    """Manhattan distance, plus 2 for each tile that must leave its line to let others pass.

    Counting conflicting pairs instead would overestimate: one tile stepping aside can settle two.
    """

    distance: TileCosts
    rows: int
    columns: int
    marks: Sequence[int]  # At line * cells + tile: the bit of its home's place in that line, or 0.
    row_of: Sequence[int]

    def estimate(self, tiles: Sequence[int]) -> int:
        leavers = 0
        for line in range(self.rows + self.columns):
            leavers += self.leavers(tiles, line)
        return self.distance.estimate(tiles) + 2 * leavers

    def change(self, tiles: MutableSequence[int], before: int, now: int) -> int:
        """Only a tile that enters or leaves its home line changes the conflicts."""
        change, tile = self.distance.change(tiles, before, now), tiles[now]
        entered, left = self.row_of[now], self.row_of[before]
        if entered == left:
            first_column = self.rows - left * self.columns
            entered, left = first_column + now, first_column + before
        line = entered if change < 0 else left
        if self.marks[line * len(tiles) + tile]:
            tiles[now], tiles[before] = BLANK, tile
            change -= 2 * self.leavers(tiles, line)
            tiles[now], tiles[before] = tile, BLANK
            change += 2 * self.leavers(tiles, line)
        return change

    def leavers(self, tiles: Sequence[int], line: int) -> int:
        """Count the tiles outside a longest run that is in order. Rows come first, then columns."""
        if line < self.rows:
            cell, step, length = line * self.columns, 1, self.columns
        else:
            cell, step, length = line - self.rows, self.columns, self.rows
        marks, first = self.marks, line * len(tiles)
        run_ends = leavers = 0
        for _ in range(length):
            mark = marks[first + tiles[cell]]
            higher = run_ends & -mark
            run_ends ^= mark ^ (higher & -higher)  # It replaces the lowest end above it.
            leavers += higher != 0
            cell += step
        return leavers


def linear_conflict(goal: Tiles, shape: Shape) -> LinearConflict:
    rows, columns = shape
    cells = len(goal)
    marks = [0] * ((rows + columns) * cells)
    for tile, home in enumerate(_homes(goal)):
        if tile != BLANK:
            row, column = divmod(home, columns)
            marks[row * cells + tile] = 1 << column
            marks[(rows + column) * cells + tile] = 1 << row
    row_of = [cell // columns for cell in range(cells)]
    return LinearConflict(manhattan(goal, shape), rows, columns, marks, row_of)


def _homes(goal: Tiles) -> list[int]:
    return sorted(range(len(goal)), key=goal.__getitem__)
