"""Packed boards whose estimates come from a user's `njit` function over `board.tiles`."""

from typing import Any

from attrs import define, frozen
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nsearch.compiled.containers.columns import Column
from nsearch.compiled.extensions.parts import type_of
from nsearch.compiled.user_code import adapters
from nsearch.compiled.user_code.functions import is_jitted
from nsearch.puzzles.tiles.heuristics import OverTiles
from nsearch.puzzles.tiles.packed import BoardPacking


@frozen
class SpreadTiles:
    """Stands for a layout: estimators are given a column of tiles, and the user wants a tuple."""

    cells: int
    packed_kind = type_of(Column.zeros(0, "i8"))

    @property
    def kind(self) -> Any:
        return types.UniTuple(types.int64, self.cells)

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

    @property
    def stores_floats(self) -> bool:
        return True

    def part_for(self, heuristic: Any) -> Any:
        function = heuristic.function if isinstance(heuristic, OverTiles) else heuristic
        if is_jitted(function):
            return adapters.estimator(function, SpreadTiles(len(self.board.tiles)))
        return super().part_for(heuristic)
