"""Private copies of a user's `njit` function, and of the `njit` functions that it calls.

Numba freezes the globals that a function reads when it first compiles it, and lets its integers
wrap round. So nsearch never runs the user's own machine code. It compiles the same source again,
with checked arithmetic and indices, and does so afresh when anything that the source reads has
changed. A second copy is plain Python all the way down, and is the truth to check against.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from operator import is_
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba.core.typing.templates import builtin_registry
from numba.extending import is_jitted
from xxhash import xxh3_128_digest

from nsearch.compiled.extensions.checked import CheckedCompiler

FROZEN_BYTES = 10**6  # Numba copies a global array up to this size, and reads a larger in place.
MOST_KEPT = 32

T = TypeVar("T")

_copies: WeakKeyDictionary[Any, "Copies"] = WeakKeyDictionary()


def copies_of(function: Any) -> "Copies":
    """Return copies that are up to date. They are kept for as long as the function lives."""
    snapshot = list(_snapshot(function, (), set()))
    known = _copies.get(function)
    if known is None or known.snapshot != snapshot:
        known = _copies[function] = Copies(function, snapshot)
    return known


class Copies:
    def __init__(self, function: Any, snapshot: list[Any]) -> None:
        self.snapshot = snapshot
        self.checked = _Copier(_checked, lambda array: array).copy(function, ())
        self.python = _Copier(_plain, exact).copy(function, ())
        self.kept: dict[Any, Any] = {}
        self.gives_whole_costs = False
        self.difference: str | None = None  # Between the two copies, if one has been seen.

    def keep(self, key: Any, value: T) -> T:
        """Keep an adapter or a layout that was made for this function, in place of the oldest."""
        self.kept = dict([*self.kept.items(), (key, value)][-MOST_KEPT:])
        return value

    @cached_property
    def callable(self) -> Any:
        """The checked copy, with the wrapper that Python calls it through."""
        return self.compiled_by(CheckedCompiler, no_cpython_wrapper=False)

    def numpy_raising(self) -> Any:
        """Where the source makes narrow arrays of its own, numpy wraps round and numba does not."""
        return np.errstate(over="raise")

    def compile_for(self, *arguments: Any) -> None:
        kinds = tuple(map(numba.typeof, arguments))
        if "uint64" in str(kinds[0]):  # Numba would mix it with other integers as a float.
            raise OverflowError("a state holds an integer of more than 63 bits")
        self.callable.compile(kinds)

    def compiled_by(self, compiler: type, **options: Any) -> Any:
        options = self.checked.targetoptions | options
        return numba.jit(pipeline_class=compiler, **options)(self.checked.py_func)


def _checked(source: Any, original: Any) -> Any:
    return numba.njit(
        pipeline_class=CheckedCompiler,
        boundscheck=True,
        forceinline=True,
        no_cfunc_wrapper=True,
        no_cpython_wrapper=True,
        error_model=getattr(original, "targetoptions", {}).get("error_model", "python"),
    )(source)


def _plain(source: Any, original: Any) -> Any:
    return source


class _ExactArray(np.ndarray[Any, Any]):
    """Gives Python's numbers. Numpy's would wrap round at their own width, as numba's do not."""

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and self.ndim == 1 and self.dtype.kind in "iuf":  # The usual read.
            return self.item(index)
        item = super().__getitem__(index)
        return item.item() if isinstance(item, np.number) else item

    def __array_wrap__(self, result: Any, *details: Any) -> Any:
        """A subclass would otherwise give its sum as an array."""
        return result.view(_ExactArray)[()]


def exact(array: Any) -> Any:
    return array if array.dtype == np.uint64 else array.view(_ExactArray)


def with_exact_arrays(value: Any) -> Any:
    return _Copier(_plain, exact).copy(value, ())


class _Copier:
    def __init__(self, finish: Callable[[Any, Any], Any], array: Callable[[Any], Any]) -> None:
        self.finish, self.array = finish, array
        self.done: dict[Any, Any] = {}

    def copy(self, value: Any, names: tuple[str, ...]) -> Any:
        """`names` are the attributes that may be read, if the value is a module."""
        if _source_of(value):
            return self.done.get(value) or self.copy_function(value)
        if isinstance(value, np.ndarray):
            return self.array(value)
        if isinstance(value, tuple):
            items = [self.copy(item, names) for item in value]
            return value if all(map(is_, items, value)) else tuple.__new__(type(value), items)
        if isinstance(value, ModuleType):
            return self.copy_module(value, names)
        return value

    def copy_function(self, function: Any) -> Any:
        source = _source_of(function)
        names = _names_in(source.__code__)
        space = {"__name__": source.__globals__.get("__name__")}
        cells = tuple(CellType() for _ in source.__closure__ or ())
        copy = FunctionType(source.__code__, space, source.__name__, source.__defaults__, cells)
        self.done[function] = self.finish(copy, function)  # Before its callees, which may call it.
        for name, value in _among(source.__globals__, names):
            space[name] = self.copy(value, names)
        for cell, original in zip(cells, source.__closure__ or (), strict=True):
            with suppress(ValueError):  # The cell is empty.
                cell.cell_contents = self.copy(original.cell_contents, names)
        return self.done[function]

    def copy_module(self, module: ModuleType, names: tuple[str, ...]) -> ModuleType:
        """Numba knows its own modules by identity, so copy only those with something to replace."""
        changed = {
            name: copy
            for name, value in _among(vars(module), names)
            if (copy := self.copy(value, _without(name, names))) is not value
        }
        if not changed:
            return module
        duplicate = ModuleType(module.__name__)
        vars(duplicate).update(vars(module) | changed)
        return duplicate


def _snapshot(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[Any]:
    """Yield all that numba would freeze. The copies keep alive whatever is known by its `id`."""
    if source := _source_of(value):
        yield (code := source.__code__)
        if value not in seen:
            seen.add(value)
            yield from _snapshot(tuple(_read_by(source)), _names_in(code), seen)
    elif isinstance(value, np.ndarray):
        yield id(value), value.shape, value.dtype
        if value.nbytes <= FROZEN_BYTES:
            yield xxh3_128_digest(value.tobytes())
    elif isinstance(value, tuple):
        yield type(value), len(value)
        for item in value:
            yield from _snapshot(item, names, seen)
    elif isinstance(value, ModuleType):
        for name, attribute in _among(vars(value), names):
            yield from _snapshot(attribute, _without(name, names), seen)
    else:
        yield (type(value), value) if np.isscalar(value) else id(value)


def _source_of(value: Any) -> Any:
    """Return the Python of a function marked `njit` or `register_jitable`, or else None."""
    if is_jitted(value):
        return value.py_func
    registered = len(builtin_registry.globals)
    return value if isinstance(value, FunctionType) and value in _jitable(registered) else None


@lru_cache(maxsize=1)
def _jitable(registered: int) -> set[Any]:
    """Numba's registry only grows, so this holds for as long as it has so many entries."""
    return {
        function
        for function, kind in builtin_registry.globals[:registered]
        for template in getattr(kind, "templates", ())
        if "register_jitable"
        in getattr(getattr(template, "_overload_func", None), "__qualname__", "")
    }


def _read_by(source: Any) -> Iterator[Any]:
    yield source.__defaults__
    yield from (value for _, value in _among(source.__globals__, _names_in(source.__code__)))
    for cell in source.__closure__ or ():
        with suppress(ValueError):
            yield cell.cell_contents


def _names_in(code: CodeType) -> tuple[str, ...]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return sum(map(_names_in, inner), code.co_names)


def _among(space: dict[str, Any], names: tuple[str, ...]) -> list[tuple[str, Any]]:
    return [(name, space[name]) for name in names if name in space]


def _without(name: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """Modules may import each other, so a name is followed only once."""
    return tuple(other for other in names if other != name)
