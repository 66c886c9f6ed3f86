"""The `@native` decorator, and what it decides before numba is loaded."""

import dataclasses
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

import attrs

from nsearch.compiled.forms import heuristics_used, packed_form, why_interpreted
from nsearch.compiled.user_code.functions import split
from nsearch.compiled.user_code.njit_form import njit_form, say_why
from nsearch.engine.abilities import offers
from nsearch.engine.heuristics import parts_of
from nsearch.engine.switch import CompiledForm
from nsearch.engine.task import Task
from nsearch.errors import LimitReached
from nsearch.primitives.markers import CannotCompile
from nsearch.primitives.records import fields_of, is_named_tuple
from nsearch.protocols import Compilable, EstimatesBatches, HasTables, Heuristic

if TYPE_CHECKING:
    from nsearch.compiled.packing import Packing

C = TypeVar("C", bound=type)

# How many times a class was refused, and the last reason. Its searches must earn each new try.
_refusals: WeakKeyDictionary[type, tuple[int, str]] = WeakKeyDictionary()


def native(cls: C) -> C:
    """Let searches over a class run as machine code, once they are long enough to pay for it.

    The moves are the same either way. What cannot be compiled runs as Python, with a
    `NotCompiledWarning` that gives the line and what to write instead.

    Args:
        cls: A frozen dataclass, a frozen attrs class or a named tuple, with `successors`.

    >>> from dataclasses import dataclass
    >>> from nsearch import solve
    >>> @native
    ... @dataclass(frozen=True)
    ... class Counter:
    ...     value: int
    ...     def successors(self):
    ...         yield "add", Counter(self.value + 1), 1
    ...         yield "double", Counter(2 * self.value), 1
    >>> solve(Counter(1), Counter(10)).moves
    ('add', 'double', 'add', 'double')
    """
    if not _is_frozen(cls):
        raise TypeError(
            "@native goes on a named tuple, or above @dataclass(frozen=True) or attrs's @frozen; "
            f"{getattr(cls, '__name__', cls)} is none of these"
        )
    cls.compiled_form = _compiled_form  # type: ignore[attr-defined]
    return cls


@attrs.frozen
class Interpreted:
    """A heuristic that keeps a search from being compiled. It is already bound to any `args`."""

    function: Heuristic

    def __call__(self, state: Any, *args: Any) -> float:
        return self.function(state)


def is_native(state: object) -> bool:
    """Tell whether a state is of a `@native` class, whose code suits any moves that it is given."""
    is_marked = getattr(type(state), "compiled_form", None) is _compiled_form
    return is_marked and offers(state, Compilable)


def _compiled_form(self: Any, task: Task) -> CompiledForm | None:
    if form := njit_form(task):
        return form
    if why_interpreted(task):
        return None
    parts = [part for heuristic in heuristics_used(task) for part in parts_of(heuristic)]
    if any(map(_needs_interpreter, parts)):
        return None
    functions = task.problem.successors, task.problem.accepts, *parts
    code = tuple(getattr(each, "__code__", type(each)) for each in functions)
    family: Any = type(self), _refusals.get(type(self)), code, _lengths_in(self)
    form = packed_form(task, partial(_packing, task), family, at_once=False)
    return attrs.evolve(form, refused=partial(_refused, type(self)))


def _needs_interpreter(heuristic: object) -> bool:
    is_marked = isinstance(split(heuristic)[0], Interpreted)
    return is_marked or offers(heuristic, HasTables) or offers(heuristic, EstimatesBatches)


def _refused(cls: type, refusal: CannotCompile) -> None:
    if not isinstance(refusal, LimitReached):  # That is for want of time or memory.
        count, last_reason = _refusals.get(cls, (0, None))
        _refusals[cls] = count + 1, str(refusal)
        if str(refusal) != last_reason:
            say_why(refusal)


def _is_frozen(cls: Any) -> bool:
    if not (isinstance(cls, type) and fields_of(cls)):
        return False
    if dataclasses.is_dataclass(cls):
        return bool(cls.__dataclass_params__.frozen)  # type: ignore[attr-defined]
    return is_named_tuple(cls) or cls.__setattr__.__name__ == "_frozen_setattrs"


def _lengths_in(state: Any) -> tuple[int, ...]:
    """States with tuples of other lengths may need other code, which has to be earned too."""
    cls: Any = type(state)
    values = (getattr(state, name) for name, is_compared in fields_of(cls).items() if is_compared)
    return tuple(len(value) for value in values if isinstance(value, tuple | bytes))


def _packing(task: Task) -> "Packing":
    from nsearch.compiled.native.packing import NativePacking

    return NativePacking.for_task(task)
