"""The batched loop, and the nodes that it works on.

The stack is always in move order, the first node on top, and so is also sorted by depth. A node
carries its own moves, so any run of the stack can be handed to another thread or machine.
"""

from typing import Any, Protocol

import numpy as np
from attrs import define

from nsearch.compiled.columns import Column, Records
from nsearch.patterns.tiles.partitions import VIEWS
from nsearch.puzzles.tiles.geometry import BLANK, MOVES, Shape
from nsearch.puzzles.tiles.sweep.pruning import EDGE_BITS, NO_EXIT, destinations

BATCH = 48
WAYS = len(MOVES)
EDGE_MASK = (1 << EDGE_BITS) - 1
MOVES_PER_WORD = 32
CACHE_LINE = 64

# Where a look-up's tiles stand, and their distance from home.
ENTRY = np.dtype([("mask", "u4"), ("order", "u2"), ("distance", "u2")])

# A move that may become a child, and what each view has made of it.
CANDIDATE = np.dtype(
    [
        ("entries", ENTRY, (VIEWS,)),
        ("index", "i8"),
        ("exit", "i4"),
        ("slack", "i2", (VIEWS,)),
        ("lookups", "u1", (VIEWS,)),
        ("parent", "u1"),
        ("edge", "u1"),
        ("cell", "u1"),  # Where the blank goes,
        ("tile", "u1"),  # and the tile that it displaces.
    ],
    align=True,
)


def node_type(cells: int, entries_wanted: bool) -> np.dtype[Any]:
    """There are two sizes, so that the 15-puzzle copies few bytes and compiled code is shared."""
    tiles, entries, words = (16, 3 * VIEWS, 5) if cells <= 16 else (32, 5 * VIEWS, 8)
    fields = [
        ("tiles", "u1", (tiles,)),
        ("pruning", "u2"),  # The automaton's state.
        ("depth", "u1"),
        ("blank", "u1"),
        ("slack", "i2", (VIEWS,)),  # bound - g - h, in each view.
        ("moves", "i8", (words,)),  # Two bits each, the first lowest.
        ("entries", ENTRY, (entries * entries_wanted,)),
    ]
    return np.dtype([*fields, ("padding", "u1", (-np.dtype(fields).itemsize % CACHE_LINE,))])


class Guide(Protocol):
    """A heuristic that follows a node move by move."""

    def views(self) -> int: ...

    def start(self, root: Any, view: int) -> int:
        """Prepare the root, and return its estimate."""

    def locate(self, node: Any, move: Any, view: int) -> None:
        """Find out what `change` will need to read, and start fetching it."""

    def change(self, node: Any, move: Any, view: int) -> int:
        """Return how much the move adds to the estimate."""

    def commit(self, child: Any, move: Any, view: int) -> None: ...


@define
class Tree:
    """One thread's search."""

    exits: Column
    destinations: Column
    root: Records
    stack: Records
    parents: Records
    candidates: Records
    survivors: Column
    letters: Column  # The solution, as indices into MOVES.
    size: int = 0
    bound: int = 0
    expanded: int = 0
    generated: int = 0
    iterations: int = 0
    peak: int = 0

    @classmethod
    def of(cls, shape: Shape, exits: Column, node: np.dtype[Any]) -> "Tree":
        # No depth ever has more than one batch's children waiting.
        deepest = deepest_bound(node)
        return cls(
            exits,
            Column(destinations(shape).ravel().astype("i1")),
            root=_aligned(1, node),
            stack=_aligned((deepest + 1) * BATCH * WAYS, node),
            parents=_aligned(BATCH, node),
            candidates=_aligned(BATCH * WAYS, CANDIDATE),
            survivors=Column.zeros(BATCH * WAYS, "u1"),
            letters=Column.zeros(deepest, "u1"),
        )

    def plant(self, guide: Guide) -> None:
        """Estimate the root, whose tiles and blank are set, and raise the bound to match."""
        root = self.root[0]
        root.pruning = root.blank
        for view in range(guide.views()):
            h = root.slack[view] = guide.start(root, view)
            if h > self.bound:
                self.bound += (h - self.bound + 1) & ~1  # Every solution has the bound's parity.
        for view in range(guide.views()):
            root.slack[view] = self.bound - root.slack[view]
        self.push_root()

    def deepen(self) -> None:
        self.bound += 2
        for view in range(VIEWS):
            self.root[0].slack[view] += 2
        self.push_root()

    def push_root(self) -> None:
        self.stack[0] = self.root[0]
        self.size = 1
        self.iterations += 1

    def pop_batch(self, most: int) -> int:
        """List the moves of the top nodes, the last in move order first; return how many."""
        batch = min(self.size, BATCH, most)
        self.size -= batch
        self.expanded += batch
        count = 0
        for parent in range(batch):
            node = self.stack[self.size + parent]
            self.parents[parent] = node
            pruning = node.pruning
            for way in range(WAYS):
                move, way_out = self.candidates[count], self.exits[pruning, way]
                move.exit, move.parent = way_out, parent
                count += way_out != NO_EXIT
        for place in range(count):
            move = self.candidates[place]
            edge = move.exit & EDGE_MASK
            cell = self.destinations[edge]
            move.edge, move.cell, move.tile = edge, cell, self.parents[move.parent].tiles[cell]
            self.survivors[place] = place
        self.generated += count
        return count

    def sift(self, guide: Guide, view: int, count: int) -> int:
        """Keep the survivors that are within the bound in this view too; return how many."""
        for place in self.survivors[:count]:
            move = self.candidates[place]
            guide.locate(self.parents[move.parent], move, view)
        kept = 0
        for place in self.survivors[:count]:
            move = self.candidates[place]
            node = self.parents[move.parent]
            slack = move.slack[view] = node.slack[view] - 1 - guide.change(node, move, view)
            self.survivors[kept] = place
            kept += slack >= 0
        return kept

    def push_child(self, guide: Guide, move: Any) -> None:
        node, child = self.parents[move.parent], self.stack[self.size]
        self.stack[self.size] = node
        self.size += 1
        child.tiles[node.blank], child.tiles[move.cell] = move.tile, BLANK
        child.pruning, child.depth, child.blank = move.exit >> EDGE_BITS, node.depth + 1, move.cell
        word, place = divmod(node.depth, MOVES_PER_WORD)
        child.moves[word] = node.moves[word] | (move.edge % WAYS) << 2 * place
        for view in range(guide.views()):
            child.slack[view] = move.slack[view]
            guide.commit(child, move, view)

    def spell(self, node: Any) -> None:
        for depth in range(node.depth):
            word, place = divmod(depth, MOVES_PER_WORD)
            self.letters[depth] = node.moves[word] >> 2 * place & 3


def sweep(tree: Tree, guide: Guide, plant: bool, last_bound: int, budget: int) -> bool:
    """Tell whether a goal turns up within the budget of expansions and bounds up to the last."""
    tree.expanded = tree.generated = tree.iterations = tree.peak = 0
    if plant:
        tree.plant(guide)
    while tree.bound <= len(tree.letters):
        if tree.size == 0:
            if tree.bound >= last_bound:
                break
            tree.deepen()
            continue
        # No goal lies above the bound, and only a goal has h = 0, so this is the goal test.
        if tree.stack[tree.size - 1].depth == tree.bound:
            tree.spell(tree.stack[tree.size - 1])
            return True
        if tree.expanded == budget:
            break
        count = tree.pop_batch(budget - tree.expanded)
        for view in range(guide.views()):
            count = tree.sift(guide, view, count)
        for place in tree.survivors[:count]:
            tree.push_child(guide, tree.candidates[place])
        tree.peak = max(tree.peak, tree.size)
    return False


def deepest_bound(node: np.dtype[Any]) -> int:
    return min(255, int(node["moves"].shape[0]) * MOVES_PER_WORD)


def _aligned(length: int, item: np.dtype[Any]) -> Records:
    raw = np.zeros(length * item.itemsize + CACHE_LINE, "u1")
    start = -raw.ctypes.data % CACHE_LINE
    return Records(raw[start : start + length * item.itemsize].view(item))
