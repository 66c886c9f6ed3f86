"""Answers a request: interpreted at first, and compiled once that pays."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import pairwise
from math import inf
from typing import Any

from attrs import define, evolve

from nsearch.engine.kit import Kit
from nsearch.engine.plan import Plan
from nsearch.engine.problem import Problem
from nsearch.engine.scalars import plain
from nsearch.engine.strategies import STRATEGIES, Answer, OutgrownWithAnswer
from nsearch.errors import LimitReached
from nsearch.primitives.markers import CannotCompile
from nsearch.protocols import Heuristic, Successors
from nsearch.results import Guarantee, Solution
from nsearch.runtime.meter import Meter, Outgrown

LOADING_SECONDS = 0.3  # About what it costs to import numba and load a kernel.

_interpreted_seconds: defaultdict[Hashable, float] = defaultdict(float)


@define
class Request:
    problem: Problem
    plan: Plan
    meter: Meter
    options: Mapping[str, Any]
    interim: Solution[Any, Any] | None = None  # The best that an outgrown attempt found.

    def heuristic(self) -> Heuristic | None:
        return self.problem.find_heuristic() if self.plan.informed else None

    def interpreted_kit(self) -> Kit:
        return Kit(self.problem, self.heuristic(), self.meter)

    def solve_with(self, kit: Kit) -> Solution[Any, Any]:
        strategy = STRATEGIES[self.plan.strategy]
        try:
            return self._priced(strategy(kit, self.plan, self.options.get("observer")), kit)
        except OutgrownWithAnswer as outgrown:
            self.interim = self._priced(outgrown.answer, kit)
            raise

    def _priced(self, answer: Answer, kit: Kit) -> Solution[Any, Any]:
        moves, costs = price(answer.route, kit.problem.successors)
        ratio = answer.ratio
        if self.plan.count_moves and any(cost > answer.cheapest_move for cost in costs):
            ratio = None  # The fewest moves are the cheapest only if no move seen cost less.
        return self.solution(answer.route, moves, costs, ratio, kit.heuristic)

    def solution(
        self,
        route: list[Any],
        moves: list[Any],
        costs: list[float],
        ratio: float | None,
        heuristic: Heuristic | None,
    ) -> Solution[Any, Any]:
        guarantee: Guarantee = "none" if ratio is None else "bounded"
        if ratio == 1:
            guarantee = "optimal" if self.problem.trusts(heuristic) else "optimal-if-admissible"
        stats = self.meter.stats()
        return Solution(sum(costs), tuple(moves), guarantee, ratio, stats, route[0], tuple(route))


@define
class FastPath:
    """A compiled way to answer a request. It gives the same moves as the interpreted way."""

    key: Hashable  # Equal for requests that share compiled code.
    at_once: bool  # The problem is known to be too hard for the interpreter.
    solve: Callable[[], Solution[Any, Any]]
    kit: Callable[[], Kit] | None = None  # Set where the path is the engine's own loop.


def answer(request: Request, fast: FastPath | None) -> Solution[Any, Any]:
    if fast is None:
        return request.solve_with(request.interpreted_kit())
    if worth_interpreting(fast):
        with patience(fast, request.meter):
            return request.solve_with(request.interpreted_kit())
    if request.interim is None:
        return _compiled_if_possible(request, fast)
    return _improved(request.interim, request, fast)


def _compiled_if_possible(request: Request, fast: FastPath) -> Solution[Any, Any]:
    request.meter.can_interpret = fast.kit is not None and request.problem.own_moves
    try:
        return fast.solve()
    except CannotCompile:
        request.meter.can_interpret = False
        request.meter.start_over()
    return request.solve_with(request.interpreted_kit())


def _improved(interim: Solution[Any, Any], request: Request, fast: FastPath) -> Solution[Any, Any]:
    """Search again, and keep the interim solution if a limit comes before one as good."""
    with suppress(LimitReached, MemoryError):
        if (found := _compiled_if_possible(request, fast)).cost <= interim.cost:
            return found
    return evolve(interim, stats=evolve(interim.stats, seconds=request.meter.seconds))


def worth_interpreting(fast: FastPath) -> bool:
    return not fast.at_once and _interpreted_seconds[fast.key] < LOADING_SECONDS


def is_loaded(key: Hashable) -> bool:
    return _interpreted_seconds[key] == inf


def mark_loaded(key: Hashable) -> None:
    _interpreted_seconds[key] = inf


@contextmanager
def patience(fast: FastPath, meter: Meter) -> Iterator[None]:
    """Run a block until this process has spent as long interpreting as loading would take."""
    began = meter.seconds
    meter.patience = began + LOADING_SECONDS - _interpreted_seconds[fast.key]
    try:
        with suppress(Outgrown):
            yield
            return
        meter.start_over()
    finally:
        meter.patience = inf
        _interpreted_seconds[fast.key] += meter.seconds - began


def price(route: list[Any], successors: Successors) -> tuple[list[Any], list[float]]:
    """Replay a route, and return the cheapest move and its cost for each step."""
    moves, costs = [], []
    for state, following in pairwise(route):
        ways = [(move, plain(cost)) for move, to, cost in successors(state) if to == following]
        if not ways:
            raise ValueError(
                f"{following!r} is not among the successors of {state!r} when they are listed "
                "again; successors must be repeatable, and predecessors must mirror them"
            )
        move, cost = min(ways, key=lambda way: way[1])
        moves.append(move)
        costs.append(cost)
    return moves, costs
