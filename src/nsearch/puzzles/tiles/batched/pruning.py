"""An automaton that prunes move sequences which an earlier or shorter one makes redundant.

After Taylor and Korf (1993). Every route of the blank up to some length is tried from every cell,
in move order. One that ends on a board already seen is forbidden, wherever it occurs. The first
shortest solution contains no such route, so it is never pruned.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nsearch.puzzles.tiles.geometry import MOVES, Shape, neighbours
from nsearch.puzzles.tiles.heuristics import MAX_TABLE_CELLS
from nsearch.runtime.meter import Meter
from nsearch.runtime.table_files import Arrays, load_or_build

WAYS = len(MOVES)
FORBIDDEN = -1


def exit_type(cells: int) -> np.dtype[Any]:
    """An edge is `the blank's cell before * WAYS + move`."""
    edge = "u1" if cells <= MAX_TABLE_CELLS else "u2"
    return np.dtype([("state", "u2"), ("edge", edge), ("blank", "u1")])


def state_type(cells: int) -> np.dtype[Any]:
    """Exits are listed last move first. A search starts in the state numbered as its blank."""
    return np.dtype([("exits", exit_type(cells), (WAYS,)), ("count", "u4")])


def automaton(shape: Shape, length: int, meter: Meter) -> NDArray[Any]:
    def build() -> Arrays:
        return {"states": _Routes(shape, length, meter).states().view("u1")}

    stored = load_or_build(automaton_name(shape, length), build, meter, even_if_tiny=True)
    return stored["states"].view(state_type(shape[0] * shape[1]))


def automaton_name(shape: Shape, length: int) -> str:
    return f"pruning-{shape[0]}x{shape[1]}-to-{length}"


def destinations(shape: Shape) -> NDArray[np.int64]:
    """For each cell and move, where the blank goes, or -1."""
    return np.array([[exits.get(move, -1) for move in MOVES] for exits in neighbours(shape)])


class _Routes:
    """The allowed routes, numbered by length and then in move order. Route n < cells is empty."""

    def __init__(self, shape: Shape, length: int, meter: Meter) -> None:
        self.check = partial(meter.check, "building tables")
        self.destinations = destinations(shape)
        cells = len(self.destinations)
        self.salts = np.random.default_rng(0).integers(1 << 62, size=(cells + 1, cells))
        self.blank = self.parent = self.tail = np.arange(cells)  # A tail lacks the first move.
        self.boards = np.tile(np.arange(cells, dtype=np.uint8), (cells, 1))
        self.hashes = self.salts[cells].copy()
        self.child = np.full((cells, WAYS), FORBIDDEN)
        self.begins_forbidden = np.ones(cells, bool)
        self.starts = [0, cells]  # Where each length starts.
        for _ in range(length):
            self.check()
            self._extend()

    def _extend(self) -> None:
        first, end = self.starts[-2:]
        routes = np.arange(first, end)
        tails = self.child[self.tail[routes]] if first else self.destinations
        which, move = np.nonzero(tails >= 0)
        parent = routes[which]
        was, blank = self.blank[parent], self.destinations[self.blank[parent], move]

        boards, rows = self.boards[parent], np.arange(len(parent))
        hole, tile = boards[rows, was], boards[rows, blank]
        boards[rows, was], boards[rows, blank] = tile, hole
        self.check()
        salts = self.salts
        hashes = self.hashes[parent] ^ salts[was, hole] ^ salts[blank, tile]
        hashes ^= salts[was, tile] ^ salts[blank, hole] ^ salts[-1, was] ^ salts[-1, blank]

        new = self._first_of_their_kind(hashes, boards, blank)
        self.check()
        self.begins_forbidden[parent[~new]] = True
        self.child[parent[new], move[new]] = end + np.arange(new.sum())
        self.starts.append(end + int(new.sum()))
        self._append(
            blank=blank[new],
            parent=parent[new],
            tail=tails[which, move][new],
            boards=boards[new],
            hashes=hashes[new],
            child=np.full((new.sum(), WAYS), FORBIDDEN),
            begins_forbidden=np.zeros(new.sum(), bool),
        )

    def _first_of_their_kind(self, hashes: Any, boards: Any, blank: Any) -> Any:
        """Equal hashes only suggest a repeat; the boards themselves decide."""
        known = len(self.hashes)
        every = np.concatenate([self.hashes, hashes])
        self.check()
        by_hash = np.argsort(every)
        self.check()
        runs = np.flatnonzero(np.diff(every[by_hash], prepend=-1))
        self.check()
        earliest = np.empty_like(by_hash)
        earliest[by_hash] = np.repeat(
            np.minimum.reduceat(by_hash, runs), np.diff(runs, append=len(every))
        )
        self.check()
        new = earliest[known:] == np.arange(known, len(every))
        earlier = earliest[known:][~new]
        same = (np.concatenate([self.boards, boards])[earlier] == boards[~new]).all(axis=1)
        new[~new] = ~(same & (np.concatenate([self.blank, blank])[earlier] == blank[~new]))
        return new

    def _append(self, **columns: Any) -> None:
        for name, values in columns.items():
            self.check()
            setattr(self, name, np.concatenate([getattr(self, name), values]))

    def states(self) -> NDArray[Any]:
        """A state is the longest ending of the moves so far that begins a forbidden route."""
        levels = [np.arange(a, b) for a, b in zip(self.starts[1:], self.starts[2:], strict=False)]
        self.check()
        is_state = self.begins_forbidden
        for level in reversed(levels):
            is_state[self.parent[level[is_state[level]]]] = True
        state_of = np.cumsum(is_state) - 1
        for level in levels:
            state_of[level] = np.where(is_state[level], state_of[level], state_of[self.tail[level]])
        assert is_state.sum() <= np.iinfo(np.uint16).max

        blank, children = self.blank[is_state, None], self.child[is_state]
        moves = WAYS - 1 - np.argsort(children[:, ::-1] == FORBIDDEN, axis=1, kind="stable")
        children = np.take_along_axis(children, moves, axis=1)
        states = np.zeros(len(children), state_type(len(self.destinations)))
        exits = states["exits"]
        exits["state"], exits["blank"] = state_of[children], self.blank[children]
        exits["edge"], states["count"] = blank * WAYS + moves, (children != FORBIDDEN).sum(axis=1)
        return states
