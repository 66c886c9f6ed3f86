"""Best-first search: always expand the node of lowest priority."""

from attrs import define

from nsearch.engine.loops.base import HUGE, Loop
from nsearch.engine.priorities import Order
from nsearch.engine.search_tree import NoTree
from nsearch.protocols import Frontier, Node, Visited


@define(kw_only=True)
class BestFirstLoop(Loop):
    frontier: Frontier
    reached: Visited
    tree: NoTree
    order: Order

    def run(self, max_expanded: int, max_generated: int) -> Node | None:
        frontier, reached, paused = self.frontier, self.reached, self.paused
        successors, estimate = self.space.successors, self.space.estimate
        is_goal, add_to_tree, priority = self.goal.accepts, self.tree.add, self.order.priority
        expanded = generated = 0

        while (node := paused.pop() if paused else frontier.pop()) is not None:
            state, g, parent = node
            known = reached.get(state)
            if known is not None and known < g:  # A cheaper route came later.
                continue
            if is_goal(state):
                break
            if expanded >= max_expanded or generated >= max_generated:
                paused.append(node)
                break
            expanded += 1
            self.state, self.g = state, g
            here = add_to_tree(state, parent)
            children = 0
            for move, child, cost in successors(state):
                children += 1
                if not ((type(cost) is int or type(cost) is float) and cost >= 0):
                    cost = self.checked_cost(move, cost)
                child_g = g + cost
                known = reached.get(child)
                if known is None or child_g < known:
                    reached[child] = child_g
                    h = estimate(child)
                    if not (
                        h >= 0 if type(h) is int else type(child_g) is type(h) and 0 <= h < HUGE
                    ):
                        h = self.checked_estimate(move, child, child_g, h)
                    if child_g + h < self.ceiling:
                        frontier.push(priority(child_g, h), (child, child_g, here))
            generated += children

        self.expanded += expanded
        self.generated += generated
        return None if paused else node

    def add_start(self, node: Node, h: float) -> None:
        state, g, _ = node
        self.reached[state] = g
        self.frontier.push(self.order.priority(g, h), node)
