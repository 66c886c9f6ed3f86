"""Changed copies of a tuple, for plain and `njit` functions alike.

Numba cannot build a tuple from a list or slice one at a variable index, so the usual idioms do
not compile. These do, for tuples whose items all have one type.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from nsearch.primitives.tuples import flipped, replaced, swapped

__all__ = ["flipped", "replaced", "swapped"]

_INLINED = {"strict": False, "jit_options": {"forceinline": True, "no_cfunc_wrapper": True}}


@overload(replaced, **_INLINED)
def _replaced(items: Any, index: Any, item: Any) -> Any:
    def compiled(items: Any, index: int, item: Any) -> Any:
        copy = on_stack(items)
        copy[_checked(index, len(items))] = item
        return _as_tuple(copy, items)

    # A tuple of integers cannot take a float, and rounding it would change the puzzle.
    loses_digits = _holds_numbers(items) and isinstance(item, types.Float) and item != items.dtype
    return compiled if _holds_numbers(items) and not loses_digits else None


@overload(swapped, **_INLINED)
def _swapped(items: Any, first: Any, second: Any) -> Any:
    def compiled(items: Any, first: int, second: int) -> Any:
        copy = on_stack(items)
        one, other = _checked(first, len(items)), _checked(second, len(items))
        copy[one], copy[other] = copy[other], copy[one]
        return _as_tuple(copy, items)

    return compiled if _holds_numbers(items) else None


@overload(flipped, **_INLINED)
def _flipped(items: Any, count: Any) -> Any:
    def compiled(items: Any, count: int) -> Any:
        original, copy = on_stack(items), on_stack(items)
        end = count + len(items) if count < 0 else min(count, len(items))
        for place in range(end):
            copy[place] = original[end - 1 - place]
        return _as_tuple(copy, items)

    return compiled if _holds_numbers(items) else None


def _holds_numbers(items: Any) -> bool:
    return isinstance(items, types.UniTuple) and isinstance(
        items.dtype, types.Number | types.Boolean
    )


@register_jitable(forceinline=True, no_cfunc_wrapper=True)
def _checked(index: int, length: int) -> int:
    if not -length <= index < length:
        raise IndexError("tuple index out of range")
    return index + length if index < 0 else index


@intrinsic
def on_stack(typing: Any, items: Any) -> Any:
    """Return a pointer to a copy, which lasts until the calling function returns."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        stored = context.data_model_manager[items].as_data(builder, args[0])
        return cgutils.gep_inbounds(builder, cgutils.alloca_once_value(builder, stored), 0, 0)

    return types.CPointer(items.dtype)(items), emit


@intrinsic
def _as_tuple(typing: Any, copy: Any, like: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        model = context.data_model_manager[like]
        whole = builder.bitcast(args[0], model.get_data_type().as_pointer())
        return model.load_from_data_pointer(builder, whole)

    return like(copy, like), emit
