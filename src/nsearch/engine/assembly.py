"""Puts each of the three loops together for a task. None has begun when it is returned."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import Any, Literal, TypeAlias

from nsearch.engine.abilities import offers
from nsearch.engine.backend import Backend, Needs
from nsearch.engine.diagnosis import as_estimate
from nsearch.engine.loops.base import Space
from nsearch.engine.loops.best_first import BestFirstLoop
from nsearch.engine.loops.breadth_first import BreadthFirstLoop
from nsearch.engine.loops.depth_first import DepthFirstLoop
from nsearch.engine.loops.wrappers import CountingMoves, NoReopening, Transpositions
from nsearch.engine.numbers import exactly_addable
from nsearch.engine.parts import make_frontier, make_visited
from nsearch.engine.priorities import SUM, Order
from nsearch.engine.search_tree import NoTree
from nsearch.engine.task import LoopAlgorithm, Task
from nsearch.engine.traversal import Traversal
from nsearch.frontiers import Beam, Buckets, Heap
from nsearch.frontiers.batching import Batching
from nsearch.protocols import EstimatesBatches, Frontier, Heuristic, Node
from nsearch.visited import Bounded

BestFirstSearch: TypeAlias = Traversal[BestFirstLoop]
BreadthFirstSearch: TypeAlias = Traversal[BreadthFirstLoop]
DepthFirstSearch: TypeAlias = Traversal[DepthFirstLoop]


def best_first(
    task: Task,
    algorithm: LoopAlgorithm,
    order: Order = SUM,
    *,
    frontier: Callable[[Backend], Frontier] | None = None,
    reopen: bool = True,
    count_moves: bool = False,
    backward: bool = False,
    keep_tree: bool = False,
) -> BestFirstSearch:
    """Return a best-first search with the algorithm's choice of frontier and visited set.

    Args:
        order: Gives each node its priority.
        frontier: Makes a frontier in place of the one chosen.
        reopen: Queue a state again when a cheaper route to it turns up.
        count_moves: Let every move add 1 to g, whatever it costs.
        backward: Set out from the goals, by the predecessors.
        keep_tree: List the expanded states, even where routes can be found without that.
    """
    links = keep_tree or not (algorithm.bidirectional or _can_retrace(task, algorithm))
    costs: Literal["in-order", "any"] = "in-order" if order is SUM and not frontier else "any"
    backend = task.backend(task.problem, task.meter, Needs(costs, links))
    heuristic = task.heuristic(backward=backward) if algorithm.informed else None
    roots = task.problem.goals if backward else task.starts
    queue = frontier(backend) if frontier else make_frontier(backend, algorithm.frontier)
    visited = make_visited(backend, algorithm.visited)
    tree = backend.tree() if links else NoTree()
    loop = BestFirstLoop(
        space=_space(backend, heuristic, backward=backward, count_moves=count_moves),
        goal=backend.goal(endless=algorithm.bidirectional),
        paused=backend.node_list(),
        state=backend.pack(roots[0]),
        frontier=queue,
        reached=visited if reopen else NoReopening(visited),
        tree=tree,
        order=order,
    )
    return Traversal(
        task=task,
        backend=backend,
        loop=loop,
        roots=roots,
        frontier=queue,
        visited=visited,
        tree=tree,
        heuristic=heuristic,
        order=order,
        backward=backward,
        counts_moves=count_moves,
    )


def breadth_first(
    task: Task, algorithm: LoopAlgorithm, *, routes: bool = True
) -> BreadthFirstSearch:
    """Return a breadth-first search. One without `routes` keeps no way back."""
    links = routes and not _can_retrace(task, algorithm)
    backend = task.backend(task.problem, task.meter, Needs("moves", links))
    is_usual = algorithm.visited in (None, "dict")
    visited = None if is_usual else make_visited(backend, algorithm.visited, keep_costs=routes)
    parts = backend.breadth_first_parts(visited, routes=routes)
    loop = BreadthFirstLoop(
        space=backend.space(None),
        goal=backend.goal(endless=False),
        paused=backend.node_list(),
        state=backend.pack(task.starts[0]),
        queue=parts.queue,
        parents=parts.parents,
    )
    return Traversal(
        task=task,
        backend=backend,
        loop=loop,
        roots=task.starts,
        frontier=parts.frontier,
        visited=parts.visited,
        tree=parts.tree,
        counts_moves=True,
    )


def depth_first(
    task: Task,
    algorithm: LoopAlgorithm,
    *,
    best_child_first: bool = False,
    table_size: int | None = None,
    count_moves: bool = False,
) -> DepthFirstSearch:
    """Return a depth-first search. It has a visited set only if given one, or a size for one."""
    backend = task.backend(task.problem, task.meter, Needs("any", links=True))
    heuristic = task.heuristic() if algorithm.informed else None
    stack, start = backend.stack(ordered=best_child_first), backend.pack(task.starts[0])
    visited = None
    if table_size is not None and algorithm.visited in (None, "dict"):
        visited = backend.small_table()
    elif algorithm.visited is not None:
        visited = make_visited(backend, algorithm.visited, clears=True)
    if visited is not None and table_size is not None:
        visited = Bounded(table_size, visited)
    path = backend.path(start)
    loop = DepthFirstLoop(
        space=_space(backend, heuristic, backward=False, count_moves=count_moves),
        goal=backend.goal(endless=False),
        paused=backend.node_list(),
        state=start,
        stack=stack if visited is None else Transpositions(stack, visited),
        path=path,
    )
    return Traversal(
        task=task,
        backend=backend,
        loop=loop,
        roots=task.starts,
        frontier=stack,
        visited=visited,
        tree=path,
        heuristic=heuristic,
        counts_moves=count_moves,
    )


def estimate_in_batches(search: BestFirstSearch) -> None:
    """If the heuristic takes batches, have the frontier ask it in place of the loop."""
    heuristic: object = search.heuristic
    if not offers(heuristic, EstimatesBatches) or search.reporter is not None:
        return
    priorities = partial(_priorities, search, heuristic)
    if isinstance(search.frontier, Beam):  # It takes from its candidates a whole layer at a time.
        search.frontier.candidates = Batching(priorities, 1, search.task.is_goal)
    elif isinstance(search.frontier, Heap | Buckets):
        batching = Batching(priorities, heuristic.batch_size, search.task.is_goal)
        search.frontier = search.loop.frontier = batching
    else:
        return
    search.loop.space = search.backend.space(None)


def _priorities(
    search: BestFirstSearch, heuristic: EstimatesBatches, nodes: Sequence[Node]
) -> list[Any]:
    estimates = heuristic.estimate_batch([state for state, _, _ in nodes])
    priorities = []
    for (state, g, _), value in zip(nodes, estimates, strict=True):
        h = as_estimate(value, state)
        search.loop.dead_ends += h == inf
        priorities.append(search.order.priority(g, exactly_addable(h, g)))
    return priorities


def _space(
    backend: Backend, heuristic: Heuristic | None, *, backward: bool, count_moves: bool
) -> Space:
    space = backend.space(heuristic, backward=backward)
    if count_moves and not backend.problem.has_unit_moves:
        return CountingMoves(space, backend.child_list())
    return space


def _can_retrace(task: Task, algorithm: LoopAlgorithm) -> bool:
    """Tell whether the costs in the visited set are enough to find the way back."""
    can_step_back = task.problem.predecessors is not None and task.problem.has_unit_moves
    return can_step_back and isinstance(algorithm.visited, str | None)
