"""The exact number of moves that finish a stage, from a breadth-first search back from its ends.

Only three cells matter: those of the stage's tile, of its held tile and of the blank. A stage that
holds no tile is given one in a cell off the board, which is then its whole zone.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import define

from nsearch.compiled.containers.columns import Column, Records, tuple_of
from nsearch.primitives.markers import compilable
from nsearch.puzzles.tiles.batched.pruning import WAYS, destinations
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.reduction.stages import ZONE_CELLS, Stage

TABLES = 8  # Those of the latest stages are kept.
MARGIN = 12  # A table reaches this many moves beyond the board that it is built for.
UNKNOWN = -1

STAGE = np.dtype([("tile", "i2"), ("held", "i2"), ("ends", "i2", (ZONE_CELLS,))])


@compilable
def cell_after(cell: int, blank: int, to: int) -> int:
    """Return where the tile in a cell is once the blank has moved."""
    return blank if cell == to else cell


@define
class StageDistances:
    stages: Records
    place_in_zone: Column  # For each stage and cell, or UNKNOWN outside the zone.
    fixed_from: Column  # For each cell, the first stage that the blank may not enter it.
    destinations: Column
    tables: Column  # A row holds each distance plus one, so that fresh memory is UNKNOWN.
    queue: Column
    cells: int
    queued: int = 0

    @classmethod
    def of(cls, stages: Sequence[Stage], shape: Shape) -> "StageDistances":
        cells = shape[0] * shape[1]
        records = np.zeros(len(stages), STAGE)
        place_in_zone = np.full((len(stages), cells + 1), UNKNOWN, "i1")
        fixed_from = np.full(cells, len(stages))
        for number, stage in enumerate(stages):
            held, zone = (cells, (cells,)) if stage.held is None else (stage.held, stage.zone)
            records[number] = stage.tile, held, (stage.ends * ZONE_CELLS)[:ZONE_CELLS]
            place_in_zone[number, list(zone)] = range(len(zone))
            fixed_from[list(stage.fixes)] = number + 1
        return cls(
            Records(records),
            Column(place_in_zone),
            Column(fixed_from),
            Column(destinations(shape)),
            Column.zeros((TABLES, ZONE_CELLS * cells**2), "u2"),
            Column.zeros(ZONE_CELLS * cells**2, tuple_of("i2", "i2", "i2")),
            cells,
        )

    @staticmethod
    def bytes_needed(cells: int) -> int:
        return ZONE_CELLS * cells**2 * 2 * (TABLES + 3)

    def index(self, stage: int, held: int, tile: int, blank: int) -> Any:
        """It is negative if the held tile has left its zone."""
        return (self.place_in_zone[stage, held] * self.cells + tile) * self.cells + blank

    def distance(self, stage: int, held: int, tile: int, blank: int) -> Any:
        index = self.index(stage, held, tile, blank)
        return UNKNOWN if index < 0 else self.tables[stage % TABLES, index] - 1

    def build(self, node: Any) -> None:
        """Fill the table of a node's stage, as far as the node and a margin beyond it."""
        stage, taken = node.stage, 0
        self.start_from_ends(stage)
        while taken < self.queued:
            held, tile, blank = self.queue[taken]
            taken += 1
            distance = self.distance(stage, held, tile, blank)
            wanted = self.distance(stage, node.held, node.tile, node.blank)
            if wanted != UNKNOWN and distance >= wanted + MARGIN:
                break
            for way in range(WAYS):
                to = self.destinations[blank, way]
                if to >= 0:
                    moved = cell_after(held, blank, to), cell_after(tile, blank, to), to
                    self.reach(stage, moved, distance + 1)

    def start_from_ends(self, stage: int) -> None:
        held, tables, row = self.stages[stage].held, self.tables, stage % TABLES
        for index in range((1 if held == self.cells else ZONE_CELLS) * self.cells**2):
            tables[row, index] = 0
        self.queued = 0
        for end in self.stages[stage].ends:
            for blank in range(self.cells):
                if blank != end and blank != held:
                    self.reach(stage, (held, end, blank), 0)

    def reach(self, stage: int, state: tuple[int, int, int], distance: int) -> None:
        held, tile, blank = state
        index = self.index(stage, held, tile, blank)
        if index >= 0 and stage < self.fixed_from[blank] and not self.tables[stage % TABLES, index]:
            self.tables[stage % TABLES, index] = distance + 1
            self.queue[self.queued] = state
            self.queued += 1
