"""A puzzle's moves and hash keys, laid out for the compiled search."""

from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.compiled.containers.columns import Column
from nsearch.primitives.tabulation import KEY, LANES, unordered_hash
from nsearch.puzzles.permutations.goals import Goals
from nsearch.puzzles.permutations.moves import IDENTITY, Permutation, inverse
from nsearch.puzzles.permutations.pruning import pruning_automaton
from nsearch.puzzles.permutations.symmetry import Symmetries, symmetries


@frozen
class MoveTables:
    count: int
    size: int
    hashed: int  # How many cells the hash reads: one of each rigid set.
    sources: Column  # By move and cell: where the piece comes from.
    hashed_sources: Column  # The same for the cells that the hash reads.
    keys: Column  # By such a cell and the kind of its piece.
    automaton: Column
    lowering: Column  # For each move, a bit for each symmetry that makes it an earlier move,
    keeping: Column  # and for each that leaves it as it is.

    def hash_after(self, move: int, state: Any) -> int:
        places = self.hashed_sources[move * self.hashed : (move + 1) * self.hashed]
        return unordered_hash(self.keys, state, places)

    def apply(self, move: int, state: Any, child: Any) -> None:
        for cell in range(self.size):
            child[cell] = state[self.sources[move, cell]]


def move_tables(goals: Goals, moves: list[Permutation]) -> tuple[MoveTables, MoveTables]:
    """Return the tables for searching forward and backward. The moves must be distinct."""
    size, rigid = goals.group.size, goals.group.rigid_sets
    group = symmetries(moves, goals.states[0]) if len(goals.states) == 1 else {IDENTITY: IDENTITY}
    cells = [cell for cell in range(size) if goals.group.movers[cell] and cell == min(rigid[cell])]
    keys = Column(_keys(goals, cells, list(group.values())))
    lowering, keeping = _symmetry_masks(group, len(moves))

    def one_way(moves: list[Permutation]) -> MoveTables:
        sources = np.array([list(inverse(move)[:size]) for move in moves], "u1")
        hashed, automaton = sources[:, cells].ravel(), np.array(pruning_automaton(moves), "i2")
        columns = Column(sources), Column(hashed), keys, Column(automaton), lowering, keeping
        return MoveTables(len(moves), size, len(cells), *columns)

    forward = one_way(moves)
    return forward, forward if goals.group.has_inverses else one_way(list(map(inverse, moves)))


def _keys(goals: Goals, cells: list[int], group: list[Permutation]) -> NDArray[Any]:
    """Each lane hashes the image of a state under one symmetry, and all have as many lanes."""
    size, copies = goals.group.size, LANES // len(group)
    goal, rigid = np.array(list(goals.states[0])), goals.group.rigid_sets
    noise = np.random.PCG64(0).random_raw(size * size * copies // 8 + 1).view("u1")
    noise = noise[: size * size * copies].reshape(size, size, copies)
    images = np.array([list(symmetry[:size]) for symmetry in group]).T  # By cell and symmetry.
    memory = np.zeros((len(cells) * size + 1) * LANES, "u1")
    keys = memory[-memory.ctypes.data % LANES :]  # Each key then lies in one line of the cache.
    keys = keys[: len(cells) * size * LANES].reshape(len(cells), size, LANES)
    for row, cell in zip(keys, cells, strict=True):
        kinds = [kind for kind in set(goal) if goals.group.orbits[kind] == goals.group.orbits[cell]]
        for nth, place in enumerate(rigid[cell]):
            renamed = goal[images[[rigid[kind][nth] for kind in kinds]]]
            row[kinds, : copies * len(group)] ^= noise[images[place], renamed].reshape(
                len(kinds), -1
            )
    return keys.view(KEY)[:, :, 0]


def _symmetry_masks(group: Symmetries, count: int) -> tuple[Column, Column]:
    masks = np.zeros((2, count), "u8")
    for bit, images in enumerate(list(group)[1:]):
        masks[0, [move for move in range(count) if images[move] < move]] |= np.uint64(1 << bit)
        masks[1, [move for move in range(count) if images[move] == move]] |= np.uint64(1 << bit)
    return Column(masks[0].view("i8")), Column(masks[1].view("i8"))
