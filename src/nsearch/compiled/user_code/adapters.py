"""Wraps a user's `njit` functions so that the engine's loop can call them by address.

The loop then does not depend on them. It is compiled once and kept on disk, and a new puzzle
costs only its own functions and these small wrappers, which unpack and pack its states.

- A function here is an `njit` function of a state, or `WithArgs(function, args)`, which is called
  as `function(state, *args)`. `layouts` says what a state may be, and `shared_data` what `args`
  may hold. Code is compiled for the types of the args, so new values cost microseconds.
- What is compiled is a copy of the function and of the `njit` functions that it calls; see
  `copies`. In those, an `int64` that would wrap round raises `Overflow`, and a bad index raises
  `IndexError`. Overloads, intrinsics and explicit `uint64` arithmetic are left as they are.
- Successors are yielded, or returned as any iterable. Moves are dropped, and may be of any types.
"""

from collections.abc import Callable
from math import inf
from typing import Any

import numba
import numpy as np
from attrs import frozen
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import intrinsic

from nsearch.compiled.containers.columns import tuple_of
from nsearch.compiled.extensions.sinks import SinkCompiler, new_count
from nsearch.compiled.extensions.spans import WORD, SpanType
from nsearch.compiled.kernels.loader import in_background
from nsearch.compiled.user_code.copies import Copies
from nsearch.compiled.user_code.faithful import faithful
from nsearch.compiled.user_code.functions import name_of
from nsearch.compiled.user_code.layouts import Layout, is_same_kind
from nsearch.compiled.user_code.shared_data import kind_of_data, reader, words_of
from nsearch.primitives.markers import CannotCompile
from nsearch.runtime.meter import Meter

# The loop adds costs as floats. A route from both ends is three terms, which must stay exact.
LARGEST_WHOLE_COST = 1 << 51
NUMBERS = types.Integer, types.Float, types.Boolean
WORD_BYTES = 8
TOO_COSTLY = "whole costs past 2**51 need Python's exact integers"


class TooNarrow(Exception):
    """A state does not fit its layout."""


class TooManyChildren(Exception):
    """A state has more successors than there is room for."""


class Closure(int):
    """The address of a row of words: that of an adapter's code, and then its args.

    The loop sees a plain integer. The code and the args stay alive for as long as this does.
    """

    entry: Callable[..., Any]
    owned: tuple[Any, ...]

    @classmethod
    def of(cls, adapter: Any, args: tuple[Any, ...]) -> "Closure":
        [compiled] = adapter.overloads.values()
        code = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        words = np.array([code, *words_of(args)], np.int64)
        closure = cls(words.ctypes.data)
        closure.entry, closure.owned = compiled.entry_point, (adapter, args, words)
        return closure

    def call(self, *arguments: Any) -> Any:
        return self.entry(self + WORD_BYTES, *arguments)


@intrinsic
def call(typing: Any, closure: Any, like: Any, arguments: Any) -> Any:
    """Call a `Closure`, whose result has the type of `like`, and pass on what it raises."""
    result, kinds = types.unliteral(like), [types.int64, *arguments]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        shape = convention.get_function_type(result, kinds)
        function = builder.load(builder.inttoptr(args[0], shape.as_pointer().as_pointer()))
        values = [builder.extract_value(args[2], place) for place in range(len(arguments))]
        values.insert(0, builder.add(args[0], WORD(WORD_BYTES)))
        status, value = convention.call_function(builder, function, result, kinds, values)
        with builder.if_then(cgutils.is_not_null(builder, status.code), likely=False):
            convention.return_status_propagate(builder, status)
        return value

    return result(closure, like, arguments), emit


@frozen
class Called:
    """The estimator that a user's heuristic is."""

    address: int

    def estimate(self, state: Any) -> float:
        if self.address == 0:
            return 0.0
        return call(self.address, 0.0, (state,))  # type: ignore[no-any-return]


@frozen
class LookUp:
    """The estimator that a pattern database is: `table` has the cost of each abstract state."""

    abstracter: int
    example: Any  # Any packed abstract state, for its type.
    table: Any

    def estimate(self, state: Any) -> float:
        fits, abstract = call(self.abstracter, (False, self.example), (state,))
        if fits:
            cost = self.table.get(abstract)
            if cost is not None:
                return cost + 0.0  # type: ignore[no-any-return]
        return inf


def child_type(layout: Layout) -> Any:
    """Moves are named later, on the route alone. A whole word in their place aligns the rest."""
    return tuple_of("i8", layout.state_type, "f8")


@frozen
class Adapters:
    """Makes closures for states of one layout. What is not compiled yet waits on the meter."""

    layout: Any  # For `estimator`, anything with a `kind`, a `packed_kind` and an `unpacker`.
    meter: Meter
    optional: bool = False  # See `in_background`.

    def expander(self, successors: Any) -> Closure:
        """Return `expand(packed, children) -> count`."""
        return self._closure(successors, _expander)

    def estimator(self, heuristic: Any) -> Closure:
        """Return `estimate(packed)`."""
        return self._closure(heuristic, _estimator)

    def tester(self, accepts: Any) -> Closure:
        """Return `is_goal(packed)`."""
        return self._closure(accepts, _tester)

    def abstracter(self, abstraction: Any, abstract: Layout) -> Closure:
        """Return `abstract(packed) -> (fits, packed abstract state)`."""
        return self._closure(abstraction, _abstracter, abstract)

    def _closure(self, bound: Any, make: Callable[..., Any], *more: Layout) -> Closure:
        function = faithful(bound)
        copies, data = function.copies, kind_of_data(function.args)
        if copies.difference:
            raise CannotCompile(copies.difference)
        key = make, data, self.layout, *more

        def compile_adapter() -> Any:
            try:
                return copies.kept.get(key) or copies.keep(key, make(copies, *key[1:]))
            except (NumbaError, UnsupportedBytecodeError, TypeError) as error:
                raise CannotCompile(f"numba cannot compile {name_of(bound)}:\n{error}") from None

        if (adapter := copies.kept.get(key)) is None:
            adapter = in_background(
                self.meter, "compiling", compile_adapter, optional=self.optional
            )
            self.meter.discount_memory()
        return Closure.of(adapter, function.args)


def _expander(copies: Copies, data: Any, layout: Layout) -> Any:
    successors = copies.compiled_by(SinkCompiler)
    read, pack, unpack = reader(data), layout.packer(), layout.unpacker()
    is_whole = _whole_cost_test(copies, layout.kind)

    @numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
    def emit(sink: Any, successor: Any) -> None:
        count, children = sink
        has_whole_cost = is_whole(successor)
        _, child, cost = successor
        fits, packed = pack(child)
        if not fits:
            raise TooNarrow
        if count[0] == len(children):
            raise TooManyChildren
        if has_whole_cost and cost >= LARGEST_WHOLE_COST:
            raise CannotCompile(TOO_COSTLY)
        children[count[0]] = (0, packed, cost)
        count[0] += 1

    def expand(args: int, packed: Any, children: Any) -> Any:
        count = new_count()
        successors((unpack(packed), (count, children), emit), *read(args))
        return count[0]

    return _compiled(expand, types.int64, layout.packed_kind, SpanType(child_type(layout), False))


def _whole_cost_test(copies: Copies, kind: Any) -> Any:
    """Return `is_whole(successor)`, which will not compile for what is no proper successor."""
    name = name_of(copies.checked)

    def is_whole(typing: Any, triple: Any) -> Any:
        if not (isinstance(triple, types.BaseTuple) and len(triple) == 3):
            raise CannotCompile(f"{name} must yield (move, next_state, cost), or return a list")
        _, child, cost = triple
        _require_state(copies.checked, child, kind)
        if not isinstance(cost, NUMBERS):
            raise CannotCompile(f"{name} gives costs of type {cost}")
        answer = not isinstance(cost, types.Float)
        copies.gives_whole_costs |= answer
        return types.boolean(triple), lambda context, *_: context.get_constant(
            types.boolean, answer
        )

    return intrinsic(is_whole)


def _estimator(copies: Copies, data: Any, layout: Any) -> Any:
    heuristic, read, unpack = copies.checked, reader(data), layout.unpacker()
    if not isinstance(result := _result_kind(heuristic, layout.kind, data), NUMBERS):
        raise CannotCompile(f"{name_of(heuristic)} returns {result}, not a number")
    is_whole = not isinstance(result, types.Float)

    def estimate(args: int, packed: Any) -> Any:
        h = heuristic(unpack(packed), *read(args))
        if is_whole and h >= LARGEST_WHOLE_COST:
            raise CannotCompile(TOO_COSTLY)
        return h

    return _compiled(estimate, types.float64, layout.packed_kind)


def _tester(copies: Copies, data: Any, layout: Layout) -> Any:
    accepts, read, unpack = copies.checked, reader(data), layout.unpacker()

    def is_goal(args: int, packed: Any) -> bool:
        verdict = accepts(unpack(packed), *read(args))
        return verdict is not None and bool(verdict)  # Numba's `bool` raises for None.

    return _compiled(is_goal, types.boolean, layout.packed_kind)


def _abstracter(copies: Copies, data: Any, layout: Layout, abstract: Layout) -> Any:
    simplify, read = copies.checked, reader(data)
    pack, unpack = abstract.packer(), layout.unpacker()
    _require_state(simplify, _result_kind(simplify, layout.kind, data), abstract.kind)
    return _compiled(
        lambda args, packed: pack(simplify(unpack(packed), *read(args))),
        types.Tuple([types.boolean, abstract.packed_kind]),
        layout.packed_kind,
    )


def _compiled(adapter: Callable[..., Any], result: Any, *arguments: Any) -> Any:
    return numba.njit(result(types.int64, *arguments), no_cfunc_wrapper=True)(adapter)


def _result_kind(function: Any, kind: Any, data: Any) -> Any:
    context = function.typingctx
    with global_compiler_lock:
        context.refresh()
        return context.resolve_function_type(numba.typeof(function), (kind, *data), {}).return_type


def _require_state(function: Any, found: Any, kind: Any) -> None:
    if not is_same_kind(found, kind):
        raise CannotCompile(f"{name_of(function)} turns states of type {kind} into {found}")
