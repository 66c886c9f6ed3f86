"""Imports numba and loads kernels, which is done only when a search has earned it."""

from collections.abc import Callable
from importlib import import_module
from sys import modules
from typing import TYPE_CHECKING, Any

from nsearch.compiled.kernels.background import CompilerUnavailable
from nsearch.compiled.kernels.background import in_background as in_background
from nsearch.runtime.memory import available_address_space, available_memory
from nsearch.runtime.meter import Meter, shortage

if TYPE_CHECKING:
    from nsearch.compiled.kernels.cache import Kernel

IMPORT_BYTES = 160 << 20
IMPORT_ADDRESS_SPACE = 512 << 20
COMPILE_BYTES = 128 << 20

_has_imported = False  # `sys.modules` also lists what another thread is still importing.
_loaded: dict["Kernel", Callable[..., Any]] = {}


def import_compiler(meter: Meter, *, optional: bool = False) -> None:
    """Raise `CannotCompile` if numba is switched off, or there is not the memory for it."""
    global _has_imported
    if not _has_imported:
        if "numba" not in modules:
            _require_memory(IMPORT_BYTES, available_memory(), meter)
            _require_memory(IMPORT_ADDRESS_SPACE, available_address_space(), meter)
        name = "nsearch.compiled.kernels.cache"
        in_background(meter, "loading the compiler", lambda: import_module(name), optional=optional)
        meter.discount_memory()
        _has_imported = True
    if modules["numba"].config.DISABLE_JIT:
        raise CompilerUnavailable.because("could not compile, as NUMBA_DISABLE_JIT is set,", meter)


def load(meter: Meter, *calls: tuple[Any, ...], optional: bool = False) -> list[Callable[..., Any]]:
    """Compile each `(function, *arguments)` for arguments of those types.

    A caller that can do without the code sets `optional`; see `in_background`.
    """
    import_compiler(meter, optional=optional)
    from nsearch.compiled.kernels.cache import Kernel

    def load_missing() -> None:
        for kernel in kernels:
            if kernel not in _loaded:
                _loaded[kernel] = kernel.read() or _compile(kernel, meter)

    kernels = [Kernel.of(*call) for call in calls]
    if not all(kernel in _loaded for kernel in kernels):
        in_background(meter, "compiling", load_missing, optional=optional)
        meter.discount_memory()
    return [_loaded[kernel] for kernel in kernels]


def _compile(kernel: "Kernel", meter: Meter) -> Any:
    _require_memory(COMPILE_BYTES, available_memory(), meter)
    return kernel.compile()


def _require_memory(size: int, free: int, meter: Meter) -> None:
    """LLVM aborts the process when memory runs out, so ask first."""
    if size > free:
        raise CompilerUnavailable.because(shortage(size, free, "for the compiler"), meter)
