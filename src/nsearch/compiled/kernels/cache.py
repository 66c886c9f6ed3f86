"""Turns a function over parts into machine code, and keeps that code on disk.

Numba's own cache is not used: only a setting of the whole process can move it, it sees no change
outside a function's own file, and it runs whatever a damaged file holds.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numba.cpython.hashing  # It defines symbols that saved code may use.
from attrs import frozen
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from xxhash import xxh3_64_hexdigest

import nsearch.compiled.extensions.intrinsics
import nsearch.compiled.extensions.tabulation  # noqa: F401
from nsearch.compiled.extensions.parts import register_marked, type_of
from nsearch.compiled.kernels.edition import code_folder, delete_older_code, edition
from nsearch.runtime import cache

OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Unaliased(Compiler):  # type: ignore[misc]
    """No two parts overlap, and knowing it lets LLVM keep their fields in registers."""

    def define_pipelines(self) -> Any:
        self.state.flags.noalias = True
        return super().define_pipelines()


@frozen
class Kernel:
    """Its machine code is a function that trusts its caller about the types."""

    function: Any
    signature: tuple[Any, ...]

    @classmethod
    def of(cls, function: Callable[..., Any], *arguments: Any) -> "Kernel":
        return cls(function, tuple(map(type_of, arguments)))

    @property
    def name(self) -> str:
        identity = f"{self.function.__module__} {self.signature} {edition()}"
        return f"{self.function.__name__}_{xxh3_64_hexdigest(identity.encode())}"

    @property
    def path(self) -> Path:
        return code_folder() / f"{self.name}.nscode"

    def read(self) -> Any:
        """Return the machine code that is on disk, or None."""
        try:
            path = self.path
            data = path.read_bytes()
            cache.accept(path, [data[: -cache.CHECKSUM_SIZE]], data[-cache.CHECKSUM_SIZE :])
        except (OSError, ValueError):
            return None
        with global_compiler_lock:
            context = cpu_target.target_context
            rtsys.initialize(context)  # The rest of numba is slow to load, and only compiles.
            return CompileResult._rebuild(context, *pickle.loads(data)).entry_point

    def compile(self) -> Any:
        """Return new machine code, and save it."""
        register_marked()
        # Code that different processes made must not share a symbol, so each has its own name.
        renamed = FunctionType(self.function.__code__, self.function.__globals__, self.name)
        renamed.__qualname__ = self.name
        dispatcher = numba.njit([self.signature], pipeline_class=_Unaliased, **OPTIONS)(renamed)
        [result] = dispatcher.overloads.values()
        with global_compiler_lock, suppress(OSError):
            if not result.library.has_dynamic_globals:  # Addresses hold only in this process.
                path, data = self.path, dumps(result._reduce())
                delete_older_code(path.parent)
                cache.save(path, [data], len(data))
        return result.entry_point
