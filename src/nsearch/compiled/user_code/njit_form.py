"""Runs the engine's loop compiled for puzzles written as `numba.njit` functions.

This module decides whether to, and falls back when it cannot. `bridge` does the compiling.
"""

import inspect
import warnings
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from attrs import define, evolve, frozen

from nsearch.compiled.offers import obstacle, packed_path
from nsearch.compiled.user_code.functions import (
    Refuse,
    Source,
    functions_in,
    is_jitted,
    name_of,
    unjitted,
)
from nsearch.engine.faults import PACKAGE
from nsearch.engine.kit import Kit, never
from nsearch.engine.problem import Problem
from nsearch.engine.request import FastPath, Request
from nsearch.errors import NotCompiledWarning
from nsearch.primitives.markers import CannotCompile, StartOver
from nsearch.results import Solution


@frozen
class UserCode:
    """The functions that a user gave to one search, and a state such as they are called with."""

    functions: Sequence[Any]
    state: Any

    def interpret(self, problem: Problem, refusal: CannotCompile) -> None:
        """Say why the search is not compiled. `njit` functions stay so only if all can run."""
        _warn(f"the search runs interpreted: {refusal}")
        if refusal.in_python or any(runnable(f, self.state) is not f for f in self.functions):
            for role in ("successors", "predecessors", "accepts", "heuristic"):
                setattr(problem, role, unjitted(getattr(problem, role)))


def runnable(function: Any, state: Any) -> Any:
    """Return the function, or the Python behind it if numba cannot call it with this state."""
    return function.py_func if _why_uncallable(function, state) else function


def runnable_heuristic(heuristic: Any, state: Any) -> Any:
    """The same, with a warning, for a heuristic that may be made from several functions."""
    for function in functions_in(heuristic):
        if reason := _why_uncallable(function, state):
            _warn(f"the heuristic runs interpreted: {reason}")
            return unjitted(heuristic)
    return heuristic


def _why_uncallable(function: Any, state: Any) -> str | None:
    if not is_jitted(function):
        return None
    from numba import typeof

    from nsearch.compiled.user_code.adapters import result_kind

    try:
        result_kind(function, typeof(state))
    except CannotCompile as refusal:
        return str(refusal)
    except ValueError:
        return f"numba has no type for {type(state).__name__}, which {name_of(function)} is given"
    return None


def offer(request: Request) -> FastPath | None:
    """Compile at once if the user's functions are `njit`: adding the decorator asks for that."""
    problem, plan = request.problem, request.plan
    source = Source(
        problem.successors,
        problem.predecessors if plan.strategy == "both-ends" else None,
        None if problem.accepts is never else problem.accepts,
        problem.heuristic if plan.informed else None,
    )
    if not any(map(is_jitted, source.functions())):
        return None
    reason = obstacle(request) or plain_function_among(source.functions())
    if problem.own_moves:
        reason = "the states are Python objects; pass integers or tuples, and successors="
    code = UserCode(source.functions(), problem.starts[0])
    if reason:
        code.interpret(problem, CannotCompile(reason))
        return None
    packing = partial(_source_packing, request, lambda jit: source)
    return Attempts(request, packing, source.successors, code).path()


def offer_twin(
    request: Request, source: Callable[[Any], Source], family: Hashable
) -> FastPath | None:
    """Offer a shipped puzzle's functions. `source(jit)` is called once compiling pays."""
    if not needs_no_user_code(request):
        return offer(request)
    packing = partial(_source_packing, request, source)
    return Attempts(request, packing, family, code=None).path()


def needs_no_user_code(request: Request) -> bool:
    """Tell whether a shipped puzzle's own goal test and heuristic are all that a search needs."""
    problem = request.problem
    is_foreign = request.plan.informed and not isinstance(problem.heuristic, str | None)
    return not (obstacle(request) or problem.accepts not in (None, never) or is_foreign)


def _source_packing(request: Request, source: Callable[[Any], Source], refuse: Refuse) -> Any:
    from nsearch.compiled.user_code.adapters import jit
    from nsearch.compiled.user_code.packing import SourcePacking

    return SourcePacking.of(source(jit), request, refuse)


def plain_function_among(functions: Any) -> str | None:
    plain = (each for each in functions if not is_jitted(each))
    return next((f"{name_of(each)} is not an njit function" for each in plain), None)


def _warn(message: str) -> None:
    """Point the warning at the caller's line, however deep in nsearch this is."""
    frame, level = inspect.currentframe(), 1
    while frame and Path(frame.f_code.co_filename).is_relative_to(PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, NotCompiledWarning, stacklevel=level)


@define
class Attempts:
    """Gives a search compiled kits, each roomier than the last, and at worst the interpreter's."""

    request: Request
    packing: Callable[[Refuse], Any]
    family: Hashable
    code: UserCode | None  # The user wrote `njit`, so compile at once, or say why not.
    refusal: CannotCompile | None = None

    def path(self) -> FastPath:
        return evolve(self._packed_path(None), solve=self.solve, kit=self.kit)

    def solve(self) -> Solution[Any, Any]:
        while True:
            with suppress(StartOver):
                return self.request.solve_with(self.kit())
            self.request.meter.start_over()

    def kit(self) -> Kit:
        if self.refusal is None:
            try:
                return self._packed_path(self.request.heuristic()).kit()  # type: ignore[misc]
            except CannotCompile as refusal:
                self.refusal = refusal
        return self._interpreted_kit(self.refusal)

    def refuse(self, refusal: CannotCompile) -> None:
        self.refusal = refusal

    def _packed_path(self, heuristic: Any) -> FastPath:
        packing = partial(self.packing, self.refuse)
        return packed_path(self.request, heuristic, packing, self.family, self.code is not None)

    def _interpreted_kit(self, refusal: CannotCompile) -> Kit:
        self.request.meter.compiled = False
        if self.code is not None:
            self.code.interpret(self.request.problem, refusal)
        return self.request.interpreted_kit()
