"""Imports numba and loads kernels, which is done only when a search has earned it."""

from collections.abc import Callable
from importlib import import_module
from sys import modules
from typing import Any

from nsearch.compiled.kernels.background import in_background as in_background
from nsearch.compiled.kernels.room import require_room
from nsearch.runtime.interrupts import uninterrupted
from nsearch.runtime.memory import available_address_space, available_memory, collection_paused
from nsearch.runtime.meter import Meter

STEPS = ("numpy", "llvmlite.binding", "numba", "nsearch.compiled.kernels.cache")
IMPORT_BYTES = 160 << 20
IMPORT_ADDRESS_SPACE = 512 << 20

_imported: set[str] = set()  # `sys.modules` also lists what another thread is still importing.


def import_compiler(meter: Meter) -> None:
    """Import in steps, each short enough for limits and Ctrl-C to be heard between them."""
    if "numba" not in modules:
        require_room(IMPORT_BYTES, available_memory(), meter)
        require_room(IMPORT_ADDRESS_SPACE, available_address_space(), meter)
    for module in (each for each in STEPS if each not in _imported):
        if module not in modules:
            meter.check("loading the compiler")
        with uninterrupted(), collection_paused():
            import_module(module)
        _imported.add(module)
    meter.discount_memory()


def load(meter: Meter, *calls: tuple[Any, ...]) -> list[Callable[..., Any]]:
    """Compile each `(function, *arguments)` for arguments of those types."""
    if STEPS[-1] not in modules:
        import_compiler(meter)
    from nsearch.compiled.kernels import cache as kernels

    return kernels.load(meter, *calls)
