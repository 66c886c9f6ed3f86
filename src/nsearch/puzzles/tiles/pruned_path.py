"""Brings the batched search's move pruning to the engine's own IDA* over packed boards."""

from typing import Any

from attrs import define

from nsearch.compiled.containers.columns import Records
from nsearch.compiled.containers.path import PackedPath
from nsearch.compiled.containers.vectors import Vector
from nsearch.protocols import Node
from nsearch.puzzles.tiles.batched.pruning import FORBIDDEN, WAYS


@define
class PrunedPath:
    """Refuses a board as if it closed a cycle, where the automaton forbids the move to it."""

    path: PackedPath
    fields: Any
    automaton: Records
    states: Vector  # The automaton's, at each depth.
    previous: Any

    def extend(self, board: Any, depth: int) -> bool:
        state = blank = self.fields.blank(board)
        if depth > 0:
            state, before = FORBIDDEN, self.automaton[self.states[depth - 1]]
            for way in range(WAYS):
                if (way < before.count) & (before.exits[way].blank == blank):
                    state = before.exits[way].state
        if state == FORBIDDEN or not self.path.extend(board, depth):
            return False
        self.states.size = depth
        self.states.append(state)
        self.previous = self.path.previous
        return True

    def reserve(self, extra: int) -> bool:
        self.states.reserve(extra)
        return self.path.reserve(extra)

    def settle(self, budget: int) -> None:
        self.path.settle(budget)

    def route(self, node: Node) -> list[Any]:
        return self.path.route(node)

    def __len__(self) -> int:
        return len(self.path)
