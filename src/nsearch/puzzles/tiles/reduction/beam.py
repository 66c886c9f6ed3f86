"""A beam search over whole boards, each of which goes through the stages at its own pace.

It is apart from the engine's beam, which packs, hashes and keeps every state that it meets. Here a
child is scored from its parent alone, only the children that are kept get a board, and nothing is
kept of earlier layers. A node remembers its latest moves. As each becomes the oldest, the best
node's is made final, and the few nodes that went another way are dropped.

For as long as no node enters a new stage, urgency rises, until all that counts is a node's stage
and then its distance from the end of it. The best node always has a child that is one move nearer,
so each stage comes to an end.
"""

from math import sqrt
from typing import Any

import numpy as np
from attrs import define

from nsearch.compiled.containers.columns import Column, Records
from nsearch.primitives.bits import fingerprint
from nsearch.primitives.markers import compilable
from nsearch.puzzles.tiles.batched.pruning import WAYS
from nsearch.puzzles.tiles.geometry import Shape, Tiles
from nsearch.puzzles.tiles.reduction.distances import TABLES, UNKNOWN, StageDistances, cell_after

# A score is the sum of three weighted terms: progress through the stages, the Manhattan distance,
# and the squares of the tiles' distances, which favour bringing in those that are far from home.
STAGE_WEIGHT = 5
NARROW_STAGE_WEIGHT = 90  # Added over the root of the width, since a narrow beam would go astray.
MANHATTAN_WEIGHT = 5
SQUARES_WEIGHT = 20  # Over the mean distance of the tiles left,
LEAST_MEAN = 3  # or over this, if that is less.
URGENCY = 0.04  # Gained with each layer in which no node enters a new stage.

KINDS = 100  # Boards of a kind agree on the cells that matter to the stage. A layer fits this many.
REMEMBERED = 128
BUCKETS = 1024  # Scores farther than this from the best are not told apart.
MOST_FINAL = 4096  # Moves that are handed over at a time.
NONE = -1

NODE = np.dtype(
    [
        *((cell, "i2") for cell in ("blank", "tile", "held")),
        ("move", "i2"),  # The one that made it.
        ("stage", "i2"),
        ("distance", "i2"),  # From the end of the stage.
        ("manhattan", "i4"),
        ("squares", "i4"),
        ("hash", "u4"),
        ("row", "i4"),  # Of `boards` and `moves`. Until a child is kept, it is its parent's.
        ("score", "i8"),
        ("next", "i4"),  # In its bucket.
    ],
    align=True,
)
# The slots of small hash tables, which are void unless they were written at the present depth.
SLOT = np.dtype([("depth", "i4"), ("value", "u4")])


@define
class BoardBeam:
    distances: StageDistances
    coordinates: Column
    nodes: Records
    children: Records
    boards: Column  # The rows of even depths, and then those of odd ones.
    moves: Column  # The move made at a depth is in the column `depth % REMEMBERED`.
    buckets: Column
    hashes: Records
    kinds: Records
    stage_starts: Column  # The moves that the stages before each are reckoned to have taken.
    final: Column
    size: int = 1
    cursor: int = 0  # The next node to expand.
    child_count: int = 0
    final_count: int = 0
    depth: int = 0
    latest_stage: int = NONE
    latest_stage_depth: int = 0
    generated: int = 0
    is_solved: bool = False

    @classmethod
    def of(cls, homes: Tiles, blank: int, shape: Shape, distances: Any, width: int) -> "BoardBeam":
        """`homes` has the home of the tile in each cell."""
        coordinates = np.indices(shape).reshape(2, -1).T
        slots = 4 << width.bit_length()
        beam = cls(
            distances,
            Column(coordinates),
            nodes=Records(np.zeros(width, NODE)),
            children=Records(np.zeros(WAYS * width, NODE)),
            boards=Column.zeros((2 * width, len(homes)), "i2"),
            moves=Column.zeros((2 * width, REMEMBERED), "u1"),
            buckets=Column.zeros(BUCKETS, "i4"),
            hashes=Records(np.zeros(slots, SLOT)),
            kinds=Records(np.zeros(slots, SLOT)),
            stage_starts=Column.zeros(len(distances.stages) + 1, "i8"),
            final=Column.zeros(MOST_FINAL + REMEMBERED, "u1"),
        )
        offsets = np.delete(coordinates[list(homes)] - coordinates, blank, axis=0)
        root, beam.boards[0] = beam.nodes[0], homes
        root.blank, root.move, root.stage = blank, NONE, NONE
        root.manhattan, root.squares = abs(offsets).sum(), (offsets**2).sum()
        return beam

    @staticmethod
    def bytes_needed(cells: int, width: int) -> int:
        rows = 2 * (2 * cells + REMEMBERED)
        return width * (rows + (1 + WAYS) * NODE.itemsize + 16 * SLOT.itemsize)

    def expand(self, node: Any) -> None:
        blank = node.blank
        for move in range(WAYS):
            to = self.distances.destinations[blank, move]
            if to < 0:
                continue
            held, tile = cell_after(node.held, blank, to), cell_after(node.tile, blank, to)
            distance = self.distances.distance(node.stage, held, tile, to)
            if distance == UNKNOWN or (move == WAYS - 1 - node.move and distance >= node.distance):
                continue
            self.children[self.child_count] = node
            child = self.children[self.child_count]
            child.blank, child.tile, child.held = to, tile, held
            child.move, child.distance = move, distance
            self.slide(child, self.boards[node.row, to], to, blank)
            self.child_count += 1
            self.generated += 1

    def slide(self, child: Any, home: int, origin: int, end: int) -> None:
        for axis in range(2):
            before = self.coordinates[origin, axis] - self.coordinates[home, axis]
            after = self.coordinates[end, axis] - self.coordinates[home, axis]
            child.manhattan += abs(after) - abs(before)
            child.squares += after * after - before * before
        child.hash ^= fingerprint((home, origin)) ^ fingerprint((home, end))

    def sort_children(self) -> None:
        tiles_left = len(self.distances.stages) - self.latest_stage
        squares_weight = SQUARES_WEIGHT / max(LEAST_MEAN, self.nodes[0].manhattan / tiles_left)
        urgency = URGENCY * (self.depth - self.latest_stage_depth)
        stage_weight = STAGE_WEIGHT + NARROW_STAGE_WEIGHT / sqrt(len(self.nodes)) + urgency
        lowest = 1 << 62
        for place in range(self.child_count):
            child = self.children[place]
            progress = self.stage_starts[child.stage] + urgency * child.stage - child.distance
            child.score = int(
                -stage_weight * progress
                + MANHATTAN_WEIGHT * child.manhattan
                + squares_weight * child.squares
            )
            lowest = min(lowest, child.score)
        for bucket in range(BUCKETS):
            self.buckets[bucket] = NONE
        for place in range(self.child_count - 1, -1, -1):
            child = self.children[place]
            bucket = min(child.score - lowest, BUCKETS - 1)
            child.next, self.buckets[bucket] = self.buckets[bucket], place

    def next_layer(self) -> None:
        self.sort_children()
        column = self.depth % REMEMBERED
        oldest = self.moves[self.children[self.buckets[0]].row, column]
        if self.depth >= REMEMBERED:
            self.make_final(oldest)
        self.size = self.cursor = self.child_count = 0
        self.depth += 1
        for place in self.buckets:
            while place != NONE and self.size < len(self.nodes) and not self.is_solved:
                child = self.children[place]
                if self.moves[child.row, column] == oldest and self.is_worth_keeping(child):
                    self.keep(child)
                place = child.next

    def is_worth_keeping(self, child: Any) -> bool:
        """Boards of one kind would soon fill a layer, and then all meet the same obstacle."""
        mask = len(self.hashes) - 1
        same = self.hashes[child.hash & mask]
        if same.depth == self.depth and same.value == child.hash:
            return False
        same.depth, same.value = self.depth, child.hash
        kind = self.kinds[fingerprint((child.held, child.tile, child.blank)) & mask]
        kind.value = kind.value + 1 if kind.depth == self.depth else 1
        kind.depth = self.depth
        return kind.value <= max(2, len(self.nodes) // KINDS)  # type: ignore[no-any-return]

    def keep(self, child: Any) -> None:
        boards, row = self.boards, self.depth % 2 * len(self.nodes) + self.size
        _copy_row(boards, child.row, row, self.distances.cells)
        _copy_row(self.moves, child.row, row, REMEMBERED)
        self.moves[row, (self.depth - 1) % REMEMBERED] = child.move
        to, origin = child.blank, self.distances.destinations[child.blank, WAYS - 1 - child.move]
        boards[row, origin], boards[row, to] = boards[row, to], boards[row, origin]
        child.row = row
        self.add(child)

    def add(self, node: Any) -> None:
        if node.manhattan == 0:
            for depth in range(max(0, self.depth - REMEMBERED), self.depth):
                self.make_final(self.moves[node.row, depth % REMEMBERED])
            self.is_solved = True
            return
        while node.distance == 0 and self.has_table(node):
            self.enter_next_stage(node)
        if node.distance > 0:
            self.nodes[self.size] = node
            self.size += 1

    def enter_next_stage(self, node: Any) -> None:
        """The first board to enter a stage sets its start so that its own score does not jump."""
        distances = self.distances
        node.stage += 1
        stage = distances.stages[node.stage]
        node.held, node.tile = self.find(node, stage.held), self.find(node, stage.tile)
        is_new = node.stage > self.latest_stage
        if is_new or (self.size == 0 and self.distance_of(node) == UNKNOWN):
            distances.build(node)
        node.distance = self.distance_of(node)
        if is_new:
            self.latest_stage, self.latest_stage_depth = node.stage, self.depth
            self.stage_starts[node.stage] = (
                self.stage_starts[max(0, node.stage - 1)] + node.distance
            )

    def find(self, node: Any, home: int) -> int:
        boards, row, cells = self.boards, node.row, self.distances.cells
        for cell in range(cells if home < cells else 0):
            if boards[row, cell] == home:
                return cell
        return cells

    def distance_of(self, node: Any) -> Any:
        return self.distances.distance(node.stage, node.held, node.tile, node.blank)

    def has_table(self, node: Any) -> bool:
        return node.stage > self.latest_stage - TABLES  # type: ignore[no-any-return]

    def make_final(self, move: int) -> None:
        self.final[self.final_count] = move
        self.final_count += 1


def advance(beam: BoardBeam, budget: int) -> int:
    """Search on until the board is solved or the budget is spent. Return the expansions made."""
    if beam.latest_stage == NONE:
        beam.size = 0
        beam.add(beam.nodes[0])
    expanded = beam.generated = beam.final_count = 0
    while not beam.is_solved and beam.final_count < MOST_FINAL:
        if beam.cursor == beam.size:
            if beam.child_count == 0:
                raise AssertionError("the beam has died out")
            beam.next_layer()
        elif expanded == budget:
            break
        else:
            if beam.has_table(beam.nodes[beam.cursor]):
                beam.expand(beam.nodes[beam.cursor])
                expanded += 1
            beam.cursor += 1
    return expanded


@compilable
def _copy_row(table: Column, source: int, target: int, length: int) -> None:
    for column in range(length):
        table[target, column] = table[source, column]
