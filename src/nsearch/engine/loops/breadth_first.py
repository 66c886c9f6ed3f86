"""Breadth-first search: expand nodes in the order they were reached. A node's g counts moves."""

from collections import deque
from math import inf, nan

from attrs import define

from nsearch.engine.loops.base import Loop
from nsearch.engine.search_tree import NoTree
from nsearch.protocols import Node, Visited


@define(kw_only=True)
class BreadthFirstLoop(Loop):
    queue: deque[Node]
    reached: Visited
    tree: NoTree

    def run(self, max_expanded: int, max_generated: int) -> Node | None:
        queue, reached, paused = self.queue, self.reached, self.paused
        successors, is_goal = self.space.successors, self.goal.accepts
        expanded = generated = 0
        found, checked = None, nan

        while paused or queue:
            state, depth, parent = node = paused.pop() if paused else queue.popleft()
            if is_goal(state):
                found = node
                break
            if depth >= self.ceiling:
                continue
            if expanded >= max_expanded or generated >= max_generated:
                paused.append(node)
                break
            expanded += 1
            self.state, self.g = state, depth
            here = self.tree.add(state, parent)
            for move, child, cost in successors(state):
                generated += 1
                if cost != checked:  # Most moves cost what the last one did.
                    if cost == inf:
                        continue
                    checked = self.checked_cost(move, cost)
                    self.cheapest_move = min(self.cheapest_move, checked)
                if reached.get(child) is None:
                    reached[child] = depth + 1
                    queue.append((child, depth + 1, here))

        self.expanded += expanded
        self.generated += generated
        return found

    def add_start(self, node: Node, h: float) -> None:
        state, depth, _ = node
        self.reached[state] = depth
        self.queue.append(node)
