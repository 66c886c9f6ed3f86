"""Calls the heuristic under test on many states."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.api.options import checked
from nsearch.compiled.native.decorator import Interpreted
from nsearch.compiled.user_code.functions import is_jitted
from nsearch.compiled.user_code.njit_form import compiles
from nsearch.engine.abilities import offers
from nsearch.engine.diagnosis import checked_estimate
from nsearch.engine.heuristics import find_heuristic
from nsearch.primitives.markers import CannotCompile
from nsearch.protocols import EstimatesBatches, Heuristic
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.heuristics import OverTiles
from nsearch.testing.arithmetic import Values, exact_values
from nsearch.testing.graph import CompiledStates
from nsearch.testing.puzzle import Puzzle
from nsearch.testing.tile_graph import BoardRows


@frozen
class Estimator:
    """A heuristic as a function of states, with its name and the source text that calls it."""

    given: str | Heuristic
    function: Heuristic
    name: str
    source: str
    has_args: bool = False

    @classmethod
    def of(cls, heuristic: str | Heuristic, puzzle: Puzzle) -> "Estimator":
        if not checked({"heuristic": heuristic}):
            raise TypeError("heuristic must be a name or a function h(state), not None")
        problem = puzzle.problem_from(puzzle.problem.starts[0], heuristic=heuristic)
        function = problem.heuristic if callable(problem.heuristic) else find_heuristic(problem)
        assert function is not None
        if isinstance(heuristic, str):
            sources = [f"{goal!r}.heuristic({goal!r}, {heuristic!r})" for goal in problem.goals]
            nearest = f"(lambda state: min(h(state) for h in [{', '.join(sources)}]))"
            return cls(heuristic, function, heuristic, nearest if sources[1:] else sources[0])
        name = getattr(heuristic, "__name__", "")
        name = name if name.isidentifier() else "h"
        start = problem.starts[0]
        state = start.tiles if problem.own_moves and isinstance(start, Board) else start
        is_unwrapped = not compiles(function, state) and is_jitted(heuristic)
        source = f"{name}.py_func" if is_unwrapped else name
        return cls(heuristic, function, name, source, bool(problem.args))

    @property
    def compiled(self) -> bool:
        over_tiles: Any = isinstance(self.function, OverTiles) and self.function.function
        return is_jitted(over_tiles) and over_tiles.is_compiled

    def call_text(self, state: Any) -> str:
        argument = state.tiles if isinstance(self.function, OverTiles) else state
        return f"{self.source}({argument!r}{', *args' if self.has_args else ''})"

    def interpreted(self) -> str | Heuristic:
        """Return the heuristic in a form that no search compiles."""
        value: object = self.given
        if offers(value, EstimatesBatches):
            return self.given
        return Interpreted(self.function)

    def estimates(self, states: Sequence[Any]) -> Values:
        """Estimate every state: in one compiled loop for an `njit` heuristic over tiles."""
        if not (isinstance(self.function, OverTiles) and self.compiled):
            return self.one_by_one(states)
        rows = states.tiles if isinstance(states, BoardRows) else [each.tiles for each in states]
        tiles = np.asarray(rows)
        self.one_by_one([states[0]])  # Its mistakes are worded better there.
        heuristic: Any = self.function.function
        loop = _compiled_loop(heuristic.copies.callable, tiles.shape[1])
        try:
            return exact_values(loop(tiles, heuristic.args).tolist())
        except CannotCompile:  # An integer overflowed.
            return self.one_by_one(states)

    def native_estimates(self, states: object) -> Values | None:
        """Estimate the states of a `@native` puzzle in one compiled loop, if that can be done."""
        if offers(states, CompiledStates):
            with suppress(CannotCompile):
                return states.estimates(self.function)
        return None

    def one_by_one(self, states: Sequence[object]) -> Values:
        values: list[float] = []
        try:
            values.extend(_each_estimate(self.function, states))
        except Exception as error:
            error.add_note(f"while calling {self.call_text(states[len(values)])}")
            raise
        try:
            return exact_values(values)
        except (TypeError, ValueError):
            for state in states:
                checked_estimate(self.function, state)
            raise


def _each_estimate(heuristic: Heuristic, states: Iterable[object]) -> Iterator[float]:
    value: object = heuristic
    if not offers(value, EstimatesBatches):
        return map(heuristic, states)
    remaining = iter(states)
    batches = iter(lambda: list(islice(remaining, value.batch_size)), [])
    return chain.from_iterable(map(value.estimate_batch, batches))


@lru_cache(maxsize=16)
def _compiled_loop(heuristic: Heuristic, cells: int) -> Callable[..., NDArray[Any]]:
    # The heuristic is an `njit` function, so its author has already paid for these imports.
    from numba import njit
    from numba.np.unsafe.ndarray import to_fixed_tuple

    def estimate_rows(rows: NDArray[Any], args: Any) -> NDArray[Any]:
        values = []  # Of the heuristic's own type, so that none is rounded.
        tiles = np.empty(cells, np.int64)
        for row in rows:
            for cell in range(cells):
                tiles[cell] = row[cell]
            values.append(heuristic(to_fixed_tuple(tiles, cells), *args))
        return np.array(values)

    return njit(estimate_rows)  # type: ignore[no-any-return]
