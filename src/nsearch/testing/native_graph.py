"""Lays out the space of a `@native` puzzle as a graph, and calls its heuristic, in compiled code.

Importing this loads numba.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from attrs import frozen
from numba import njit
from numba.np.unsafe.ndarray import to_fixed_tuple
from numpy.typing import NDArray

from nsearch.compiled.native.entries import Form, Start, estimate, goal_test, moves
from nsearch.compiled.native.forms import Request
from nsearch.compiled.native.kinds import Misfit, Outgrown
from nsearch.compiled.native.packing import unbound
from nsearch.compiled.native.site import LeftSubset
from nsearch.engine.problem import Problem
from nsearch.primitives.bits import GOLDEN
from nsearch.primitives.markers import CannotCompile
from nsearch.protocols import Heuristic, Successors
from nsearch.testing.arithmetic import LARGEST_WHOLE_FLOAT, Values, exact_values
from nsearch.testing.graph import Edges, Graph


@frozen(eq=False)
class NativeRows(Sequence[Any]):
    """States as rows of words. Each becomes an object only when it is asked for."""

    words: NDArray[np.int64]
    form: Form
    start: Any

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, number: Any) -> Any:
        return self.form.decode(self.start, self.words[number].tolist())

    def estimates(self, heuristic: Heuristic) -> Values:
        return exact_values(self.results(estimate, heuristic).tolist())

    def results(self, role: Any, function: Callable[[Any], Any]) -> NDArray[Any]:
        """Call a function on every state, or raise `CannotCompile`."""
        form, start, width = self.form, Start(self.form, self.start), self.words.shape[1]

        def call_on_rows(compiled: Any, data: int, rows: Any) -> Any:
            return np.array([compiled(to_fixed_tuple(row, width), data) for row in rows])

        try:
            entry = form.entry(role, function, start) or form.new_entry(role, function, start)
            return njit(call_on_rows)(entry.function, int(*entry.args), self.words)  # type: ignore[no-any-return]
        except (LeftSubset, Misfit) as reason:
            raise CannotCompile(str(reason)) from None


def native_graph(problem: Problem, predecessors: Successors | None, limit: int) -> Graph | None:
    """Return None if there are over `limit` states. Raise `CannotCompile` for anything amiss."""
    start = problem.starts[0]
    ways = [unbound(each, start) for each in (problem.successors, predecessors) if each is not None]
    request = Request([(moves, each) for each in ways], problem.starts, problem.goals)
    while True:
        form, entries = request.compile()
        onward, back = ((entry.function, int(*entry.args)) for entry in (entries[0], entries[-1]))
        roots = tuple(map(form.encode, problem.starts))
        try:
            words, ends, costs = _walk(roots, *onward, *back, len(entries), limit)
            break
        except Outgrown as need:
            request.make_room(form, need)
        except LeftSubset as reason:
            raise CannotCompile(str(reason)) from None
    if len(words) > limit:
        return None
    states = NativeRows(words, form, start)
    if problem.accepts is not None:
        is_goal = states.results(goal_test, problem.accepts)
    else:
        is_goal = np.any([(words == form.encode(goal)).all(axis=1) for goal in problem.goals], 0)
    goals, edges = np.flatnonzero(is_goal), _edges(ends, costs, mirrored=len(entries) > 1)
    if not len(goals):
        raise CannotCompile("no goal was reached")
    return Graph(states, edges, goals, edges.distances_to(goals.tolist(), len(words)), True)


def _edges(ends: NDArray[Any], costs: NDArray[Any], *, mirrored: bool) -> Edges:
    if not (len(costs) and np.all((costs >= 0) & (costs < LARGEST_WHOLE_FLOAT))):
        raise CannotCompile("a cost is out of range")
    sources, targets, is_backward = ends.T
    onward = is_backward == 0
    keys = (sources << 32 | targets) * (GOLDEN >> 1 | 1) + costs.view(np.int64)  # A hash of each.
    if mirrored and not np.array_equal(np.sort(keys[onward]), np.sort(keys[~onward])):
        raise CannotCompile("the predecessors do not mirror the successors")
    costs = costs[onward]
    whole = costs.astype(np.int64)
    exact = whole if np.array_equal(whole, costs) else exact_values(costs.tolist())
    return Edges(sources[onward].astype(np.int32), targets[onward].astype(np.int32), exact)


@njit  # type: ignore[untyped-decorator]
def _walk(
    roots: Any, onward: Any, data: int, back: Any, back_data: int, ways: int, limit: int
) -> Any:
    """Number the states breadth first. Each move is (source, target, whether found backward)."""
    states = list(roots)
    numbers = {state: number for number, state in enumerate(states)}
    ends, costs, here = [], [], 0
    while here < len(states) <= limit:
        steps = [(child, float(cost), 0) for _, child, cost in onward(states[here], data)]
        if ways > 1:
            steps += [(child, float(cost), 1) for _, child, cost in back(states[here], back_data)]
        for child, cost, is_backward in steps:
            there = numbers.setdefault(child, len(states))
            if there == len(states):
                states.append(child)
            ends.append((there, here, 1) if is_backward else (here, there, 0))
            costs.append(cost)
        here += 1
    return np.array(states), np.array(ends), np.array(costs)
