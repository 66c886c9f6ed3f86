"""The named algorithms, each a preset of parts for the one loop."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Any, Literal

from attrs import evolve, frozen

from nsearch.errors import unknown_name

DEEPENING = "iterative-deepening"
FRONTIERS = ("heap", "fifo", DEEPENING, "buckets")
VISITED_SETS = ("dict", "cantor", "hash-chain", "sorted-table")


@frozen
class Plan:
    """The parts and rules of one search. The defaults are A*."""

    frontier: Any = "heap"
    visited: Any = "dict"
    strategy: Literal["first-goal", "deepening", "anytime", "both-ends"] = "first-goal"
    informed: bool = True
    count_moves: bool = False
    reopen: bool = True
    weight: float | None = None  # Expand by g + weight * h,
    greedy: bool = False  # or by h alone,
    priority: Callable[[float, float], float] | None = None  # or by the user's own measure.
    beam_width: int | None = None
    table_size: int | None = None
    best_child_first: bool = False

    @property
    def ratio(self) -> float | None:
        """How far above the optimum the first goal found can be, if that is bounded."""
        if self.greedy or self.priority or self.frontier in ("beam", "stack"):
            return None
        return self.weight or 1


_IDA = Plan(frontier=DEEPENING, visited=None, strategy="deepening")

ALGORITHMS = {
    "bfs": Plan(frontier="fifo", informed=False, count_moves=True, reopen=False),
    "bidirectional-bfs": Plan(strategy="both-ends", informed=False),
    "dijkstra": Plan(informed=False),
    "a*": Plan(),
    "weighted-a*": Plan(weight=2),
    "anytime-a*": Plan(weight=2, strategy="anytime"),
    "greedy": Plan(greedy=True, reopen=False),
    "best-first": Plan(),
    "beam": Plan(frontier="beam", beam_width=1000, reopen=False),
    "local-best-first": Plan(frontier="stack", best_child_first=True, reopen=False),
    "iddfs": evolve(_IDA, informed=False, count_moves=True),
    "ida*": _IDA,
    "enhanced-ida*": evolve(_IDA, visited="dict", table_size=1_000_000, best_child_first=True),
}
_ALIASES = {"astar": "a*", "idastar": "ida*", "anytime-weighted-a*": "anytime-a*"}
_ANY_FRONTIER = ("bfs", "dijkstra", "a*")
_TAKEN_BY = {
    "weight": ("weighted-a*", "anytime-a*"),
    "priority": ("best-first",),
    "beam_width": ("beam",),
    "table_size": ("enhanced-ida*",),
}


def make_plan(algorithm: str, options: Mapping[str, Any], default: str) -> Plan:
    """Return the named preset, adjusted by the options. `default` is what "auto" prefers."""
    name = _algorithm_name(algorithm, options, default)
    plan = ALGORITHMS[name]
    if name == "best-first" and "priority" not in options:
        raise ValueError("'best-first' needs priority=lambda g, h: ...")
    for option, algorithms in _TAKEN_BY.items():
        if option in options:
            if name not in algorithms:
                raise ValueError(f"{option} is an option of {algorithms[0]!r}, not of {name!r}")
            plan = evolve(plan, **{option: options[option]})
    if plan.weight == inf:
        raise ValueError("weight must be finite; algorithm='greedy' expands by h alone")
    if "frontier" in options:
        plan = _with_frontier(plan, name, options["frontier"])
    if "visited" in options:
        plan = evolve(plan, visited=_part("visited set", options["visited"], VISITED_SETS))
    if plan.strategy == "both-ends" and not all(map(_makes_many, (plan.frontier, plan.visited))):
        raise ValueError(f"{name!r} needs two of each part; pass a class, not an instance")
    return plan


def _algorithm_name(algorithm: str, options: Mapping[str, Any], default: str) -> str:
    name = _plain(algorithm) if isinstance(algorithm, str) else ""
    if name == "auto":
        implied = [names[0] for option, names in _TAKEN_BY.items() if option in options]
        ignored = "heuristic" in options and not ALGORITHMS[default].informed
        has_parts = options.keys() & {"frontier", "visited"}
        return implied[0] if implied else "a*" if has_parts or ignored else default
    name = _ALIASES.get(name, name)
    if name not in ALGORITHMS:
        raise ValueError(unknown_name("algorithm", algorithm, ["auto", *ALGORITHMS]))
    return name


def _with_frontier(plan: Plan, name: str, frontier: Any) -> Plan:
    frontier = _part("frontier", frontier, FRONTIERS)
    if frontier == plan.frontier:
        return plan
    by_priority = frontier not in ("fifo", DEEPENING)
    if name not in _ANY_FRONTIER and not (by_priority and plan.frontier == "heap"):
        raise ValueError(
            f"{name!r} depends on the order of its own frontier, {plan.frontier!r}, which "
            f"{frontier!r} does not keep; 'a*', 'dijkstra' and 'bfs' take any frontier"
        )
    if plan.strategy == "both-ends" and not isinstance(frontier, str):
        raise ValueError(f"{name!r} can prove its answer only with 'heap' or 'buckets'")
    if frontier == DEEPENING:
        return evolve(_IDA, informed=plan.informed, count_moves=plan.count_moves)
    if frontier == "fifo":
        return evolve(plan, frontier=frontier, count_moves=True, reopen=False)
    return evolve(plan, frontier=frontier, reopen=plan.reopen or plan.count_moves)


def _part(kind: str, part: Any, names: tuple[str, ...]) -> Any:
    if not isinstance(part, str):
        return part
    if _plain(part) not in names:
        raise ValueError(unknown_name(kind, part, names))
    return _plain(part)


def _plain(name: str) -> str:
    return name.strip().lower().replace("_", "-").replace(" ", "-")


def _makes_many(part: Any) -> bool:
    return isinstance(part, str) or callable(part)
