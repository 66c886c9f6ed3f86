"""Turns a function over parts into machine code, and keeps that code on disk.

LLVM cannot be interrupted, so a kernel that is not on disk is compiled by a child process.
This one only waits, and so still hears Ctrl-C and keeps to its timeout.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any, TypeAlias

import numba
from attrs import frozen
from numba.core.compiler import Compiler
from xxhash import xxh3_64, xxh3_64_hexdigest

import nsearch.compiled.intrinsics  # noqa: F401
from nsearch.cache import writable_folder
from nsearch.compiled.parts import register_marked, type_of
from nsearch.meter import SLICE_SECONDS, Meter
from nsearch.workers import holding, uninterrupted

Call: TypeAlias = tuple[Any, ...]
"""A function, then arguments of the types that it will be called with."""

CHILD = "from nsearch.compiled.kernels import compile_requested; compile_requested()"

_lock = Lock()
_loaded: dict["Kernel", Callable[..., Any]] = {}
_children: dict["Kernel", subprocess.Popen[bytes]] = {}


class _Unaliased(Compiler):  # type: ignore[misc]
    """No two parts overlap, and knowing it lets LLVM keep their fields in registers."""

    def define_pipelines(self) -> Any:
        self.state.flags.noalias = True
        return super().define_pipelines()


@frozen
class Kernel:
    function: Any
    signature: tuple[Any, ...]

    @classmethod
    def of(cls, function: Callable[..., Any], *arguments: Any) -> "Kernel":
        return cls(function, tuple(map(type_of, arguments)))

    @property
    def name(self) -> str:
        # Numba would keep all signatures in one index, which two processes cannot share safely.
        return f"{self.function.__name__}_{xxh3_64_hexdigest(str(self.signature).encode())}"

    def dispatcher(self, folder: Path | None) -> Any:
        twin = FunctionType(self.function.__code__, self.function.__globals__, self.name)
        twin.__qualname__ = self.name
        options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
        dispatcher = numba.njit(pipeline_class=_Unaliased, **options)(twin)
        if folder is not None:
            users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                dispatcher.enable_caching()
            finally:
                numba.config.CACHE_DIR = users_folder
        return dispatcher

    def is_stored(self, folder: Path) -> bool:
        return any(Path(self.dispatcher(folder).stats.cache_path).glob(f"*{self.name}*.nbc"))

    def compile(self, folder: Path | None) -> Callable[..., Any]:
        """Return the machine code's entry, which trusts its caller about the types."""
        register_marked()
        dispatcher = self.dispatcher(folder)
        try:
            dispatcher.compile(self.signature)
        except (OSError, EOFError, pickle.UnpicklingError):
            if folder is None:
                raise
            if not dispatcher.overloads:  # The stored code is damaged, or the disk is full.
                for file in folder.glob(f"*/*{self.name}*"):
                    file.unlink(missing_ok=True)
                return self.compile(None)
        return next(iter(dispatcher.overloads.values())).entry_point  # type: ignore[no-any-return]


def load(meter: Meter, *calls: Call) -> list[Callable[..., Any]]:
    """Return nsearch's own functions, compiled for these calls."""
    kernels = [Kernel.of(*call) for call in calls]
    if not all(kernel in _loaded for kernel in kernels):
        with holding(_lock, meter, "compiling"):
            folder = code_folder()
            wanted = [kernel for kernel in kernels if kernel not in _loaded]
            _compile_apart([each for each in wanted if not each.is_stored(folder)], folder, meter)
            for kernel in wanted:
                meter.check("loading compiled code")
                with uninterrupted():
                    _loaded[kernel] = kernel.compile(folder)
        meter.discount_memory()
    return [_loaded[kernel] for kernel in kernels]


def code_folder() -> Path:
    return writable_folder(f"code/nsearch-{_edition()}")


@cache
def _edition() -> str:
    """Numba sees a change only in a kernel's own file, so name the folder for all the sources."""
    digest = xxh3_64(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def _compile_apart(kernels: list[Kernel], folder: Path, meter: Meter) -> None:
    """If a limit ends the wait, the child goes on, so that a later call finds the code ready."""
    if getattr(sys, "frozen", False):
        return  # `sys.executable` would be the application itself.
    if fresh := [kernel for kernel in kernels if kernel not in _children]:
        _children.update(dict.fromkeys(fresh, _start_child(fresh, folder)))
    try:
        for kernel in kernels:
            while _children[kernel].poll() is None:
                meter.check("compiling")
                with suppress(subprocess.TimeoutExpired):
                    _children[kernel].wait(SLICE_SECONDS)
    except KeyboardInterrupt:
        for child in {_children.pop(kernel) for kernel in kernels}:
            child.kill()
            child.wait()
        raise


def _start_child(kernels: list[Kernel], folder: Path) -> subprocess.Popen[bytes]:
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", CHILD],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
    assert child.stdin is not None
    with suppress(BrokenPipeError), child.stdin:
        pickle.dump((kernels, folder), child.stdin)
    return child


def compile_requested() -> None:
    """The child's work. If it fails, the parent compiles the kernel itself and sees why."""
    kernels, folder = pickle.load(sys.stdin.buffer)
    for kernel in kernels:
        kernel.compile(folder)
    os._exit(0)  # Tearing numba down takes a tenth of a second.
