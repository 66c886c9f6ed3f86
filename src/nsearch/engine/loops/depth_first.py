"""Depth-first search within a bound on g + h. A node's third item is its depth."""

from math import inf

from attrs import define

from nsearch.engine.loops.base import HUGE, Loop
from nsearch.engine.search_tree import CurrentPath
from nsearch.protocols import Frontier, Node


@define(kw_only=True)
class DepthFirstLoop(Loop):
    stack: Frontier
    path: CurrentPath
    bound: float = inf
    next_bound: float = inf  # The lowest g + h that was above the bound.

    def run(self, max_expanded: int, max_generated: int) -> Node | None:
        stack, path, paused = self.stack, self.path, self.paused
        successors, estimate = self.space.successors, self.space.estimate
        is_goal = self.goal.accepts
        expanded = generated = 0

        while (node := paused.pop() if paused else stack.pop()) is not None:
            state, g, depth = node
            if is_goal(state):
                break
            if not path.extend(state, depth):  # The state is on its own route.
                continue
            if expanded >= max_expanded or generated >= max_generated:
                paused.append(node)
                break
            expanded += 1
            self.state, self.g = state, g
            previous, children = path.previous, 0
            for move, child, cost in successors(state):
                children += 1
                if not ((type(cost) is int or type(cost) is float) and cost >= 0):
                    cost = self.checked_cost(move, cost)
                if child == previous:
                    continue
                child_g, h = g + cost, estimate(child)
                if not (h >= 0 if type(h) is int else type(child_g) is type(h) and 0 <= h < HUGE):
                    h = self.checked_estimate(move, child, child_g, h)
                f = child_g + h
                if f > self.bound:
                    if f < self.next_bound:
                        self.next_bound = f
                elif f < self.ceiling:
                    stack.push(f, (child, child_g, depth + 1))
            generated += children

        self.expanded += expanded
        self.generated += generated
        return None if paused else node

    def add_start(self, node: Node, h: float) -> None:
        if h > self.bound:
            self.next_bound = min(self.next_bound, h)
        else:
            self.stack.push(h, node)
