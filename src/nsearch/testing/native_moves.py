"""Compares the compiled moves of a `@native` puzzle with Python's. Importing this loads numba."""

from collections.abc import Sequence
from typing import Any

from nsearch.compiled.native.entries import moves
from nsearch.compiled.native.forms import Request
from nsearch.compiled.native.kinds import Misfit, Outgrown
from nsearch.compiled.native.packing import unbound
from nsearch.compiled.native.site import LeftSubset
from nsearch.engine.problem import Problem
from nsearch.primitives.markers import CannotCompile


def compare_speeds(problem: Problem, states: Sequence[Any]) -> None:
    """Raise `AssertionError` if the speeds differ, or `CannotCompile` if there is only one."""
    start = problem.starts[0]
    ways = [unbound(each, start) for each in (problem.successors, problem.predecessors) if each]
    request = Request([(moves, each) for each in ways], problem.starts)
    while True:
        form, entries = request.compile()
        try:
            for state in states:
                for way, entry in zip(ways, entries, strict=True):
                    triples = entry.function(form.encode(state), int(*entry.args))
                    compiled = [(form.decode(state, words), cost) for _, words, cost in triples]
                    if compiled != (plain := [(child, cost) for _, child, cost in way(state)]):
                        raise AssertionError(
                            f"the moves of {state!r} lead to {plain!r} as Python, but to "
                            f"{compiled!r} compiled"
                        )
            return
        except Outgrown as need:
            request.make_room(form, need)
        except (LeftSubset, Misfit) as reason:
            raise CannotCompile(str(reason)) from None
