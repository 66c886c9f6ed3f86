"""Calls the heuristic under test on many states."""

from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from attrs import frozen

from nsearch.api.options import checked
from nsearch.compiled.user_code.functions import is_jitted
from nsearch.compiled.user_code.njit_form import runnable_heuristic
from nsearch.engine.faults import checked_estimate, raised_by_engine
from nsearch.protocols import Heuristic
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.heuristics import OverTiles
from nsearch.testing.graph import Reals
from nsearch.testing.puzzle import Puzzle
from nsearch.testing.tile_graph import BoardRows


@frozen
class Estimator:
    """A heuristic as a function of states, with its name and the source text that calls it."""

    function: Heuristic
    name: str
    source: str

    @classmethod
    def of(cls, heuristic: str | Heuristic, puzzle: Puzzle) -> "Estimator":
        if not checked({"heuristic": heuristic}):
            raise TypeError("heuristic must be a name or a function h(state), not None")
        problem = puzzle.problem_from(puzzle.problem.starts[0], heuristic=heuristic)
        function = problem.find_heuristic()
        assert function is not None
        if isinstance(heuristic, str):
            source = f"{problem.goal!r}.heuristic({problem.goal!r}, {heuristic!r})"
            return cls(function, heuristic, source)
        name = getattr(heuristic, "__name__", "")
        name = name if name.isidentifier() else "h"
        start = problem.starts[0]
        state = start.tiles if problem.own_moves and isinstance(start, Board) else start
        runnable = runnable_heuristic(function, state)
        is_unwrapped = runnable is not function and is_jitted(heuristic)
        return cls(runnable, name, f"{name}.py_func" if is_unwrapped else name)

    @property
    def compiled(self) -> bool:
        return isinstance(self.function, OverTiles) and is_jitted(self.function.function)

    def call_text(self, state: Any) -> str:
        argument = state.tiles if isinstance(self.function, OverTiles) else state
        return f"{self.source}({argument!r})"

    def estimates(self, states: Sequence[Any]) -> Reals:
        """Estimate every state: in one compiled loop for an `njit` heuristic over tiles."""
        if not (isinstance(self.function, OverTiles) and self.compiled):
            return self.estimates_in_python(states)
        rows = states.tiles if isinstance(states, BoardRows) else [each.tiles for each in states]
        tiles = np.asarray(rows)
        self.estimates_in_python([states[0]])  # Its mistakes are worded better there.
        return _loop(self.function.function, tiles.shape[1])(tiles)

    def estimates_in_python(self, states: Sequence[Any]) -> Reals:
        values = array("d")
        try:
            values.extend(map(self.function, states))
        except Exception as error:
            state = states[len(values)]
            error.add_note(f"while calling {self.call_text(state)}")
            if isinstance(error, TypeError) and raised_by_engine(error):
                checked_estimate(self.function, state)
            raise
        return np.array(values)


@lru_cache(maxsize=16)
def _loop(heuristic: Heuristic, cells: int) -> Callable[[Any], Reals]:
    # The heuristic is an `njit` function, so its author has already paid for these imports.
    from numba import njit
    from numba.np.unsafe.ndarray import to_fixed_tuple

    def estimate_rows(rows: Any) -> Reals:
        values = np.empty(len(rows))
        tiles = np.empty(cells, np.int64)
        for row in range(len(rows)):
            for cell in range(cells):
                tiles[cell] = rows[row, cell]
            values[row] = heuristic(to_fixed_tuple(tiles, cells))
        return values

    return njit(estimate_rows)  # type: ignore[no-any-return]
