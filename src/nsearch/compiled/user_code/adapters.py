"""Wraps a user's `njit` functions so that the engine's loop can call them by address.

The loop then does not depend on them. It is compiled once and kept on disk, and a new puzzle
costs only its own functions and these small wrappers, which unpack and pack its states.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from math import inf
from typing import Any

import numba
from attrs import frozen
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import intrinsic

import nsearch.compiled.extensions.tuples  # noqa: F401
from nsearch.compiled.containers.columns import tuple_of
from nsearch.compiled.extensions.spans import SpanType
from nsearch.compiled.user_code.functions import name_of
from nsearch.compiled.user_code.layouts import Layout, is_same_kind
from nsearch.primitives.markers import CannotCompile
from nsearch.runtime.interrupts import uninterrupted

# The loop adds costs as floats. A route from both ends is three terms, which must stay exact.
LARGEST_WHOLE_COST = 1 << 51
NUMBERS = types.Integer, types.Float, types.Boolean

jit = cache(numba.njit)


class TooNarrow(Exception):
    """A state does not fit its layout."""


class TooManyChildren(Exception):
    """A state has more successors than there is room for."""


class TooCostly(Exception):
    """A whole cost is too large for a float to hold exactly."""


@intrinsic
def call(typing: Any, address: Any, like: Any, arguments: Any) -> Any:
    """Call an adapter, whose result has the type of `like`, and pass on what it raises."""
    result = types.unliteral(like)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        shape = convention.get_function_type(result, arguments.types)
        values = [builder.extract_value(args[2], place) for place in range(len(arguments))]
        function = builder.inttoptr(args[0], shape.as_pointer())
        status, value = convention.call_function(builder, function, result, arguments.types, values)
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return value

    return result(address, like, arguments), emit


@frozen
class Called:
    """The estimator that a user's heuristic is."""

    address: int

    def estimate(self, state: Any) -> float:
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
    return tuple_of("u1", layout.state_type, "f8")  # Moves are named later, on the route alone.


@lru_cache(maxsize=256)
def expander(successors: Any, layout: Layout) -> int:
    """Return the address of `expand(packed, children) -> count`."""
    is_whole = has_whole_costs(successors, layout.kind)
    pack, unpack = layout.packer(), layout.unpacker()

    def expand(packed: Any, children: Any) -> int:
        count = 0
        for _, child, cost in successors(unpack(packed)):
            fits, packed_child = pack(child)
            if not fits:
                raise TooNarrow
            if count == len(children):
                raise TooManyChildren
            if is_whole and cost >= LARGEST_WHOLE_COST:
                raise TooCostly
            children[count] = (0, packed_child, cost)
            count += 1
        return count

    children = SpanType(child_type(layout), False)
    return _address(expand, types.int64(layout.packed_kind, children), successors)


@lru_cache(maxsize=256)
def estimator(heuristic: Any, layout: Any) -> Called:
    """`layout` may be anything with a `kind`, a `packed_kind` and an `unpacker`."""
    if not isinstance(result := result_kind(heuristic, layout.kind), NUMBERS):
        raise CannotCompile(f"{name_of(heuristic)} returns {result}, not a number")
    unpack = layout.unpacker()
    signature = types.float64(layout.packed_kind)
    return Called(_address(lambda packed: heuristic(unpack(packed)), signature, heuristic))


@lru_cache(maxsize=256)
def tester(accepts: Any, layout: Layout) -> int:
    """Return the address of `is_goal(packed)`."""
    result_kind(accepts, layout.kind)
    unpack = layout.unpacker()

    def is_goal(packed: Any) -> bool:
        verdict = accepts(unpack(packed))
        return verdict is not None and bool(verdict)  # Numba's `bool` raises for None.

    return _address(is_goal, types.boolean(layout.packed_kind), accepts)


@lru_cache(maxsize=256)
def abstracter(abstraction: Any, layout: Layout, abstract: Layout) -> int:
    """Return the address of `abstract(packed) -> (fits, packed abstract state)`."""
    _require_state(abstraction, result_kind(abstraction, layout.kind), abstract.kind)
    pack, unpack = abstract.packer(), layout.unpacker()
    signature = types.Tuple([types.boolean, abstract.packed_kind])(layout.packed_kind)
    return _address(lambda packed: pack(abstraction(unpack(packed))), signature, abstraction)


@lru_cache(maxsize=256)
def result_kind(function: Any, kind: Any) -> Any:
    """Compile a user's function for states of this kind, and return the type of its result."""
    try:
        with uninterrupted(), global_compiler_lock:
            function.typingctx.refresh()
            found = function.typingctx.resolve_function_type(numba.typeof(function), (kind,), {})
    except (NumbaError, UnsupportedBytecodeError, TypeError) as error:
        raise CannotCompile(_complaint(function, error), in_python=True) from None
    if found is None:
        raise CannotCompile(f"{name_of(function)} has no signature for {kind}", in_python=True)
    return found.return_type


def has_whole_costs(successors: Any, kind: Any) -> bool:
    return not isinstance(_cost_kind(successors, kind), types.Float)


@lru_cache(maxsize=256)
def _cost_kind(successors: Any, kind: Any) -> Any:
    result = result_kind(successors, kind)
    triple = result.iterator_type.yield_type if isinstance(result, types.IterableType) else None
    if not (isinstance(triple, types.BaseTuple) and len(triple) == 3):
        raise CannotCompile(
            f"{name_of(successors)} must yield (move, next_state, cost), or return a list of those"
        )
    _, child, cost = triple
    _require_state(successors, child, kind)
    if not isinstance(cost, NUMBERS):
        raise CannotCompile(f"{name_of(successors)} gives costs of type {cost}")
    return cost


def _require_state(function: Any, found: Any, kind: Any) -> None:
    if not is_same_kind(found, kind):
        raise CannotCompile(f"{name_of(function)} turns states of type {kind} into {found}")


def _address(adapter: Callable[..., Any], signature: Any, wrapped: Any) -> int:
    try:
        with uninterrupted():
            dispatcher = numba.njit(signature, no_cpython_wrapper=True, no_cfunc_wrapper=True)(
                adapter
            )
    except NumbaError as error:
        raise CannotCompile(_complaint(wrapped, error)) from None
    _kept.append(dispatcher)
    [compiled] = dispatcher.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


_kept: list[Any] = []  # A search may hold an address for longer than the caches above do.


def _complaint(function: Any, error: Exception) -> str:
    return f"numba cannot compile {name_of(function)}:\n{error}"
