"""Turns a function over parts into machine code, and keeps that code on disk.

LLVM cannot be interrupted, so a kernel that is not on disk is compiled by a child process.
This one only waits, and so still hears Ctrl-C and keeps to its timeout.
"""

import os
import pickle
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from types import FunctionType
from typing import Any, TypeAlias

import numba
from attrs import frozen
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target
from xxhash import xxh3_64, xxh3_64_hexdigest

import nsearch.compiled.extensions.intrinsics  # noqa: F401
from nsearch.compiled.extensions.parts import register_marked, type_of
from nsearch.compiled.kernels.room import require_room
from nsearch.runtime.cache import cache_folder, writable_folder
from nsearch.runtime.interrupts import uninterrupted
from nsearch.runtime.memory import available_memory, collection_paused
from nsearch.runtime.meter import SLICE_SECONDS, Meter
from nsearch.runtime.workers import holding

Call: TypeAlias = tuple[Any, ...]
"""A function, then arguments of the types that it will be called with."""

CHILD = "from nsearch.compiled.kernels.cache import compile_requested; compile_requested()"
CHILD_BYTES = 224 << 20
COMPILE_SECONDS = 3

_lock = Lock()
_loaded: dict["Kernel", Callable[..., Any]] = {}
_children: dict["Kernel", subprocess.Popen[bytes]] = {}

if hasattr(os, "register_at_fork"):  # A forked process would wait for ever on a lock left taken.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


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
        identity = f"{self.function.__module__} {self.signature} {_edition()}"
        return f"{self.function.__name__}_{xxh3_64_hexdigest(identity.encode())}"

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

    def files(self, folder: Path) -> list[Path]:
        return sorted(folder.glob(f"*/*{self.name}*.nb[ci]"))

    def seal(self, folder: Path) -> tuple[Path, bytes]:
        """Numba runs whatever its files hold, so their checksum is kept beside them."""
        contents = b"".join(file.read_bytes() for file in self.files(folder))
        return folder / f"{self.name}.checksum", xxh3_64(contents).digest()

    def is_stored(self, folder: Path) -> bool:
        with suppress(OSError):
            path, checksum = self.seal(folder)
            return path.read_bytes() == checksum
        return False

    def store(self, folder: Path) -> None:
        from filelock import FileLock

        with FileLock(folder / f"{self.name}.lock"):
            if not self.is_stored(folder):
                for file in self.files(folder):
                    file.unlink()
                self.compile(folder)
                Path.write_bytes(*self.seal(folder))

    def compile(self, folder: Path | None) -> Callable[..., Any]:
        """Return the machine code's entry, which trusts its caller about the types."""
        register_marked()
        dispatcher = self.dispatcher(folder)
        dispatcher.compile(self.signature)
        return next(iter(dispatcher.overloads.values())).entry_point  # type: ignore[no-any-return]

    def load(self, folder: Path | None) -> Callable[..., Any]:
        """Code compiled here is not stored: the sources may have changed since their import."""
        if folder is not None and self.is_stored(folder):
            with suppress(OSError):
                return self.compile(folder)
        return self.compile(None)


def load(meter: Meter, *calls: Call) -> list[Callable[..., Any]]:
    """Return nsearch's own functions, compiled for these calls."""
    kernels = [Kernel.of(*call) for call in calls]
    if not all(kernel in _loaded for kernel in kernels):
        with holding(_lock, meter, "compiling"):
            _load_missing([kernel for kernel in kernels if kernel not in _loaded], meter)
        meter.discount_memory()
    return [_loaded[kernel] for kernel in kernels]


def _load_missing(kernels: list[Kernel], meter: Meter) -> None:
    if numba.config.DISABLE_JIT:
        raise RuntimeError("this search needs compiled code; unset NUMBA_DISABLE_JIT")
    folder = code_folder()
    if missing := [each for each in kernels if folder is None or not each.is_stored(folder)]:
        require_room(CHILD_BYTES, available_memory(), meter)
        if folder is not None:
            _compile_apart(missing, folder, meter)
    for kernel in kernels:
        meter.check("loading compiled code")
        with uninterrupted(), collection_paused():
            _loaded[kernel] = kernel.load(folder)


def code_folder() -> Path | None:
    """Numba reads only where it could write, so the code in a read-only cache is copied."""
    name = f"code/nsearch-{_edition()}"
    folder = writable_folder(name)
    if folder is not None and folder != cache_folder() / name and not any(folder.iterdir()):
        for file in (cache_folder() / name).rglob("*"):
            with suppress(OSError):
                copy = folder / file.relative_to(cache_folder() / name)
                copy.parent.mkdir(exist_ok=True)
                shutil.copyfile(file, copy)
    return folder


@cache
def _edition() -> str:
    """Numba sees a change only in a kernel's own file, so name the folder for all the sources.

    It is named for the processor too, since unlike machines may share one cache.
    """
    package = Path(__file__).parents[2]
    processor = cpu_target.target_context.codegen().magic_tuple()
    flags = numba.config.BOUNDSCHECK, numba.config.OPT
    setting = sys.version, numba.__version__, flags, processor, package
    digest = xxh3_64(os.fsencode(str(setting)))
    for source in sorted(package.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def _compile_apart(kernels: list[Kernel], folder: Path, meter: Meter) -> None:
    """If a limit ends the wait, the child goes on, so that a later call finds the code ready."""
    if getattr(sys, "frozen", False) or not sys.executable:
        return  # There is no Python to start.
    for kernel in [kernel for kernel, child in _children.items() if child.poll() is not None]:
        del _children[kernel]
    try:
        if fresh := [kernel for kernel in kernels if kernel not in _children]:
            with uninterrupted():
                _children.update(dict.fromkeys(fresh, _start_child(fresh, folder)))
        if meter.can_interpret and meter.timeout - meter.seconds < COMPILE_SECONDS:
            raise meter.decline_compiling("had too little time to compile")
        for kernel in kernels:
            while _children[kernel].poll() is None:
                meter.check("compiling")
                with suppress(subprocess.TimeoutExpired):
                    _children[kernel].wait(SLICE_SECONDS)
    except OSError:
        return  # No process could be started, so this one compiles.
    except KeyboardInterrupt:
        for child in set(_children.values()):
            child.kill()
            child.wait()
        raise


def _start_child(kernels: list[Kernel], folder: Path) -> subprocess.Popen[bytes]:
    # A pipe would hold this process up until the child had imported numba and begun to read.
    with TemporaryFile(dir=folder) as request:
        pickle.dump((kernels, folder), request)
        request.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", "-c", CHILD],
            stdin=request,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )


def compile_requested() -> None:
    """The child's work. If it fails, the parent compiles the kernel itself and sees why."""
    kernels, folder = pickle.load(sys.stdin.buffer)
    for kernel in kernels:
        kernel.store(folder)
    os._exit(0)  # Tearing numba down takes a tenth of a second.
