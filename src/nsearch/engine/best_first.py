"""The engine's one loop. It runs as it stands on Python objects, and compiled on packed ones."""

from math import inf
from typing import Any, Protocol

from attrs import define

from nsearch.engine.faults import bad_cost, bad_estimate
from nsearch.engine.scalars import is_plain, plain
from nsearch.inlining import inlinable
from nsearch.primitives.markers import Flag
from nsearch.protocols import Frontier, Node, Visited

NO_COST = float("nan")  # No cost is this very object, or equals it.
SMALL_INTEGER = (1 << 30) - 1  # The largest that CPython compares on its fast path.


class Space(Protocol):
    """The puzzle, as the loop sees it."""

    def successors(self, state: Any, /) -> Any: ...
    def is_goal(self, state: Any, /) -> bool: ...
    def estimate(self, state: Any, /) -> float: ...


class Trail(Protocol):
    """Remembers how each expanded node was reached."""

    def add(self, state: Any, link: Any, /) -> Any:
        """Note an expansion. Return the link that its children keep; for a cycle, its own."""

    def entry(self, g: float, parent: Any, /) -> Any:
        """Return what the visited set keeps for a child: its cost, unless no one will ask."""

    def is_new(self, child: Any, visited: Any, /) -> bool:
        """Tell whether the visited set has no entry for a child."""

    def steps_back(self, child: Any, /) -> bool:
        """Tell whether a child of the node added last is that node's parent."""


class Order(Protocol):
    def priority(self, g: float, h: float, /) -> float: ...


class Watcher(Protocol):
    def expanded(self, state: Any, g: float, /) -> None: ...
    def generated(self, move: Any, state: Any, g: float, wanted: bool, /) -> None: ...


@define
class Rules:
    """How the loop treats a child, and what it has seen so far."""

    informed: Flag  # Ask the heuristic.
    count_moves: Flag  # Every move adds 1 to g, whatever it costs.
    reopen: Flag  # Queue a known state again when a cheaper route to it is found.
    avoid_cycles: Flag  # Never expand a state that is on its own route.
    current: Any  # The state expanded last,
    current_g: float = 0  # and the cost of reaching it.
    ceiling: float = inf  # Routes that cannot cost less than this are dropped.
    cheapest_move: float = inf
    expanded: int = 0
    generated: int = 0


@inlinable
def best_first(  # noqa: C901
    space: Space,
    frontier: Frontier,
    visited: Visited | None,
    trail: Trail,
    order: Order | None,
    watcher: Watcher | None,
    rules: Rules,
    budget: int,
    room: int | None,
) -> Node | None:
    """Expand nodes until a goal leaves the frontier, and return it.

    Return None when the frontier is empty, or after `budget` nodes or `room` children. Everything
    is kept in the parts, so calling again carries on.
    """
    ceiling, cheapest_move = rules.ceiling, rules.cheapest_move
    low_ceiling = min(ceiling, SMALL_INTEGER)
    successors, estimate = space.successors, space.estimate
    expanded = generated = 0
    found, checked_cost = None, NO_COST
    step: float = 0
    h: float = 0

    while True:  # CPython tests a short jump faster than the long one of a `while`.
        if (room is not None and generated >= room) or expanded >= budget:
            break
        node = frontier.pop()
        if node is None:
            break
        state, g, link = node
        if visited is not None and rules.reopen:
            known = visited.get(state)
            if known is not None and known < g:
                continue
        if space.is_goal(state):
            found = node
            break

        rules.current = state
        rules.current_g = g
        parent = trail.add(state, link)
        if rules.avoid_cycles and parent == link:
            continue
        expanded += 1
        if watcher is not None:
            watcher.expanded(state, g)

        children = 0
        for move, child, cost in successors(state):
            children += 1
            if cost is not checked_cost:  # Most moves cost what the last one did.
                checked_cost = cost
                step = cost if is_plain(cost) else plain(cost)
                if not step >= cheapest_move:  # Negated, so that NaN enters too.
                    if not step >= 0:
                        bad_cost(state, move, cost)
                    cheapest_move = step
                if (rules.count_moves or not rules.reopen) and step == inf:
                    checked_cost = NO_COST
                    continue  # Else it would pass for one move, or shut out a real way in.
                if rules.count_moves:
                    step = 1

            if rules.avoid_cycles and trail.steps_back(child):
                if watcher is not None:
                    watcher.generated(move, child, g + step, False)
                continue
            if visited is not None:
                if rules.reopen:
                    known = visited.get(child)
                    wanted = known is None or g + step < known
                else:
                    wanted = trail.is_new(child, visited)
                if not wanted:
                    if watcher is not None:
                        watcher.generated(move, child, g + step, False)
                    continue

            f = child_g = g + step
            if visited is not None:
                visited[child] = trail.entry(child_g, parent)
            if rules.informed:
                h = estimate(child)
                if not is_plain(h):
                    h = plain(h)
                if h > 0:  # Below 0, a goal could leave the frontier ahead of a cheaper route.
                    f += h
                elif h != h:
                    bad_estimate(state, move, child)
            if f < low_ceiling or f < ceiling:  # The first is quicker, for a whole f.
                if order is not None:
                    f = order.priority(child_g, max(h, 0))
                frontier.push(f, (child, child_g, parent))
            if watcher is not None:
                watcher.generated(move, child, child_g, True)
        generated += children

    rules.cheapest_move = cheapest_move
    rules.expanded += expanded
    rules.generated += generated
    return found
