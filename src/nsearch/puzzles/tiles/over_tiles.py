"""Packed boards whose estimates come from a user's `njit` function over `board.tiles`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from attrs import define, frozen
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nsearch.algorithms import IDAStar
from nsearch.compiled.containers.columns import Column, Records
from nsearch.compiled.containers.vectors import Vector
from nsearch.compiled.extensions.parts import type_of
from nsearch.compiled.user_code.adapters import Adapters
from nsearch.compiled.user_code.audit import Audit
from nsearch.compiled.user_code.functions import is_jitted
from nsearch.engine.loops.base import Loop
from nsearch.engine.problem import nearby_states
from nsearch.engine.task import Task
from nsearch.protocols import Node
from nsearch.puzzles.tiles.batched.pruning import automaton
from nsearch.puzzles.tiles.batched.setups import Setup
from nsearch.puzzles.tiles.geometry import Tiles
from nsearch.puzzles.tiles.heuristics import MAX_TUNED_CELLS, OverTiles
from nsearch.puzzles.tiles.packed import BoardPacking
from nsearch.puzzles.tiles.pruned_path import PrunedPath


@frozen
class SpreadTiles:
    """Stands for a layout: estimators are given a column of tiles, and the user wants a tuple."""

    cells: int
    packed_kind = type_of(Column.zeros(0, "i8"))

    @property
    def kind(self) -> Any:
        return types.UniTuple(types.int64, self.cells)

    def pack(self, tiles: Tiles) -> Column:
        return Column(np.array(tiles, "i8"))

    def unpacker(self) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            data = cgutils.unpack_tuple(builder, args[0], 3)[0]
            return builder.load(
                builder.bitcast(data, context.get_data_type(self.kind).as_pointer())
            )

        return intrinsic(lambda typing, tiles: (self.kind(tiles), emit))


@define
class AnyEstimatePacking(BoardPacking):
    """Assumes nothing of the estimates, which may be real or far too high."""

    audit: Audit
    prunes: bool

    @classmethod
    def of(cls, task: Task) -> "AnyEstimatePacking":
        def first_states(count: int) -> Iterator[Tiles]:
            boards = nearby_states(task.starts, task.problem.successors, count)
            return (board.tiles for board in boards)

        adapters = Adapters(SpreadTiles(len(task.starts[0].tiles)), task.meter)
        # Pruning keeps the first shortest solution in move order, which is the one that IDA* finds.
        algorithm = task.algorithm
        prunes = isinstance(algorithm, IDAStar) and not algorithm.best_child_first
        return cls(task.starts[0], Audit(adapters, first_states), prunes and not algorithm.visited)

    @property
    def stores_floats(self) -> bool:
        return True

    def part_for(self, heuristic: Any) -> Any:
        function = heuristic.function if isinstance(heuristic, OverTiles) else heuristic
        return (
            self.audit.estimator(function) if is_jitted(function) else super().part_for(heuristic)
        )

    def path(self, start: Any) -> Any:
        path = super().path(start)
        if not self.prunes or len(self.board.tiles) > MAX_TUNED_CELLS:
            return path
        length = Setup(self.board, "manhattan", "small").pruning_length
        states = automaton(self.board.shape, length, self.audit.adapters.meter)
        return PrunedPath(path, self._fields(), Records(states), Vector.of("u2"), start)

    def run(self, kernel: Callable[..., Node | None], loop: Loop, *budget: int) -> Node | None:
        found = kernel(loop, *budget)
        if self.audit.is_due(loop, found):
            self.audit.check(self.unpack(loop.state).tiles)
        return found
