"""What a best-first search has proved about the cost of a solution."""

from math import inf

from nsearch.engine.assembly import BestFirstSearch
from nsearch.engine.loops.base import Loop
from nsearch.engine.numbers import at_most_true, exactly_addable
from nsearch.engine.traversal import Traversal
from nsearch.frontiers.audited import Audited
from nsearch.frontiers.batching import Batching


def report_bounds(search: BestFirstSearch, weight: float) -> None:
    """Have a limit say what is proved by then, for an order of g + weight * h."""
    first = search.lowest_estimate()
    search.task.meter.lower_bound = lambda: at_most_true(max(first, _proved(search, weight)))


def was_in_order(search: Traversal[Loop], cost: float) -> bool:
    """Tell whether a user's own frontier passed over no node that could lead to a cheaper goal."""
    return not isinstance(search.frontier, Audited) or search.frontier.lowest_priority() >= cost


def _proved(search: BestFirstSearch, weight: float) -> float:
    """The node that was expanded last had the lowest priority, so it bounds every open route."""
    if search.loop.expanded == 0 or weight == inf or isinstance(search.frontier, Audited):
        return 0
    state, g = search.last_expanded()
    if isinstance(search.frontier, Batching):
        state, g, _ = search.frontier.best or (state, 0, None)
    g = search.least_cost_of(g) if weight == 1 else g / weight
    best_known = search.backend.unpack_cost(search.loop.ceiling)
    return min(best_known, g + exactly_addable(search.estimate(state), g))
