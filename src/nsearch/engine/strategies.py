"""When to stop, and what is then proved. Each strategy drives the one loop."""

from collections.abc import Callable
from math import inf
from typing import Any, TypeAlias

from attrs import define, frozen

from nsearch.engine.assembly import assemble
from nsearch.engine.best_first import Rules
from nsearch.engine.faults import raised_by_engine
from nsearch.engine.kit import Kit
from nsearch.engine.observing import Observer, Reporter
from nsearch.engine.plan import Plan
from nsearch.engine.search import Search
from nsearch.errors import LimitReached, Unsolvable
from nsearch.frontiers.audited import Audited
from nsearch.protocols import Node, Visited
from nsearch.runtime.meter import Outgrown


@frozen
class Answer:
    route: list[Any]
    ratio: float | None
    cheapest_move: float = 0  # The cheapest move that the search saw.


class OutgrownWithAnswer(Outgrown):
    """The search is worth compiling, but already has an answer to fall back on."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


Strategy: TypeAlias = Callable[[Kit, Plan, Observer | None], Answer]


def first_goal(kit: Kit, plan: Plan, observer: Observer | None) -> Answer:
    """Stop at the first goal that leaves the frontier."""
    search, reporter = start_search(kit, plan, observer)
    node = search.run()
    if node is None:
        raise exhausted(search)
    reporter.goal(node)
    ratio = plan.ratio
    if isinstance(search.frontier, Audited) and search.frontier.lowest_priority() < node[1]:
        ratio = None
    return Answer(search.route_to(node), ratio, search.rules.cheapest_move)


def anytime(kit: Kit, plan: Plan, observer: Observer | None) -> Answer:
    """Go on after each goal, for a cheaper one, until none is left or a limit is reached."""
    search, reporter = start_search(kit, plan, observer)
    best = Incumbent(search, reporter)
    try:
        while (node := search.run()) is not None:
            best.offer(node)
    except (LimitReached, MemoryError, Outgrown) as stop:
        from_inner_search = isinstance(stop, LimitReached) and not raised_by_engine(stop)
        if best.route is None or from_inner_search:
            raise
        answer = Answer(best.route, _proved_ratio(best.cost, kit.meter.lower_bound(), search, plan))
        if isinstance(stop, Outgrown):
            raise OutgrownWithAnswer(answer) from None
        return answer
    if best.route is None:
        raise exhausted(search)
    return Answer(best.route, None if getattr(search.frontier, "dropped", 0) else 1)


def deepening(kit: Kit, plan: Plan, observer: Observer | None) -> Answer:
    """Search depth-first within a bound, and raise the bound until a goal lies within it."""
    search = assemble(kit, plan)
    reporter = Reporter.on(search, observer)
    best = Incumbent(search, reporter)
    schedule = BoundSchedule(search.lowest_estimate())
    kit.meter.lower_bound = lambda: _as_cost(schedule.proved, search.rules)
    while schedule.proved < best.cost:
        _restart(search, schedule.bound)
        reporter.new_bound(schedule.bound)
        began = search.rules.expanded
        while (node := search.run(began + schedule.budget - search.rules.expanded)) is not None:
            best.offer(node)
            if best.cost <= schedule.proved:
                break
        if node is None and len(search.frontier):
            schedule.retreat()
        elif node is None:
            schedule.advance(search.frontier.next_bound, search.rules.expanded - began)
    if best.route is None:
        raise exhausted(search)
    return Answer(best.route, 1, search.rules.cheapest_move)


def both_ends(kit: Kit, plan: Plan, observer: Observer | None) -> Answer:
    """Search from the start and from the goal, until no better meeting is possible."""
    problem = kit.problem
    if problem.accepts is not None:
        raise ValueError("a search from both ends needs a goal state, not a predicate")
    forward = assemble(kit, plan, endless=True)
    backward = assemble(kit, plan, endless=True, backward=True)
    sides = forward, backward
    meetings = [Meeting(other.visited, other.rules.current) for other in (backward, forward)]
    for side, meeting in zip(sides, meetings, strict=True):
        side.watcher = meeting
        side.begin()
    reporter, _ = (Reporter.on(side, observer) for side in sides)
    least_move = 1 if problem.ability("unit_moves") else 0

    def cheapest() -> Meeting:
        return min(meetings, key=lambda meeting: meeting.cost)

    def unmet_bound() -> float:
        return forward.rules.current_g + backward.rules.current_g + least_move

    kit.meter.lower_bound = lambda: min(cheapest().cost, unmet_bound())
    while unmet_bound() < cheapest().cost and all(len(side.frontier) for side in sides):
        side = min(sides, key=lambda side: len(side.frontier))
        side.run(1 + side.rules.expanded // 8)
        kit.meter.stored = forward.stored() + backward.stored()
    if cheapest().cost == inf:
        raise exhausted(forward)
    middle = kit.unpack(cheapest().state)
    reporter.goal((kit.pack(problem.goal), cheapest().cost, None))
    return Answer(forward.retrace(middle) + backward.retrace(middle)[-2::-1], 1)


STRATEGIES: dict[str, Strategy] = {
    "first-goal": first_goal,
    "anytime": anytime,
    "deepening": deepening,
    "both-ends": both_ends,
}


@define
class Incumbent:
    """The cheapest goal so far. The search drops whatever cannot beat it."""

    search: Search
    reporter: Reporter
    route: list[Any] | None = None
    cost: float = inf

    def offer(self, node: Node) -> None:
        if node[1] < self.cost:
            self.route = self.search.route_to(node)
            self.cost = self.search.rules.ceiling = node[1]
            self.reporter.goal(node)


@define
class Meeting:
    """Watches one side for the cheapest state that the other side has reached too."""

    other: Visited
    state: Any
    cost: float = inf

    def expanded(self, state: Any, g: float) -> None:
        pass

    def generated(self, move: Any, state: Any, g: float, wanted: bool) -> None:
        if wanted:
            rest = self.other.get(state)
            if rest is not None and g + rest < self.cost:
                self.state, self.cost = state, g + rest


@define
class BoundSchedule:
    """Chooses each iteration's bound.

    The textbook takes the lowest f that was turned away. Where that adds only a few nodes each
    time, as with real costs, this strides past it, so that the work doubles. A stride may be far
    too long, so it gets a budget, and is shortened if the budget runs out.
    """

    proved: float  # No solution costs less.
    stride: float = 0
    least_stride: float = 0
    work: int = 0
    slow_iterations: int = 0

    PATIENCE = 8

    @property
    def bound(self) -> float:
        return self.proved + self.stride

    @property
    def budget(self) -> float:
        return 8 * self.work + 64 if self.stride else inf

    def advance(self, lowest_refused: float, work: int) -> None:
        if work < 2 * self.work and lowest_refused < inf:
            self.slow_iterations += 1
            if self.slow_iterations >= self.PATIENCE:
                self.least_stride = lowest_refused - self.bound
                self.stride = max(2 * self.stride, self.least_stride)
        self.proved, self.work = lowest_refused, work

    def retreat(self) -> None:
        self.stride = self.stride / 4 if self.stride > 4 * self.least_stride else 0


def start_search(kit: Kit, plan: Plan, observer: Observer | None) -> tuple[Search, Reporter]:
    search = assemble(kit, plan)
    reporter = Reporter.on(search, observer)
    first_estimate = search.lowest_estimate()
    kit.meter.lower_bound = lambda: max(first_estimate, _open_bound(search, plan))
    search.begin()
    return search, reporter


def _restart(search: Search, bound: float) -> None:
    search.kit.meter.iterations += 1
    search.frontier.restart(bound)
    if search.visited is not None:
        search.visited.clear()
    search.begin()


def _open_bound(search: Search, plan: Plan) -> float:
    """Return a bound on every route still open, from the node that was expanded last."""
    rules = search.rules
    if plan.ratio is None or rules.expanded == 0 or isinstance(search.frontier, Audited):
        return 0
    if plan.count_moves:
        return _as_cost(rules.current_g, rules)
    h = search.estimate(search.kit.unpack(rules.current))
    if plan.ratio == 1:
        return min(rules.ceiling, rules.current_g + h)
    return min(rules.ceiling, rules.current_g / plan.ratio + h)


def _as_cost(bound: float, rules: Rules) -> float:
    """Turn a bound on g into a bound on cost, which differs where g counts moves."""
    return bound * rules.cheapest_move if rules.count_moves and bound else bound


def _proved_ratio(cost: float, lower_bound: float, search: Search, plan: Plan) -> float | None:
    if cost <= lower_bound:
        return 1
    ratios = [cost / lower_bound] if lower_bound else []
    if plan.weight is not None and not isinstance(search.frontier, Audited):
        ratios.append(plan.weight)
    return min(ratios, default=None)


def exhausted(search: Search) -> Exception:
    if getattr(search.frontier, "dropped", 0):
        return search.kit.meter.stop(
            "ran out of nodes, since its frontier dropped some,", ". Try a wider beam or frontier"
        )
    return Unsolvable(
        f"no goal can be reached: the search ended after {search.kit.meter.expanded:,} expansions"
    )
