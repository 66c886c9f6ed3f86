"""The `Packing` of a `@native` class: that of its `njit` functions, with room that can grow."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import methodcaller
from typing import Any

from attrs import define, field

from nsearch.compiled.kernels.loader import in_background
from nsearch.compiled.native.entries import Data, Form, estimate, goal_test, moves
from nsearch.compiled.native.forms import Request
from nsearch.compiled.native.kinds import Outgrown
from nsearch.compiled.native.site import LeftSubset
from nsearch.compiled.user_code.faithful import faithful
from nsearch.compiled.user_code.functions import Source
from nsearch.compiled.user_code.layouts import Layout, kind_of
from nsearch.compiled.user_code.packing import Adapted, Guess, SourcePacking
from nsearch.engine.abilities import offers
from nsearch.engine.heuristics import find_heuristic
from nsearch.engine.loops.base import Loop
from nsearch.engine.task import Task
from nsearch.primitives.markers import CannotCompile, StartOver
from nsearch.protocols import Combined, Heuristic, Node
from nsearch.runtime.meter import Meter


@define
class NativePacking(SourcePacking):
    estimators: list[Any] = field(init=False)  # Forward, and then backward.
    make_room: Callable[[Outgrown], None] = field(init=False)
    data: list[Data] = field(init=False)
    meter: Meter = field(init=False)
    began: float = field(init=False)  # The meter's, which changes when a paused search carries on.

    @classmethod
    def for_task(cls, task: Task) -> "NativePacking":
        problem, start = task.problem, task.starts[0]
        directions = [False, True][: 1 + task.algorithm.bidirectional]
        ways = [unbound(problem.moves(backward=each), start) for each in directions]
        tests = [problem.accepts] if problem.has_predicate else []
        heuristics = [
            find_heuristic(problem, backward=each) if task.algorithm.informed else None
            for each in directions
        ]
        functions = [
            *((moves, each) for each in ways),
            *((goal_test, each) for each in tests),
            *((estimate, part) for each in heuristics for part in _separate(each)),
        ]
        origins = (*problem.starts, *problem.goals) if True in directions else problem.starts
        request = Request(functions, origins, problem.goals)
        form, entries = request.find() or _compiling(task, request.compile)
        compiled = map(faithful, entries)  # These are taken in the order of `functions`.
        source = Source(
            next(compiled),
            next(compiled) if True in directions else None,
            next(compiled) if tests else None,
            encode=form.encode,
            decode=partial(form.decode, start),
        )
        _guess_layout(source.successors, form, [*problem.starts, *problem.goals])
        packing: Any = cls.of(source, task)
        packing.estimators = [_combined(each, compiled) for each in heuristics]
        packing.make_room = partial(_compiling, task, request.make_room, form)
        packing.data = [entry.args[0] for entry in entries]
        packing.meter, packing.began = task.meter, task.meter.began
        return packing  # type: ignore[no-any-return]

    def space(self, heuristic: Heuristic | None, *, backward: bool) -> Adapted:
        estimator = None if heuristic is None else self.estimators[backward]
        return super().space(estimator, backward=backward)

    def run(self, kernel: Callable[..., Node | None], loop: Loop, *budget: int) -> Node | None:
        if self.began != self.meter.began:
            self.began = self.meter.began
            if not all(data.is_current() for data in self.data):
                raise StartOver
        try:
            return super().run(kernel, loop, *budget)
        except LeftSubset as reason:
            raise CannotCompile(str(reason)) from None
        except Outgrown as need:
            self.make_room(need)
            raise StartOver from None


def _compiling(task: Task, work: Callable[..., Any], *arguments: Any) -> Any:
    result = in_background(task.meter, "compiling", partial(work, *arguments), optional=True)
    task.meter.discount_memory()
    return result


def unbound(function: Any, state: Any) -> Any:
    """The engine calls a state's own method by name."""
    if isinstance(function, methodcaller):
        name = function.__reduce__()[1][0]
        return getattr(type(state), name)
    return function


def _separate(heuristic: Any) -> list[Any]:
    """The parts of a combined heuristic are compiled one by one, as `njit` parts are."""
    if offers(heuristic, Combined):
        return [part for each in heuristic.heuristics for part in _separate(each)]
    return [] if heuristic is None else [heuristic]


def _combined(heuristic: Any, parts: Iterator[Any]) -> Any:
    if offers(heuristic, Combined):
        return heuristic.with_heuristics([_combined(each, parts) for each in heuristic.heuristics])
    return None if heuristic is None else next(parts)


def _guess_layout(successors: Any, form: Form, ends: list[Any]) -> None:
    """A sample cannot tell which bits of a set will be used, so make room for them all."""
    states = [form.encode(state) for state in ends]
    kind, copies = kind_of(states[0]), successors.copies
    guess = copies.kept.get(kind)
    if guess is None or any(guess.layout.pack(state) is None for state in states):
        form.examples += states
        copies.keep(kind, Guess(Layout.holding(kind, form.examples)))
