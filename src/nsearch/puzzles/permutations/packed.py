"""Arrangements as machine words, for the engine's compiled loops.

A state is the cell of each piece, a byte apiece. Pieces whose places follow from the others' are
left out, unless a table needs them.
"""

import struct
from functools import lru_cache
from math import inf
from typing import Any

import numpy as np
from attrs import define, frozen

from nsearch.compiled.containers.columns import Column, tuple_of, with_columns
from nsearch.compiled.packing import Packing
from nsearch.protocols import Heuristic
from nsearch.puzzles.permutations.goals import Kinds
from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.patterns.choosing import whole_pattern
from nsearch.puzzles.permutations.patterns.database import Database
from nsearch.puzzles.permutations.patterns.lookup import UNSEEN, NoTable
from nsearch.puzzles.permutations.patterns.ranking import Mover
from nsearch.puzzles.permutations.position import Position, placed

WORD_BYTES = 8


@frozen
class CellView:
    """The same memory seen twice, so that writing a state lays out its cells."""

    state: Column
    cells: Column

    @classmethod
    def of(cls, state_type: np.dtype[Any]) -> "CellView":
        memory = np.zeros(state_type.itemsize, "u1")
        return cls(Column(memory.view(state_type)), Column(memory))


@frozen
class PackedArrangements:
    """The `Space` of packed arrangements."""

    mover: Any
    tables: Any
    row: CellView
    scratch: Column
    children: Column
    child_bytes: Column  # `children` again.

    def successors(self, state: Any) -> Any:
        self.row.state[0] = state
        for move in range(self.mover.moves):
            first = (move * (len(state) + 2) + 1) * WORD_BYTES
            cells = self.child_bytes[first : first + self.mover.length]
            self.mover.apply(move, self.row.cells, cells)
        return self.children

    def estimate(self, state: Any) -> float:
        self.row.state[0] = state
        moves = self.tables.estimate(self.row.cells, self.scratch)
        return inf if moves == UNSEEN else float(moves)


@frozen
class Ranker:
    pattern: Any
    slots: Column  # Where each piece of the pattern is in a state.
    row: CellView
    cells: Column

    def of(self, state: Any) -> Any:
        self.row.state[0] = state
        for place in range(len(self.slots)):
            self.cells[place] = self.row.cells[self.slots[place]]
        return self.pattern.rank(self.cells)


@define
class ArrangementPacking(Packing):
    goal: Position
    group: Group
    kept: Kinds
    pieces: bytes
    tables: Any
    words: int

    @classmethod
    def of(cls, goal: Position, database: Database | None) -> "ArrangementPacking":
        goals = goal.relabelling.goals
        kept = goals.kinds if database else goals.fewest_kinds
        pieces = bytes(piece for kind in kept for piece in kind)
        tables = database.packed_tables if database else NoTable()
        return cls(goal, goals.group, kept, pieces, tables, len(pieces) // WORD_BYTES + 1)

    @property
    def state_type(self) -> np.dtype[Any]:
        return tuple_of(*["i8"] * self.words)

    @property
    def branching(self) -> int:
        return len(self.group.moves)

    def pack(self, state: Position) -> Any:
        cells = self.pieces.translate(self.goal.relabelling.locate(state.colours))
        return struct.unpack(f"{self.words}q", cells.ljust(self.words * WORD_BYTES, b"\0"))

    def unpack(self, packed: Any) -> Position:
        return placed(self.goal, self.pieces, struct.pack(f"{self.words}q", *packed))

    def space(self, heuristic: Heuristic | None, *, backward: bool) -> PackedArrangements:
        children = np.zeros((self.branching, 1 + self.words + 1), "i8")
        children[:, -1] = 1  # The cost.
        return PackedArrangements(
            _mover(self.group, self.kept, backward),
            self.tables,
            CellView.of(self.state_type),
            Column.zeros(self.group.size, "i8"),
            Column(children.view(tuple_of("i8", self.state_type, "i8")).ravel()),
            Column(children.view("u1").ravel()),
        )

    def ranker(self) -> Ranker:
        pattern = whole_pattern(self.goal.relabelling.goals)
        assert pattern is not None
        slots = Column(np.array([self.pieces.index(piece) for piece in pattern.pieces], "i8"))
        cells = Column.zeros(len(slots), "i8")
        return Ranker(with_columns(pattern.ranker), slots, CellView.of(self.state_type), cells)


@lru_cache(maxsize=32)
def _mover(group: Group, kept: Kinds, backward: bool) -> Any:
    return with_columns(Mover.of(group, kept, backward))
