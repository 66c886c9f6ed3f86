"""The one place that imports numba, which is done only when a search has earned it."""

from collections.abc import Callable
from importlib import import_module
from sys import modules
from typing import Any

from nsearch.meter import Meter
from nsearch.workers import uninterrupted

STEPS = ("numpy", "llvmlite.binding", "numba", "nsearch.compiled.kernels")


def import_compiler(meter: Meter) -> None:
    """Import in steps, each short enough for limits and Ctrl-C to be heard between them."""
    for module in STEPS:
        if module not in modules:
            meter.check("loading the compiler")
        with uninterrupted():
            import_module(module)
    meter.discount_memory()


def load(meter: Meter, *calls: tuple[Any, ...]) -> list[Callable[..., Any]]:
    """Compile each `(function, *arguments)` for arguments of those types."""
    if STEPS[-1] not in modules:
        import_compiler(meter)
    from nsearch.compiled import kernels

    return kernels.load(meter, *calls)
