"""Turns a choice of frontier or visited set, by name or as an object, into the part itself."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from nsearch.engine.backend import Backend
from nsearch.engine.problem import Problem
from nsearch.errors import unknown_name
from nsearch.frontiers import Buckets, Heap
from nsearch.frontiers.audited import Audited
from nsearch.protocols import Frontier, KnowsReachability, Listable, Rankable, Visited
from nsearch.visited import HashChain, SortedTable
from nsearch.visited.cantor import bytes_for_bits
from nsearch.visited.sorted_table import require_listable

FrontierChoice: TypeAlias = str | Frontier | Callable[[], Frontier]
VisitedChoice: TypeAlias = str | Visited | Callable[[], Visited]

FRONTIERS = ("heap", "fifo", "iterative-deepening", "buckets")
VISITED_SETS = ("dict", "cantor", "hash-chain", "sorted-table")


def plain_name(name: str) -> str:
    return name.strip().lower().replace("_", "-").replace(" ", "-")


def read_frontier(choice: FrontierChoice | None) -> FrontierChoice | None:
    """Give the shipped frontiers their names, so that they compile however they are asked for."""
    for shipped, name in (Heap, "heap"), (Buckets, "buckets"):
        if choice is shipped or (type(choice) is shipped and not choice):
            return name
    return _known("frontier", choice, FRONTIERS) if isinstance(choice, str) else choice


def read_visited(choice: VisitedChoice | None) -> VisitedChoice | None:
    """The same, but an instance stays, since its owner may want to read it afterwards."""
    for shipped, name in (dict, "dict"), (HashChain, "hash-chain"):
        if choice is shipped:
            return name
    return _known("visited set", choice, VISITED_SETS) if isinstance(choice, str) else choice


def make_frontier(backend: Backend, choice: FrontierChoice | None) -> Frontier:
    if choice is None or choice == "heap":
        return backend.heap()  # type: ignore[no-any-return]
    if choice == "buckets":
        return backend.buckets()
    return Audited(_users_part(choice, "frontier", ("push", "pop", "__len__")))


def make_visited(
    backend: Backend, choice: VisitedChoice | None, *, keep_costs: bool = True, clears: bool = False
) -> Visited:
    match choice:
        case None | "dict":
            return backend.table()  # type: ignore[no-any-return]
        case "hash-chain":
            return backend.hash_chain()
        case "cantor":
            return backend.cantor(_rank_count(backend.problem), keep_costs=keep_costs)
        case "sorted-table":
            return SortedTable(_listed_states(backend))
    methods = ("get", "__setitem__", "__len__") + ("clear",) * clears
    return _users_part(choice, "visited set", methods)  # type: ignore[no-any-return]


def require_small_space(problem: Problem, visited: VisitedChoice | None) -> None:
    """Refuse a space too large to rank or list, before any table is built for it."""
    if visited == "cantor":
        bytes_for_bits(_rank_count(problem))
    elif visited == "sorted-table" and (ranked := problem.ability(Rankable)) is not None:
        require_listable(ranked.rank_count())


def _known(kind: str, name: str, names: tuple[str, ...]) -> str:
    if plain_name(name) not in names:
        raise ValueError(unknown_name(kind, name, names))
    return plain_name(name)


def _listed_states(backend: Backend) -> Iterator[Any]:
    if (puzzle := backend.problem.ability(Listable)) is None:
        raise TypeError(
            "'sorted-table' needs states that have `all_states()`; write one that yields them all, "
            "or pass visited=SortedTable(states)"
        )
    for state in puzzle.all_states():
        backend.meter.check("listing the states")
        yield state


def _rank_count(problem: Problem) -> int:
    if (puzzle := problem.ability(Rankable)) is None:
        raise TypeError(
            "'cantor' needs states that have `rank()`; write `rank()` and `rank_count()`, "
            f"or pass visited=CantorSet.over(rank, count){problem.why_not_inherited}"
        )
    first = problem.ability(KnowsReachability)
    if first is not None and any(map(first.why_unreachable, problem.starts[1:])):
        raise ValueError("'cantor' ranks one connected space, and these starts lie in several")
    return int(puzzle.rank_count())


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
