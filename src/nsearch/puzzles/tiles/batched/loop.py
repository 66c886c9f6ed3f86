"""The batched loop, and the nodes that it works on.

The stack is always in move order, the first node on top, and so is also sorted by depth. A node
carries its own moves, so any run of the stack can be handed to another thread or machine.
"""

from typing import Any, Protocol

import numpy as np
from attrs import define

from nsearch.compiled.containers.columns import Column, Records
from nsearch.primitives.bits import prefetch
from nsearch.puzzles.tiles.batched.pruning import WAYS, exit_type
from nsearch.puzzles.tiles.geometry import BLANK
from nsearch.puzzles.tiles.heuristics import MAX_TABLE_CELLS, MAX_TUNED_CELLS
from nsearch.puzzles.tiles.patterns.catalogue import CATALOGUE_GROUPS, CHOSEN_VIEWS
from nsearch.puzzles.tiles.patterns.partitions import VIEWS

BATCH = 80
MOVES_PER_WORD = 16
CACHE_LINE = 64

# Where a look-up's tiles stand, and their distance from home.
ENTRY = np.dtype([("mask", "u4"), ("order", "u2"), ("distance", "u2")])
# What a heuristic hands from one pass over a child to the next. For pattern tables, `index` is a
# mask, then its layout's number, then the entry's index. `order` is at first a `reorder_index`.
NOTE = np.dtype([("index", "i8"), ("order", "u4"), ("lookup", "u2"), ("blank", "u2")])
# Few sizes, so that compiled code is shared, yet the 15-puzzle copies few bytes. For up to so many
# cells: the room for tiles, for groups of tiles and for words of moves.
NODE_SIZES = {16: (16, 3, 9), MAX_TABLE_CELLS: (28, 5, 16), MAX_TUNED_CELLS: (172, 0, 16)}


def node_type(cells: int, with_tables: bool, chosen: bool = False) -> np.dtype[Any]:
    """A node for views `chosen` from the catalogue has room for more of them."""
    tiles, groups, words = next(sizes for most, sizes in NODE_SIZES.items() if cells <= most)
    views, groups = (CHOSEN_VIEWS, CATALOGUE_GROUPS) if chosen else (VIEWS, groups)
    fields: list[Any] = [
        ("tiles", "u1", (tiles,)),
        ("moves", "u4", (words,)),  # Two bits each, the first lowest.
        ("last", exit_type(cells)),  # The move that made this node,
        ("tile", "u1"),  # and the tile that it moved.
        ("depth", "u1"),
        ("slack", "i2", (views,)),  # bound - g - h, in each view.
    ]
    if with_tables:
        fields += [("entries", ENTRY, (groups * views,))]
    return np.dtype([*fields, ("padding", "u1", (-np.dtype(fields).itemsize % CACHE_LINE,))])


class IncrementalHeuristic(Protocol):
    """A heuristic that follows a node move by move.

    Its work on a child comes in four short passes, each of which starts fetching what the next
    will read.
    """

    def views(self) -> int: ...

    def start(self, root: Any, view: int) -> int:
        """Prepare the root, and return its estimate."""

    def follow(self, child: Any, view: int, note: Any) -> None:
        """Bring the child's own data up to date with its last move."""

    def locate(self, note: Any) -> None:
        """Work out where the child lies in any table."""

    def fetch(self, note: Any) -> None:
        """Start fetching what `change` will read."""

    def change(self, child: Any, note: Any) -> int:
        """Return how much the last move added to the estimate."""


@define
class DepthFirstBatches:
    """One thread's search."""

    automaton: Records
    root: Records
    stack: Records
    pending: Records
    children: Records
    survivors: Column  # The places in `children` of those still within the bound.
    notes: Records  # One for each survivor.
    letters: Column  # The solution, as indices into MOVES.
    size: int = 0
    bound: int = 0
    expanded: int = 0
    generated: int = 0
    iterations: int = 0
    peak: int = 0

    @classmethod
    def of(cls, automaton: Records, node: np.dtype[Any]) -> "DepthFirstBatches":
        deepest, most_children = deepest_bound(node), BATCH * WAYS
        return cls(
            automaton,
            root=_aligned(1, node),
            # No depth ever has more than one batch's children waiting.
            stack=_aligned((deepest + 1) * most_children, node),
            pending=_aligned(most_children, np.dtype([("exit", node["last"]), ("parent", "u4")])),
            children=_aligned(most_children, node),
            survivors=Column.zeros(most_children, "u4"),
            notes=_aligned(most_children, NOTE),
            letters=Column.zeros(deepest, "u1"),
        )

    def estimate_root(self, heuristic: IncrementalHeuristic) -> None:
        """Estimate the root, whose tiles and blank are set, and raise the bound to match."""
        root = self.root[0]
        root.last.state = root.last.blank
        for view in range(heuristic.views()):
            h = root.slack[view] = heuristic.start(root, view)
            if h > self.bound:
                self.bound += (h - self.bound + 1) & ~1  # Every solution has the bound's parity.
        for view in range(heuristic.views()):
            root.slack[view] = self.bound - root.slack[view]
        self.push_root()

    def deepen(self) -> None:
        self.bound += 2
        for view in range(len(self.root[0].slack)):
            self.root[0].slack[view] += 2
        self.push_root()

    def push_root(self) -> None:
        self.stack[0] = self.root[0]
        self.size = 1
        self.iterations += 1

    # The passes read their columns into locals, which LLVM then keeps in registers.

    def pop_batch(self, most: int) -> int:
        """List the moves of the top nodes, the last in move order first; return how many."""
        stack, pending, automaton = self.stack, self.pending, self.automaton
        batch, count = min(self.size, BATCH, most), 0
        for parent in range(self.size - batch, self.size):
            state = automaton[stack[parent].last.state]
            for way in range(WAYS):
                pending[count + way].exit, pending[count + way].parent = state.exits[way], parent
            count += state.count
        self.size -= batch
        self.expanded += batch
        self.generated += count
        return count

    def make_children(self, count: int) -> None:
        stack, pending, children, survivors = (
            self.stack,
            self.pending,
            self.children,
            self.survivors,
        )
        for place in range(count):
            move, parent, child = pending[place].exit, stack[pending[place].parent], children[place]
            tile, edge = parent.tiles[move.blank], move.edge
            children[place] = parent
            child.tiles[edge // WAYS], child.tiles[move.blank] = tile, BLANK
            child.last, child.tile = move, tile
            survivors[place] = place

    def prune(self, heuristic: IncrementalHeuristic, view: int, count: int) -> int:
        """Keep the survivors that are within the bound in this view too; return how many."""
        children, survivors, notes, kept = self.children, self.survivors, self.notes, 0
        for at in range(count):
            heuristic.follow(children[survivors[at]], view, notes[at])
        for at in range(count):
            heuristic.locate(notes[at])
        for at in range(count):
            heuristic.fetch(notes[at])
        for at in range(count):
            place = survivors[at]
            child = children[place]
            slack = child.slack[view] = child.slack[view] - 1 - heuristic.change(child, notes[at])
            survivors[kept] = place
            kept += slack >= 0
        return kept

    def push_survivors(self, count: int) -> None:
        """Only now is a child's move written down, since most children are pruned."""
        stack, children, survivors, size = self.stack, self.children, self.survivors, self.size
        for place in range(count):
            child, node = children[survivors[place]], stack[size + place]
            word, shift = child.depth // MOVES_PER_WORD, child.depth % MOVES_PER_WORD * 2
            stack[size + place] = child
            node.moves[word] = child.moves[word] | child.last.edge % WAYS << shift
            node.depth = child.depth + 1
            prefetch(self.automaton, child.last.state)
        self.size += count
        self.peak = max(self.peak, self.size)

    def write_moves(self, node: Any) -> None:
        for depth in range(node.depth):
            word, place = divmod(depth, MOVES_PER_WORD)
            self.letters[depth] = node.moves[word] >> 2 * place & 3


def search_batches(
    search: DepthFirstBatches,
    heuristic: IncrementalHeuristic,
    from_root: bool,
    last_bound: int,
    budget: int,
) -> bool:
    """Tell whether a goal turns up within the budget of expansions and bounds up to the last."""
    search.expanded = search.generated = search.iterations = search.peak = 0
    if from_root:
        search.estimate_root(heuristic)
    while search.bound <= len(search.letters):
        if search.size == 0:
            if search.bound >= last_bound:
                break
            search.deepen()
            continue
        # No goal lies above the bound, and only a goal has h = 0, so this is the goal test.
        if search.stack[search.size - 1].depth == search.bound:
            search.write_moves(search.stack[search.size - 1])
            return True
        if search.expanded == budget:
            break
        count = search.pop_batch(budget - search.expanded)
        search.make_children(count)
        for view in range(heuristic.views()):
            count = search.prune(heuristic, view, count)
        search.push_survivors(count)
    return False


def deepest_bound(node: np.dtype[Any]) -> int:
    return min(255, int(node["moves"].shape[0]) * MOVES_PER_WORD)


def _aligned(length: int, item: np.dtype[Any]) -> Records:
    raw = np.zeros(length * item.itemsize + CACHE_LINE, "u1")
    start = -raw.ctypes.data % CACHE_LINE
    return Records(raw[start : start + length * item.itemsize].view(item))
