"""Runs one piece of a search, in whichever thread or process it is sent to."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from attrs import Factory, define, frozen
from numpy.typing import NDArray

from nsearch.compiled.containers.columns import Records
from nsearch.compiled.kernels.loader import load
from nsearch.puzzles.tiles.batched.incremental_classic import IncrementalClassic
from nsearch.puzzles.tiles.batched.incremental_patterns import IncrementalPatterns
from nsearch.puzzles.tiles.batched.loop import DepthFirstBatches, node_type, search_batches
from nsearch.puzzles.tiles.batched.pruning import automaton
from nsearch.puzzles.tiles.batched.setups import Setup
from nsearch.puzzles.tiles.geometry import BLANK, MOVES, Tiles
from nsearch.puzzles.tiles.heuristics import PATTERNS, named
from nsearch.runtime.meter import Meter

ANY_BOUND = 1 << 16
SPELLING = bytes.maketrans(bytes(range(len(MOVES))), "".join(MOVES).encode())


@define
class Outcome:
    moves: str | None
    left: NDArray[Any] | None  # The stack, if the budget ran out first.
    bound: int
    expanded: int
    generated: int
    iterations: int
    peak: int

    @property
    def is_final(self) -> bool:
        return self.moves is not None


@frozen
class Worker:
    """One thread's memory for searching with one setup."""

    kernel: Callable[..., bool]
    search: DepthFirstBatches
    heuristic: Any
    root_tiles: memoryview
    root_blank: memoryview

    def search_piece(
        self, tiles: Tiles, nodes: NDArray[Any] | None, bound: int, last_bound: int, budget: int
    ) -> Outcome:
        """Search on from some nodes of the iteration with this bound, or else from the root."""
        search = self.search
        search.bound = bound
        if nodes is None:
            self.root_tiles[:] = bytes(tiles)
            self.root_blank[0] = tiles.index(BLANK)
        else:
            search.size = len(nodes)
            search.stack.array.view(nodes.dtype)[: len(nodes)] = nodes
        moves = left = None
        if self.kernel(search, self.heuristic, nodes is None, last_bound, budget):
            moves = search.letters.array.tobytes()[: search.bound].translate(SPELLING).decode()
        elif search.size:
            # As opaque items, nodes are copied whole and not field by field.
            left = search.stack.array[: search.size].view(f"V{search.stack.array.itemsize}").copy()
        counts = search.expanded, search.generated, search.iterations, search.peak
        return Outcome(moves, left, search.bound, *counts)


@define
class _Pool:
    """The workers of one setup that no thread is using."""

    idle: list[Worker] = Factory(list)
    automaton: Records | None = None


@lru_cache(maxsize=32)
def _pool(setup: Setup) -> _Pool:
    return _Pool()


def search_piece(setup: Setup, *piece: Any, meter: Meter | None = None) -> Outcome:
    """Call `Worker.search_piece`, first loading or building whatever this process lacks."""
    pool = _pool(setup)
    try:
        worker = pool.idle.pop()
    except IndexError:
        worker = _new_worker(setup, pool, meter or Meter())
    outcome = worker.search_piece(*piece)
    pool.idle.append(worker)
    return outcome


def _new_worker(setup: Setup, pool: _Pool, meter: Meter) -> Worker:
    goal, cells = setup.goal, len(setup.goal.tiles)
    heuristic = _heuristic(setup, meter)
    if pool.automaton is None:
        pool.automaton = Records(automaton(goal.shape, setup.pruning_length, meter))
    search = DepthFirstBatches.of(
        pool.automaton, node_type(cells, setup.heuristic == PATTERNS, bool(setup.chosen))
    )
    [kernel] = load(meter, (search_batches, search, heuristic, True, 0, 0))
    root = search.root.array
    return Worker(
        kernel, search, heuristic, root["tiles"][0, :cells].data, root["last"]["blank"].data
    )


def _heuristic(setup: Setup, meter: Meter) -> Any:
    goal, cells = setup.goal, len(setup.goal.tiles)
    if setup.heuristic == PATTERNS:
        return IncrementalPatterns.of(setup.lookups(setup.views, meter), goal.shape)
    return IncrementalClassic(named(setup.heuristic, goal).part(), cells)
