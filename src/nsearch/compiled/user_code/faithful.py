"""How the interpreter calls an `njit` function, so that it gets the answer of the source."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from math import isclose
from time import perf_counter
from typing import Any

from nsearch.compiled.kernels.loader import in_background
from nsearch.compiled.user_code.functions import is_jitted, name_of, split
from nsearch.engine.abilities import offers
from nsearch.errors import LimitReached
from nsearch.primitives.markers import CannotCompile
from nsearch.primitives.with_args import WithArgs
from nsearch.protocols import Combined
from nsearch.runtime.meter import Meter

COMPILE_SECONDS = 0.3  # About what it costs to compile a function.


def faithful(function: Any) -> Any:
    """Return a function or a heuristic, with each `njit` function in it made a `Faithful`."""
    if is_jitted(function):
        return function if isinstance(function, Faithful) else Faithful(*split(function))
    if offers(function, Combined):
        return function.with_heuristics(list(map(faithful, function.heuristics)))
    return function


class Faithful(WithArgs):
    """Runs the Python source until compiling would have paid, and then a checked copy.

    Where one of the two raises, the other is asked: Python has integers of any size, and numba may
    have functions that Python cannot run. If both raise, the error is Python's.
    """

    def __init__(self, function: Any, args: tuple[Any, ...]) -> None:
        from nsearch.compiled.user_code.copies import copies_of, with_exact_arrays

        super().__init__(function, args)
        self.copies, self.exact_args = copies_of(function), with_exact_arrays(args)
        self.is_compiled = self.has_failed = False
        self.seconds, self.calls = 0.0, 0

    def __call__(self, state: Any) -> Any:
        if self.is_compiled:
            try:
                result = self.compiled(state)
            except Exception:
                self.is_compiled, self.has_failed = False, True
            else:
                self.calls += 1
                if self.calls.bit_count() == 1 and (reason := self.difference(state, result)):
                    raise ValueError(reason)
                return result
        began = perf_counter()
        try:
            result = self.python(state)
        except Exception:
            with suppress(Exception):
                result, self.is_compiled = self.compiled(state), True
                return result
            raise
        self.seconds += perf_counter() - began
        if self.seconds > COMPILE_SECONDS and not (self.has_failed or self.copies.difference):
            self.seconds = 0
            with suppress(LimitReached, CannotCompile):  # Python carries on meanwhile.
                in_background(Meter(timeout=0), "compiling", partial(self.compile_for, state))
        return result

    def python(self, state: Any) -> Any:
        with self.copies.numpy_raising():
            return _listed(self.copies.python(state, *self.exact_args))

    def compiled(self, state: Any) -> Any:
        return _listed(self.copies.callable(state, *self.args))

    def difference(self, state: Any, result: Any, read: Any = lambda result: result) -> str | None:
        """Say so if `read` of Python's result is not this compiled one, and remember that."""
        with suppress(Exception):
            if not _agree(result, expected := read(self.python(state))):
                self.copies.difference = (
                    f"compiled, {name_of(self)} gives {result!r:.200} for {state!r:.200}, but its "
                    f"Python source gives {expected!r:.200}. An integer may overflow 64 bits in a "
                    "function that it calls, or a value that such a function reads may have changed"
                )
        return self.copies.difference

    def compile_for(self, state: Any) -> None:
        """Use compiled code from now on, or raise `CannotCompile` and never try again."""
        try:
            self.copies.compile_for(state, *self.args)
        except Exception as error:
            self.has_failed = True
            raise CannotCompile(f"numba cannot compile {name_of(self)}:\n{error}") from None
        self.is_compiled = not self.copies.difference

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.function, self.args)


def _listed(result: Any) -> Any:
    """A generator would raise only later, as it is read."""
    is_plain = isinstance(result, int | float | tuple | list | str | bytes | frozenset)
    return result if is_plain or not isinstance(result, Iterable) else list(result)


def _agree(one: Any, other: Any) -> bool:
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(_agree, one, other))
    if isinstance(one, float) or isinstance(other, float):  # Sums may be taken in another order.
        return isclose(one, other, rel_tol=1e-5, abs_tol=1e-9) or (one != one and other != other)
    is_equal = one == other
    return bool(is_equal if isinstance(is_equal, bool) else is_equal.all())
