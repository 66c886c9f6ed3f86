"""Arrangements as machine words, for the engine's compiled loop.

A state is the cell of each piece, a byte apiece, and then a tag. Pieces whose places follow from
the others' are left out, unless a table needs them. Under IDA* the tag holds the state of the
pruning automaton, and above that the depth; otherwise it is 0.
"""

import struct
from collections.abc import Callable
from functools import lru_cache
from math import inf
from typing import Any

import numpy as np
from attrs import define, frozen

from nsearch.compiled.containers.columns import Column, tuple_of, with_columns
from nsearch.compiled.packing import Packing
from nsearch.protocols import Heuristic, Node
from nsearch.puzzles.permutations.frame import Frame, Kinds
from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.patterns.choosing import whole_pattern
from nsearch.puzzles.permutations.patterns.database import Database
from nsearch.puzzles.permutations.patterns.lookup import UNSEEN, NoTable
from nsearch.puzzles.permutations.patterns.ranking import Mover
from nsearch.puzzles.permutations.position import Position
from nsearch.puzzles.permutations.pruning import PRUNED

WORD_BYTES = 8
ONE_DEEPER = 1 << 16


@frozen
class Spread:
    """The same memory seen twice, so that writing a state lays out its cells."""

    state: Column
    cells: Column

    @classmethod
    def of(cls, state_type: np.dtype[Any], spare: int = 0) -> "Spread":
        memory = np.zeros(state_type.itemsize + spare, "u1")
        return cls(Column(memory[: state_type.itemsize].view(state_type)), Column(memory))


@define
class PackedArrangements:
    """The `Space` of packed arrangements."""

    mover: Any
    automaton: Column
    depth_step: int
    tables: Any
    row: Spread
    scratch: Column
    children: Column
    child_bytes: Column  # `children` again, by child and byte,
    child_words: Column  # and by child and word.
    bound: float = inf
    slack: float = inf  # A child of the last state expanded is cut off by an estimate above this.

    def successors(self, state: Any) -> Any:
        self.row.state[0] = state
        depth, history = divmod(state[-1], ONE_DEEPER)
        self.slack = self.bound - depth - 1
        deeper, count = depth * ONE_DEEPER + self.depth_step, 0
        for move in range(self.mover.moves):
            following = self.automaton[history, move]
            if following != PRUNED:
                first = (count * (len(state) + 2) + 1) * WORD_BYTES
                cells = self.child_bytes[first : first + self.mover.length]
                self.mover.apply(move, self.row.cells, cells)
                self.child_words[count, len(state)] = deeper + following
                count += 1
        return self.children[:count]

    def estimate(self, state: Any) -> float:
        self.row.state[0] = state
        moves = self.tables.estimate(self.row.cells, self.scratch, self.slack)
        return inf if moves == UNSEEN else float(moves)


@frozen
class UntaggedGoal:
    goal: Any

    def accepts(self, state: Any) -> bool:
        return state[:-1] == self.goal[:-1]  # type: ignore[no-any-return]


@frozen
class Ranker:
    pattern: Any
    slots: Column  # Where each piece of the pattern is in a state.
    row: Spread
    cells: Column

    def of(self, state: Any) -> Any:
        self.row.state[0] = state
        for place in range(len(self.slots)):
            self.cells[place] = self.row.cells[self.slots[place]]
        return self.pattern.rank(self.cells)


@define
class ArrangementPacking(Packing):
    goal: Position
    frame: Frame
    kept: Kinds
    pieces: bytes
    tables: Any
    prunes: bool
    words: int

    @classmethod
    def of(cls, goal: Position, database: Database | None, prunes: bool) -> "ArrangementPacking":
        frame = goal.frame
        kept = database.kept if database else Database.fewest_kept(frame.group, frame.kinds)
        pieces = bytes(piece for kind in kept for piece in kind)
        tables = database.packed_tables if database else NoTable()
        return cls(goal, frame, kept, pieces, tables, prunes, len(pieces) // WORD_BYTES + 2)

    @property
    def state_type(self) -> np.dtype[Any]:
        return tuple_of(*["i8"] * self.words)

    @property
    def branching(self) -> int:
        return len(self.frame.group.moves)

    def pack(self, state: Position) -> Any:
        cells = self.pieces.translate(self.frame.locate(state.looks))
        return struct.unpack(f"{self.words}q", cells.ljust(self.words * WORD_BYTES, b"\0"))

    def unpack(self, packed: Any) -> Position:
        cells, group = struct.pack(f"{self.words}q", *packed)[: len(self.pieces)], self.frame.group
        is_all = len(cells) == group.size
        located = bytes.maketrans(self.pieces, cells) if is_all else group.chain.complete(cells)
        return self.goal.with_looks(self.frame.looks(located))

    def space(self, heuristic: Heuristic | None, *, backward: bool) -> PackedArrangements:
        group = self.frame.group
        children = np.zeros((self.branching, 1 + self.words + 1), "i8")
        children[:, -1] = 1  # The cost.
        # Depths would hide cycles, and IDA* needs to see those if there may be no solution.
        counts_depth = self.prunes and self.frame.is_distinct
        return PackedArrangements(
            _mover(group, self.kept, backward),
            _automaton(group) if self.prunes else Column.zeros((1, self.branching), "i2"),
            ONE_DEEPER * counts_depth,
            self.tables,
            Spread.of(self.state_type, spare=group.size),
            Column.zeros(group.size, "i8"),
            Column(children.view(tuple_of("i8", self.state_type, "i8")).ravel()),
            Column(children.view("u1").ravel()),
            Column(children),
        )

    def ranker(self) -> Ranker:
        pattern = whole_pattern(self.frame.group, self.frame.kinds)
        assert pattern is not None
        slots = Column(np.array([self.pieces.index(piece) for piece in pattern.pieces], "i8"))
        cells = Column.zeros(len(slots), "i8")
        return Ranker(with_columns(pattern.ranker), slots, Spread.of(self.state_type), cells)

    def goal_test(self) -> UntaggedGoal | None:
        return UntaggedGoal(self.pack(self.goal)) if self.prunes else None

    def run(self, kernel: Callable[..., Node | None], loop: Any, *budget: int) -> Node | None:
        if self.prunes:
            loop.space.bound = float(loop.bound)
        return kernel(loop, *budget)


@lru_cache(maxsize=32)
def _mover(group: Group, kept: Kinds, backward: bool) -> Any:
    return with_columns(Mover.of(group, kept, backward))


@lru_cache(maxsize=32)
def _automaton(group: Group) -> Column:
    return Column(np.array(group.automaton, "i2"))
