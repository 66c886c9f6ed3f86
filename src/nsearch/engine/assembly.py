"""Turns a plan into a search, with parts from an interpreted or a compiled kit."""

from collections.abc import Callable, Iterator
from typing import Any

from attrs import define, frozen

from nsearch.engine.best_first import Rules
from nsearch.engine.kit import Kit
from nsearch.engine.plan import DEEPENING, Plan
from nsearch.engine.problem import Problem
from nsearch.engine.search import Search
from nsearch.engine.trails import CurrentPath, NoTrail, Parents
from nsearch.frontiers import Beam, Fifo
from nsearch.frontiers.audited import Audited
from nsearch.runtime.meter import Meter
from nsearch.visited import Bounded, SortedTable
from nsearch.visited.cantor import bytes_for_bits
from nsearch.visited.sorted_table import require_listable


@define
class Weighted:
    g_weight: float
    h_weight: float

    def priority(self, g: float, h: float) -> float:
        return self.g_weight * g + self.h_weight * h


@frozen
class UsersOrder:
    priority: Callable[[float, float], float]


def assemble(
    kit: Kit, plan: Plan, *, backward: bool = False, endless: bool = False, routes: bool = True
) -> Search:
    """Return a search that has not begun.

    An `endless` search takes no state for a goal. One without `routes` keeps no way back.
    """
    problem = kit.problem
    roots = (problem.goal,) if backward else problem.starts
    rules = Rules(
        informed=kit.heuristic is not None,
        count_moves=plan.count_moves,
        reopen=plan.reopen,
        avoid_cycles=plan.frontier == DEEPENING,
        current=kit.pack(roots[0]),
    )
    space = kit.space(backward=backward, endless=endless)
    frontier, visited = _frontier(kit, plan), _visited(kit, plan, routes)
    trail = _trail(kit, plan, visited, rules.current) if routes else NoTrail()
    order = _order(plan)
    return Search(kit, roots, backward, endless, space, frontier, visited, trail, order, rules)


def can_retrace(problem: Problem, plan: Plan) -> bool:
    """Tell whether the costs in the visited set are enough to find the way back."""
    if plan.strategy == "both-ends":
        return True
    can_step_back = problem.predecessors is not None and bool(problem.ability("unit_moves"))
    return can_step_back and isinstance(plan.visited, str)


def _trail(kit: Kit, plan: Plan, visited: Any, start: Any) -> NoTrail:
    if plan.frontier == DEEPENING:
        return CurrentPath(kit.path_table(), start, start)
    if can_retrace(kit.problem, plan):
        return NoTrail()
    if plan.visited == "dict" and isinstance(visited, dict) and not plan.reopen:
        return Parents(visited, set(kit.problem.starts))
    return kit.trail()


def _order(plan: Plan) -> Any:
    if plan.priority is not None:
        return UsersOrder(plan.priority)
    if plan.greedy:
        return Weighted(0, 1)
    return None if plan.weight is None else Weighted(1, plan.weight)


def _frontier(kit: Kit, plan: Plan) -> Any:
    match plan.frontier:
        case "heap":
            return kit.heap()
        case "buckets":
            return kit.buckets()
        case "fifo":
            return Fifo(kit.queue())
        case "beam":
            assert plan.beam_width is not None
            return Beam(plan.beam_width, Fifo(kit.queue()), kit.heap())
        case "iterative-deepening" | "stack":
            return kit.stack(plan.best_child_first)
    return Audited(_users_part(plan.frontier, "frontier", ("push", "pop", "__len__")))


def _visited(kit: Kit, plan: Plan, keep_costs: bool) -> Any:
    problem = kit.problem
    match plan.visited:
        case None:
            return None
        case "dict":
            visited = kit.small_table() if plan.table_size else kit.table()
        case "hash-chain":
            visited = kit.hash_chain()
        case "cantor":
            visited = kit.cantor(_rank_count(problem), keep_costs)
        case "sorted-table":
            visited = SortedTable(_listed_states(problem, kit.meter))
        case _:
            methods = ("get", "__setitem__", "__len__") + ("clear",) * (plan.frontier == DEEPENING)
            visited = _users_part(plan.visited, "visited set", methods)
    return visited if plan.table_size is None else Bounded(plan.table_size, visited)


def require_small_space(problem: Problem, visited: str) -> None:
    """Refuse a space too large to rank or list, before any table is built for it."""
    if visited == "cantor":
        bytes_for_bits(_rank_count(problem))
    elif count := problem.ability("rank_count"):
        require_listable(count())


def _listed_states(problem: Problem, meter: Meter) -> Iterator[Any]:
    remedy = "write one that yields them all, or pass visited=SortedTable(states)"
    for state in problem.require("all_states", "'sorted-table'", remedy)():
        meter.check("listing the states")
        yield state


def _rank_count(problem: Problem) -> int:
    remedy = "write `rank()` and `rank_count()`, or pass visited=CantorSet.over(rank, count)"
    problem.require("rank", "'cantor'", remedy)
    why_unreachable = problem.ability("why_unreachable")
    if why_unreachable and any(map(why_unreachable, problem.starts[1:])):
        raise ValueError("'cantor' ranks one connected space, and these starts lie in several")
    return int(problem.require("rank_count", "'cantor'", remedy)())


def _users_part(part: Any, kind: str, methods: tuple[str, ...]) -> Any:
    if callable(part):
        part = part()
    if missing := [name for name in methods if not hasattr(part, name)]:
        raise TypeError(
            f"a {kind} needs the methods {', '.join(methods)}; "
            f"{type(part).__name__} lacks {', '.join(missing)}"
        )
    if len(part):
        raise ValueError(
            f"the {kind} is not empty; pass its class, or a function that makes one, "
            "to get a new one each time"
        )
    return part
