"""Runs one piece of a search, in whichever thread or process it is sent to."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from attrs import Factory, define, frozen
from numpy.typing import NDArray

from nsearch.compiled.containers.columns import Records
from nsearch.compiled.kernels.loader import load
from nsearch.puzzles.tiles.batched.guides import ClassicGuide
from nsearch.puzzles.tiles.batched.loop import Tree, node_type, sweep
from nsearch.puzzles.tiles.batched.pruning import automaton
from nsearch.puzzles.tiles.batched.setups import Setup
from nsearch.puzzles.tiles.batched.table_guide import TableGuide
from nsearch.puzzles.tiles.geometry import BLANK, MOVES, Tiles
from nsearch.puzzles.tiles.heuristics import PATTERNS, named
from nsearch.puzzles.tiles.patterns.lookup import make_lookups
from nsearch.runtime.meter import Meter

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
class Explorer:
    """One thread's memory for searching with one setup."""

    kernel: Callable[..., bool]
    tree: Tree
    guide: Any
    root_tiles: memoryview
    root_blank: memoryview

    def explore(
        self, tiles: Tiles, nodes: NDArray[Any] | None, bound: int, last_bound: int, budget: int
    ) -> Outcome:
        """Search on from some nodes of the iteration with this bound, or else from the root."""
        tree = self.tree
        tree.bound = bound
        if nodes is None:
            self.root_tiles[:] = bytes(tiles)
            self.root_blank[0] = tiles.index(BLANK)
        else:
            tree.size = len(nodes)
            tree.stack.array.view(nodes.dtype)[: len(nodes)] = nodes
        moves = left = None
        if self.kernel(tree, self.guide, nodes is None, last_bound, budget):
            moves = tree.letters.array.tobytes()[: tree.bound].translate(SPELLING).decode()
        elif tree.size:
            # As opaque items, nodes are copied whole and not field by field.
            left = tree.stack.array[: tree.size].view(f"V{tree.stack.array.itemsize}").copy()
        counts = tree.expanded, tree.generated, tree.iterations, tree.peak
        return Outcome(moves, left, tree.bound, *counts)


@define
class _Crew:
    """The explorers of one setup that no thread is using."""

    idle: list[Explorer] = Factory(list)
    automaton: Records | None = None


@lru_cache(maxsize=32)
def _crew(setup: Setup) -> _Crew:
    return _Crew()


def explore(setup: Setup, *piece: Any, meter: Meter | None = None) -> Outcome:
    """Call `Explorer.explore`, first loading or building whatever this process lacks."""
    crew = _crew(setup)
    try:
        explorer = crew.idle.pop()
    except IndexError:
        explorer = _new_explorer(setup, crew, meter or Meter())
    outcome = explorer.explore(*piece)
    crew.idle.append(explorer)
    return outcome


def _new_explorer(setup: Setup, crew: _Crew, meter: Meter) -> Explorer:
    goal, cells = setup.goal, len(setup.goal.tiles)
    guide = _guide(setup, meter)
    if crew.automaton is None:
        crew.automaton = Records(automaton(goal.shape, setup.pruning_length, meter))
    tree = Tree.of(crew.automaton, node_type(cells, setup.heuristic == PATTERNS))
    [kernel] = load(meter, (sweep, tree, guide, True, 0, 0))
    root = tree.root.array
    return Explorer(kernel, tree, guide, root["tiles"][0, :cells].data, root["last"]["blank"].data)


def _guide(setup: Setup, meter: Meter) -> Any:
    goal, cells = setup.goal, len(setup.goal.tiles)
    if setup.heuristic == PATTERNS:
        lookups = make_lookups(goal.tiles, goal.shape, setup.size, meter, whole_distances=False)
        return TableGuide.of(lookups, goal.shape)
    return ClassicGuide(named(setup.heuristic, goal).part(), cells)
