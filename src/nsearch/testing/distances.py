"""True distances, found without trusting any heuristic that a user wrote."""

from itertools import accumulate
from math import inf
from typing import Any

from typing_extensions import Unpack

from nsearch.api.solve import solve
from nsearch.engine.diagnosis import diagnose
from nsearch.engine.heuristics import find_heuristic, is_trusted
from nsearch.engine.problem import MISSING
from nsearch.engine.replay import replay
from nsearch.errors import Unsolvable
from nsearch.protocols import Successors
from nsearch.results import Solution
from nsearch.testing.arithmetic import Values, exact, exact_values
from nsearch.testing.puzzle import Puzzle, PuzzleOptions, read_puzzle, require_count
from nsearch.testing.state_space import MAX_STATES, whole_graph

BOARD_NODES = 2_000_000  # Boards are solved compiled,
CUSTOM_CHILDREN = 20_000  # and other puzzles may not be.


def exact_distance(
    state: object,
    goal: object = MISSING,
    *,
    successors: Successors | None = None,
    predecessors: Successors | None = None,
    args: tuple[object, ...] | None = None,
    max_nodes: int | None = None,
) -> float:
    """Return the cost of a cheapest route to the goal, or infinity if there is none.

    The search uses a heuristic only if nsearch ships it, so a mistake in yours cannot affect it.

    Args:
        state: Where the route starts.
        goal: A state or a predicate, as for `solve`.
        successors: The moves, if the states have no `successors` method.
        predecessors: The moves backward, which let the search work from both ends.
        args: Further arguments for those functions, as for `solve`.
        max_nodes: Raise `LimitReached` after this many expansions.

    >>> exact_distance("870654321"), exact_distance("213456780")
    (26, inf)
    """
    moves = {"successors": successors, "predecessors": predecessors, "args": args}
    puzzle = read_puzzle(goal, {"start": state, **moves})
    found = optimal_solution(puzzle, puzzle.problem.starts[0], max_nodes)
    return inf if found is None else found.cost


def exact_distances(
    goal: object = MISSING, *, max_states: int = MAX_STATES, **options: Unpack[PuzzleOptions]
) -> dict[Any, float]:
    """Return the distance of every state in the space; that of a dead end is infinite.

    Args:
        goal: A state, a predicate, or the name of a goal board.
        max_states: Raise `ValueError` if the space has more states than this.
        **options: Those that describe the space, as for `check_heuristic`.

    >>> max(exact_distances("1 2 3/4 5 0").values())
    21
    """
    require_count("max_states", max_states, 1)
    graph = whole_graph(read_puzzle(goal, options), max_states)
    if graph is None:
        raise ValueError(
            f"the space has over {max_states:,} states; raise max_states, or use exact_distance"
        )
    return dict(zip(graph.states, graph.distances.tolist(), strict=True))


def optimal_solution(
    puzzle: Puzzle, state: object, max_nodes: int | None
) -> Solution[Any, Any] | None:
    """Return None at a dead end. Raises `LimitReached`."""
    algorithm = _sure_algorithm(puzzle, state)
    try:
        found: Solution[Any, Any] = solve(
            state, puzzle.goal, algorithm, max_nodes=max_nodes, **puzzle.options
        )
    except Unsolvable:
        return None
    return found


def distances_along(puzzle: Puzzle, solution: Solution[Any, Any]) -> Values:
    """Return the distance of each state of an optimal solution."""
    costs = replay(solution.states, puzzle.problem.successors).costs
    return exact_values(list(accumulate(map(exact, reversed(costs)), initial=0)))[::-1]


def node_budget(puzzle: Puzzle, max_nodes: int | None) -> int:
    """Return `max_nodes`, or by default what keeps one search to a fraction of a second."""
    if max_nodes is not None:
        require_count("max_nodes", max_nodes, 0)
        return max_nodes
    return BOARD_NODES if puzzle.goal_board else expansions_for(puzzle, CUSTOM_CHILDREN)


def expansions_for(puzzle: Puzzle, children: int) -> int:
    """Return about how many expansions generate that many children."""
    start, successors = puzzle.problem.starts[0], puzzle.problem.successors
    diagnose(start, successors, None)
    return children // max(1, len(list(successors(start))))


def _sure_algorithm(puzzle: Puzzle, state: object) -> str:
    problem = puzzle.problem_from(state)
    default = find_heuristic(problem)
    if default is not None and is_trusted(default, problem):
        return "auto"
    return "bidirectional-bfs" if problem.predecessors and problem.accepts is None else "dijkstra"
