"""Breadth-first search: expand states in the order they were reached. Its g counts moves."""

from collections import deque
from math import inf, nan
from typing import Any

from attrs import define

from nsearch.engine.loops.base import Loop
from nsearch.engine.search_tree import NO_PARENT, ROOT
from nsearch.protocols import Node


@define(kw_only=True)
class BreadthFirstLoop(Loop):
    queue: deque[Any]
    parents: dict[Any, Any]  # Of every state reached.
    depth: int = -1  # Of the layer being expanded,
    left_in_layer: int = 0  # and how many of its states are still in the queue.

    def run(self, max_expanded: int, max_generated: int) -> Node | None:
        queue, parents, paused = self.queue, self.parents, self.paused
        successors, is_goal = self.space.successors, self.goal.accepts
        depth, left_in_layer = self.depth, self.left_in_layer
        expanded = generated = 0
        found, checked = None, nan

        while paused or queue:
            if paused:
                state, _, _ = paused.pop()
            else:
                if left_in_layer == 0:
                    depth, left_in_layer = depth + 1, len(queue)
                state = queue.popleft()
                left_in_layer -= 1
            if is_goal(state):
                found = (state, depth, ROOT)
                break
            if depth >= self.ceiling:
                continue
            if expanded >= max_expanded or generated >= max_generated:
                paused.append((state, depth, ROOT))
                break
            expanded += 1
            self.state, self.g = state, depth
            children = 0
            for move, child, cost in successors(state):
                children += 1
                if cost != checked:  # Most moves cost what the last one did.
                    if cost == inf:
                        continue
                    checked = self.checked_cost(move, cost)
                    self.cheapest_move = min(self.cheapest_move, checked)
                if child not in parents:
                    parents[child] = state
                    queue.append(child)
            generated += children

        self.depth, self.left_in_layer = depth, left_in_layer
        self.expanded += expanded
        self.generated += generated
        return found

    def add_start(self, node: Node, h: float) -> None:
        self.parents[node[0]] = NO_PARENT
        self.queue.append(node[0])
