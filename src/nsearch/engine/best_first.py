"""The engine's one loop. It runs as it stands on Python objects, and compiled on packed ones."""

from math import inf
from typing import Any, Protocol

from attrs import define

from nsearch.engine.faults import bad_cost, bad_estimate
from nsearch.protocols import Frontier, Node, Visited


class Space(Protocol):
    """The puzzle, as the loop sees it."""

    def successors(self, state: Any, /) -> Any: ...
    def is_goal(self, state: Any, /) -> bool: ...
    def estimate(self, state: Any, /) -> float: ...


class Trail(Protocol):
    """Remembers how each expanded node was reached."""

    def add(self, node: Node, /) -> Any:
        """Return the link that the node's children keep as their parent."""

    def holds(self, state: Any, /) -> bool:
        """Tell whether the state is on the route to the node added last."""


class Order(Protocol):
    def priority(self, g: float, h: float, /) -> float: ...


class Watcher(Protocol):
    def expanded(self, state: Any, g: float, /) -> None: ...
    def generated(self, move: Any, state: Any, g: float, wanted: bool, /) -> None: ...


@define
class Rules:
    """How the loop treats a child, and what it has seen so far."""

    informed: bool  # Ask the heuristic.
    count_moves: bool  # Every move adds 1 to g, whatever it costs.
    reopen: bool  # Queue a known state again when a cheaper route to it is found.
    avoid_cycles: bool  # Never step onto the current route.
    current: Any  # The state expanded last,
    current_g: float = 0  # and the cost of reaching it.
    ceiling: float = inf  # Routes that cannot cost less than this are dropped.
    cheapest_move: float = inf
    expanded: int = 0
    generated: int = 0


def best_first(
    space: Space,
    frontier: Frontier,
    visited: Visited | None,
    trail: Trail,
    order: Order | None,
    watcher: Watcher | None,
    rules: Rules,
    budget: int,
    room: int,
) -> Node | None:
    """Expand nodes until a goal leaves the frontier, and return it.

    Return None when the frontier is empty, or after `budget` nodes or `room` children. Everything
    is kept in the parts, so calling again carries on.
    """
    informed, count_moves = rules.informed, rules.count_moves
    reopen, avoid_cycles = rules.reopen, rules.avoid_cycles
    ceiling, cheapest_move = rules.ceiling, rules.cheapest_move
    successors, is_goal, estimate = space.successors, space.is_goal, space.estimate
    expanded = generated = 0
    found = None

    while expanded < budget and generated < room:
        node = frontier.pop()
        if node is None:
            break
        state, g, _ = node
        if visited is not None and reopen:
            known = visited.get(state)
            if known is not None and known < g:
                continue
        if is_goal(state):
            found = node
            break

        expanded += 1
        rules.current, rules.current_g = state, g
        parent = trail.add(node)
        if watcher is not None:
            watcher.expanded(state, g)

        children = 0
        for move, child, cost in successors(state):
            children += 1
            if not cost >= cheapest_move:  # Negated, so that NaN enters too.
                if not cost >= 0:
                    bad_cost(state, move, cost)
                cheapest_move = cost
            if count_moves:
                cost = 1

            if avoid_cycles and trail.holds(child):
                if watcher is not None:
                    watcher.generated(move, child, g + cost, False)
                continue
            if visited is not None:
                known = visited.get(child)
                if known is not None and not (reopen and g + cost < known):
                    if watcher is not None:
                        watcher.generated(move, child, g + cost, False)
                    continue
            f = child_g = g + cost
            if visited is not None and (reopen or f < ceiling):  # An infinite cost is no way in.
                visited[child] = child_g

            h = estimate(child) if informed else 0
            if h > 0:  # Below 0, a goal could leave the frontier ahead of a cheaper route.
                f += h
            elif h != h:
                bad_estimate(state, move, child)
            if f < ceiling:
                priority = f if order is None else order.priority(child_g, max(h, 0))
                frontier.push(priority, (child, child_g, parent))
            if watcher is not None:
                watcher.generated(move, child, child_g, True)
        generated += children

    rules.cheapest_move = cheapest_move
    rules.expanded += expanded
    rules.generated += generated
    return found
