"""Offers the engine's own loop, compiled, to any puzzle that can pack its states."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from nsearch.compiled.kernels.loader import import_compiler
from nsearch.engine.kit import Kit
from nsearch.engine.request import FastPath, Request, mark_loaded
from nsearch.protocols import Heuristic

if TYPE_CHECKING:
    from nsearch.compiled.kit import Packing


def obstacle(request: Request) -> str | None:
    """Name what in a request only the interpreter can run, if anything."""
    plan = request.plan
    if "observer" in request.options:
        return "an observer is watching"
    if plan.priority is not None:
        return "priority= is a Python function"
    if not isinstance(plan.frontier, str):
        return "the frontier is a Python object"
    if plan.visited not in (None, "dict", "hash-chain", "cantor"):
        return "this visited set is a Python object"
    return None


def packed_path(
    request: Request,
    heuristic: Heuristic | None,
    packing: Callable[[], "Packing"],
    family: Hashable,
    at_once: bool,
) -> FastPath:
    """`packing` is called only once numba is wanted. Puzzles of one `family` share code."""
    plan = request.plan
    key = family, plan.frontier, plan.visited, plan.strategy, plan.ratio == 1, plan.table_size

    def kit() -> Kit:
        import_compiler(request.meter)
        from nsearch.compiled.kit import PackedKit

        if load := getattr(heuristic, "load_tables", None):
            load(request.meter)
        mark_loaded(key)
        # Before attrs 25.4, `kw_only` holds for inherited fields too.
        problem, meter = request.problem, request.meter
        return PackedKit(
            problem=problem, heuristic=heuristic, meter=meter, packing=packing(), plan=plan
        )

    return FastPath(key, at_once, lambda: request.solve_with(kit()), kit)
