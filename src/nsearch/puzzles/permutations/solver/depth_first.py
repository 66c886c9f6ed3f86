"""The compiled search: depth first within a bound, in batches so that reads of memory overlap.

It runs forward from a start to find a route, and backward from the goals to fill a table. Each
depth of the stack holds one batch of nodes, in the order of their routes. A route is dropped only
if a shorter or earlier one does as well, so the first of the shortest routes always survives.
"""

from typing import Any

import numpy as np
from attrs import define, frozen

from nsearch.compiled.containers.columns import Column, Records, reference_to
from nsearch.primitives.bits import prefetch
from nsearch.primitives.markers import compilable
from nsearch.puzzles.permutations.pruning import PRUNED
from nsearch.puzzles.permutations.solver.move_tables import MoveTables

BATCH = 48
WORD_BYTES = 8
HALF_BITS = 32
HALF_MASK = (1 << HALF_BITS) - 1
DEPTHS = 1 << 24  # A stamp is an iteration times this, plus a depth.
NO_NODE = -1
ALL_SYMMETRIES = -1

NODE = np.dtype(
    [
        ("hash", "i8"),
        ("symmetries", "i8"),  # A bit for each that leaves the route to here as it is.
        ("parent", "i4"),
        ("move", "i4"),
        ("history", "i8"),  # The state of the pruning automaton.
    ]
)
BATCH_SPAN = np.dtype([("next", "i8"), ("end", "i8")])
FILTER = np.dtype([("words", reference_to("i8"))])


@compilable
def index_for(hashed: int, length: int) -> int:
    return (hashed & HALF_MASK) * length >> HALF_BITS


@compilable
def bloom_bits(hashed: int) -> int:
    """Return the three bits that a state sets, in one word of a Bloom filter."""
    return 1 << (hashed >> 32 & 63) | 1 << (hashed >> 38 & 63) | 1 << (hashed >> 44 & 63)


@frozen
class States:
    """Rows of cells, which can also be compared a word at a time."""

    width: int  # In words.
    words: Column
    cells: Column

    @classmethod
    def blank(cls, count: int, size: int) -> "States":
        width = -(-size // WORD_BYTES)
        words = np.zeros(count * width, "i8")
        return cls(width, Column(words), Column(words.view("u1")))

    def put(self, states: tuple[bytes, ...]) -> None:
        rows = b"".join([state.ljust(self.width * WORD_BYTES, b"\0") for state in states])
        self.cells.array.data[: len(rows)] = rows

    def row(self, number: int) -> Any:
        return self.cells[number * self.width * WORD_BYTES : (number + 1) * self.width * WORD_BYTES]

    def equals(self, number: int, others: "States", other: int) -> bool:
        different = 0
        for at in range(self.width):
            different |= (
                self.words[number * self.width + at] ^ others.words[other * self.width + at]
            )
        return different == 0

    def copy(self, number: int, others: "States", other: int) -> None:
        for at in range(self.width):
            self.words[number * self.width + at] = others.words[other * self.width + at]


@define
class Transpositions:
    """States seen lately, each with a stamp. One that needs a slot takes it from the last."""

    states: States
    stamps: Column
    iteration: int = 0
    first_iteration: int = 0  # Earlier ones were of another search.

    def prefetch(self, hashed: int) -> None:
        slot = index_for(hashed, len(self.stamps))
        prefetch(self.stamps, slot)
        prefetch(self.states.words, slot * self.states.width)

    def is_repeat(self, hashed: int, depth: int, states: States, number: int) -> bool:
        """Tell whether a shorter or earlier route led to a state, and otherwise remember it."""
        slot = index_for(hashed, len(self.stamps))
        iteration, known = divmod(self.stamps[slot], DEPTHS)
        is_same = self.states.equals(slot, states, number) and iteration >= self.first_iteration
        if is_same and (known < depth or (known == depth and iteration == self.iteration)):
            return True
        self.stamps[slot] = self.iteration * DEPTHS + depth
        self.states.copy(slot, states, number)
        return False


@define
class DepthFirst:
    moves: MoveTables
    filters: Records  # For each distance from the goals, the states that may be at it.
    goals: States
    goal_count: int
    seen: Transpositions
    nodes: Records
    states: States  # One for each node.
    batches: Records  # For each depth, the nodes that are still to be expanded.
    is_filling: bool = False  # States at the bound are added to the first filter.
    bound: int = 0
    last_bound: int = 0
    depth: int = 0
    found: int = NO_NODE
    expanded: int = 0
    generated: int = 0
    added: int = 0

    @classmethod
    def blank(
        cls, moves: MoveTables, filters: Records, goals: tuple[bytes, ...], slots: int
    ) -> "DepthFirst":
        ends, none = States.blank(len(goals), moves.size), States.blank(0, moves.size)
        ends.put(goals)
        seen = Transpositions(States.blank(slots, moves.size), Column.zeros(slots, "i8"))
        nodes, batches = Records(np.zeros(0, NODE)), Records(np.zeros(0, BATCH_SPAN))
        return cls(moves, filters, ends, len(goals), seen, nodes, none, batches)

    def begin(
        self, moves: MoveTables, roots: tuple[bytes, ...], last_bound: int, *, is_filling: bool
    ) -> None:
        count = len(roots) + last_bound * (BATCH + moves.count)
        if len(self.nodes) < count or len(self.batches) <= last_bound:
            self.nodes, self.states = (
                Records(np.zeros(count, NODE)),
                States.blank(count, moves.size),
            )
            self.batches = Records(np.zeros(last_bound + 1, BATCH_SPAN))
        self.states.put(roots)
        self.nodes[: len(roots)] = 0, ALL_SYMMETRIES if is_filling else 0, NO_NODE, 0, 0
        self.batches[0] = 0, len(roots)
        self.moves, self.is_filling, self.found = moves, is_filling, NO_NODE
        self.bound, self.last_bound = 1, last_bound
        self.depth = self.expanded = self.generated = 0
        self.seen.iteration = self.seen.first_iteration = self.seen.iteration + 1

    @property
    def is_found(self) -> bool:
        return self.found != NO_NODE

    def route(self) -> list[int]:
        route, number = [], self.found
        for _ in range(self.bound):
            _, _, number, move, _ = self.nodes.array.item(number)
            route.append(move)
        return route[::-1]

    def generate(self, until: int) -> int:
        """List the children of the next few nodes at this depth, and return where the list ends."""
        batch, moves, left = self.batches[self.depth], self.moves, self.bound - self.depth - 1
        end: int = batch.end
        while batch.next < batch.end and end - batch.end < BATCH and self.expanded < until:
            parent, state = self.nodes[batch.next], self.states.row(batch.next)
            for move in range(moves.count):
                history = moves.automaton[parent.history, move]
                if history != PRUNED and parent.symmetries & moves.lowering[move] == 0:
                    child = self.nodes[end]
                    child.parent, child.move, child.history = batch.next, move, history
                    child.symmetries = parent.symmetries & moves.keeping[move]
                    child.hash = moves.hash_after(move, state)
                    self.prefetch(child.hash, left)
                    end += 1
            batch.next += 1
            self.expanded += 1
        self.generated += end - batch.end
        return end

    def prefetch(self, hashed: int, left: int) -> None:
        if left < len(self.filters):
            words = self.filters[left].words
            prefetch(words, index_for(hashed, len(words)))
        else:
            self.seen.prefetch(hashed)

    def fill(self, first: int, end: int) -> None:
        words = self.filters[0].words
        for number in range(first, end):
            hashed = self.nodes[number].hash
            at, bits = index_for(hashed, len(words)), bloom_bits(hashed)
            self.added += words[at] & bits != bits
            words[at] |= bits

    def keep_near(self, first: int, end: int, left: int) -> int:
        """Keep the nodes that may be `left` moves from a goal, and return where those end."""
        words, kept = self.filters[left].words, first
        for number in range(first, end):
            hashed = self.nodes[number].hash
            bits = bloom_bits(hashed)
            if words[index_for(hashed, len(words))] & bits == bits:
                self.seen.prefetch(hashed)
                self.nodes[kept] = self.nodes[number]
                kept += 1
        return kept

    def descend(self, first: int, end: int) -> None:
        """Make the states of some nodes, and go on with those that are new."""
        self.depth += 1
        kept = first
        for number in range(first, end):
            node = self.nodes[kept] = self.nodes[number]
            self.moves.apply(node.move, self.states.row(node.parent), self.states.row(kept))
            if self.depth < self.bound:
                kept += not self.seen.is_repeat(node.hash, self.depth, self.states, kept)
            elif self.is_goal(kept):
                self.found = kept
                return
        batch = self.batches[self.depth]
        batch.next, batch.end = first, kept

    def is_goal(self, number: int) -> bool:
        matches = 0
        for goal in range(self.goal_count):
            matches += self.goals.equals(goal, self.states, number)
        return matches > 0

    def is_over(self) -> bool:
        return self.found != NO_NODE or self.bound > self.last_bound


def advance(search: DepthFirst, budget: int) -> None:
    """Expand up to so many nodes. The bound rises each time that the roots are used up."""
    until = search.expanded + budget
    while search.expanded < until and not search.is_over():
        batch, left = search.batches[search.depth], search.bound - search.depth - 1
        if batch.next < batch.end:
            end = search.generate(until)
            if search.is_filling and left == 0:
                search.fill(batch.end, end)
            else:
                kept = search.keep_near(batch.end, end, left) if left < len(search.filters) else end
                search.descend(batch.end, kept)
        elif search.depth > 0:
            search.depth -= 1
        else:
            batch.next = 0
            search.bound += 1
            search.seen.iteration += 1
