"""Runs the engine's loops compiled for puzzles written as `numba.njit` functions.

This module decides whether to, and falls back when it cannot. `packing` does the compiling.
"""

import inspect
import warnings
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from nsearch.compiled.forms import packed_form, why_interpreted
from nsearch.compiled.user_code.faithful import faithful
from nsearch.compiled.user_code.functions import (
    Source,
    functions_in,
    is_jitted,
    name_of,
)
from nsearch.engine.diagnosis import PACKAGE
from nsearch.engine.switch import CompiledForm
from nsearch.engine.task import Task
from nsearch.errors import NotCompiledWarning
from nsearch.primitives.markers import CannotCompile

if TYPE_CHECKING:
    from nsearch.compiled.packing import Packing


@frozen
class UserCode:
    """The functions that a user gave to one search."""

    task: Task
    functions: Sequence[Any]

    def why_not_compiled(self) -> str | None:
        plain = (each for each in self.functions if not is_jitted(each))
        return next((f"{name_of(each)} is not an njit function" for each in plain), None)

    def form(self, packing: Callable[[], "Packing"], family: Hashable) -> CompiledForm:
        """Compile at once: adding the decorator asks for that."""
        form = packed_form(self.task, packing, family, at_once=True)
        return evolve(form, refused=say_why)

    def refusal(self, reason: str) -> CompiledForm:
        """Return a form that only says why the search is not compiled."""
        return CompiledForm(None, True, partial(_refuse, reason), say_why)


def njit_form(task: Task) -> CompiledForm | None:
    """Return the form of a task whose functions are the user's own, if any of them is `njit`."""
    problem = task.problem
    source = Source(
        problem.successors,
        problem.predecessors if task.algorithm.bidirectional else None,
        problem.accepts if problem.has_predicate else None,
    )
    given = [problem.heuristic, problem.backward_heuristic] if task.algorithm.informed else []
    estimators = [each for heuristic in given for each in functions_in(heuristic)]
    code = UserCode(task, [*source.functions(), *estimators])
    if not any(map(is_jitted, code.functions)):
        return None
    if problem.own_moves:
        return code.refusal(
            "the states are Python objects; pass integers or tuples, and successors="
        )
    if reason := why_interpreted(task) or code.why_not_compiled():
        return code.refusal(reason)
    return code.form(partial(_source_packing, task, source), "njit")


def compiles(heuristic: Any, state: Any) -> bool:
    """Compile the `njit` functions in a heuristic for the interpreter, or else say why not."""
    try:
        for function in filter(is_jitted, functions_in(heuristic)):
            faithful(function).compile_for(state)
    except CannotCompile as refusal:
        _warn(f"the heuristic runs interpreted: {refusal}")
        return False
    return True


def _source_packing(task: Task, source: Source) -> "Packing":
    from nsearch.compiled.user_code.packing import SourcePacking

    return SourcePacking.of(source, task)


def _refuse(reason: str) -> Any:
    raise CannotCompile(reason)


def say_why(refusal: CannotCompile) -> None:
    _warn(f"the search runs interpreted: {refusal}")


def _warn(message: str) -> None:
    """Point the warning at the caller's line, however deep in nsearch this is."""
    frame, level = inspect.currentframe(), 1
    while frame and Path(frame.f_code.co_filename).is_relative_to(PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, NotCompiledWarning, stacklevel=level)
