"""`all_solutions`: the cheapest routes, and those nearly as cheap, one at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from typing_extensions import Unpack

from nsearch.algorithms.best_routes import BestRoutes
from nsearch.algorithms.checks import read_number
from nsearch.api.arguments import make_task
from nsearch.api.goals import drop_unreachable, watch_goal_type, with_cause
from nsearch.api.options import Options, checked, refuse_except
from nsearch.api.streams import results_of
from nsearch.engine.problem import MISSING
from nsearch.errors import Unsolvable
from nsearch.protocols import Successors
from nsearch.results import Solution


def all_solutions(
    start: Any,
    goal: Any = MISSING,
    *,
    successors: Successors | None = None,
    slack: float = 0,
    **options: Unpack[Options],
) -> Iterator[Solution[Any, Any]]:
    """Yield each cheapest route, and then each within `slack` of it, in order of cost.

    A route repeats no state and passes no goal. The call searches for the first route; the others
    are found only as they are read, and the limits go on counting meanwhile.

    Args:
        start: As for `solve`.
        goal: As for `solve`.
        successors: As for `solve`.
        slack: How much more than the best a route may cost. With `math.inf`, the first k routes
            are the k best.
        **options: `heuristic`, `args`, `visited`, `progress` and the limits, as for `solve`.

    >>> sorted("".join(solution.moves) for solution in all_solutions("0 3/2 1"))
    ['DRULDR', 'RDLURD']
    >>> [solution.cost for solution in all_solutions("1 2/0 3", slack=10)]
    [1, 11]
    """
    given = checked({**options, "successors": successors})
    refuse_except(given, ("heuristic", "visited"), "all_solutions")
    task = make_task(start, goal, BestRoutes(read_number("slack", slack, 0)), given)
    if reason := drop_unreachable(task.problem):
        raise Unsolvable(f"the goal cannot be reached: {reason}")
    if all(map(task.is_goal, task.starts)):
        return (task.priced([state], [], [], 1) for state in task.starts)
    watch_goal_type(task)
    routes = results_of(task)
    try:
        return chain([next(routes)], routes)
    except Unsolvable as error:
        raise with_cause(error, task) from None
