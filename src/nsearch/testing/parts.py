"""Checks a user's own frontier or visited set against a plain model of one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any, TypeAlias

from hypothesis import Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from nsearch.protocols import Frontier, Node, Visited
from nsearch.testing.settings import quiet_settings

Call: TypeAlias = tuple[Any, ...]  # A method's name, then its arguments.
Replay: TypeAlias = Callable[[list[Call], list[str]], None]

# Falsy states, states that cannot be ordered, and -1 and -2, whose hashes are equal.
AWKWARD_STATES = (0, 1, (), None, "", 1j, 2j, -1, -2, (0, 1), (1, 0), frozenset({1}), 2**64)
_COSTS = st.integers(0, 5) | st.sampled_from([0.5, 2.25, 1000])


def check_frontier(
    make: Callable[[], Frontier], *, ordered: bool = True, whole_priorities: bool = False
) -> None:
    """Raise `AssertionError`, with the fewest calls that show it, if a frontier misbehaves.

    It must give back the very nodes pushed, each once, and never compare states.

    Args:
        make: The frontier's class, or a function that returns an empty one.
        ordered: Require that the lowest priority comes out first.
        whole_priorities: Push only small integers, as a bucket queue needs.

    >>> from nsearch.frontiers import Heap
    >>> check_frontier(Heap)
    """
    __tracebackhide__ = True
    _require_maker(make, "frontier")
    costs = st.integers(0, 20) if whole_priorities else _COSTS
    pushes = st.tuples(st.just("push"), costs, st.sampled_from(AWKWARD_STATES), costs)

    def replay(calls: list[Call], log: list[str]) -> None:
        frontier = make()
        waiting: list[tuple[float, Node]] = []
        _expect(log, "len(frontier)", lambda: len(frontier), 0)
        for name, *arguments in _then_emptied(calls, waiting):
            if name == "push":
                priority, state, g = arguments
                waiting.append((priority, (state, g, object())))
                log.append(f"frontier.push({priority!r}, ({state!r}, {g!r}, parent))")
                frontier.push(*waiting[-1])
            else:
                log.append("frontier.pop()")
                _take(frontier.pop(), waiting, ordered)
            _expect(log, "len(frontier)", lambda: len(frontier), len(waiting))

    _search(pushes | st.just(("pop",)), replay)


def check_visited(
    make: Callable[[], Visited],
    *,
    states: Iterable[object] | st.SearchStrategy[object] = AWKWARD_STATES,
) -> None:
    """Raise `AssertionError`, with the fewest calls that show it, unless it behaves as a dict.

    Args:
        make: The visited set's class, or a function that returns an empty one.
        states: A strategy or a collection of states, for a set that is made for one puzzle.

    >>> check_visited(dict)
    """
    __tracebackhide__ = True
    _require_maker(make, "visited set")
    drawn = states if isinstance(states, st.SearchStrategy) else st.sampled_from(list(states))

    def replay(calls: list[Call], log: list[str]) -> None:
        visited = make()
        model: dict[object, float] = {}
        for name, *arguments in [("len",), *calls]:
            if name == "set":
                state, cost = arguments
                log.append(f"visited[{state!r}] = {cost!r}")
                visited[state] = model[state] = cost
            elif name == "clear":
                log.append("visited.clear()")
                visited.clear()
                model.clear()
            for _, state, _ in (call for call in calls if call[0] == "set"):
                get = partial(visited.get, _equal_of(state))
                _expect(log, f"visited.get({state!r})", get, model.get(state))
            _expect(log, "len(visited)", visited.__len__, len(model))

    _search(st.tuples(st.just("set"), drawn, _COSTS) | st.just(("clear",)), replay)


def _search(call: st.SearchStrategy[Call], replay: Replay) -> None:
    """Let Hypothesis look for calls that make the replay raise."""
    __tracebackhide__ = True
    failures: dict[str, tuple[list[str], Exception]] = {}

    def fails(calls: list[Call]) -> bool:
        log: list[str] = []
        try:
            replay(calls, log)
        except Exception as error:
            failures[repr(calls)] = log, error
        return repr(calls) in failures

    quiet = settings(quiet_settings(), phases=(Phase.generate, Phase.shrink))
    for fewest in (0, 20):  # Hypothesis prefers short lists, and some faults need a grown part.
        with suppress(NoSuchExample):
            calls = find(st.lists(call, min_size=fewest), fails, settings=quiet)
            log, error = failures[repr(_pruned(calls, fails))]
            cause = None if isinstance(error, AssertionError) else error
            problem = str(error) if cause is None else f"it raised {error!r}"
            raise AssertionError("\n    ".join([f"{problem}, after:", *log])) from cause


def _pruned(calls: list[Call], fails: Callable[[list[Call]], bool]) -> list[Call]:
    """Drop each call that the failure can do without; shrinking may leave some."""
    for place in reversed(range(len(calls))):
        if fails(shorter := calls[:place] + calls[place + 1 :]):
            calls = shorter
    return calls


def _then_emptied(calls: list[Call], waiting: list[tuple[float, Node]]) -> Iterator[Call]:
    yield from calls
    yield from [("pop",)] * (len(waiting) + 1)


def _take(node: Node | None, waiting: list[tuple[float, Node]], ordered: bool) -> None:
    if node is None and not waiting:
        return
    places = [place for place, (_, each) in enumerate(waiting) if each is node]
    if not places:
        raise AssertionError(f"pop gave {node!r}, which is not a waiting node")
    lowest = min(priority for priority, _ in waiting)
    priority, _ = waiting.pop(places[0])
    if ordered and priority > lowest:
        raise AssertionError(f"pop gave a node of priority {priority} ahead of one of {lowest}")


def _expect(log: list[str], text: str, call: Callable[[], object], expected: object) -> None:
    log.append(text)
    if (found := call()) != expected:
        raise AssertionError(f"{text} is {found!r} and should be {expected!r}")
    log.pop()


def _equal_of(state: object) -> object:
    """Return another object that equals the state, if it is easy to make one."""
    equal = (*state,) if type(state) is tuple else copy(state)
    return equal if equal == state else state


def _require_maker(make: object, kind: str) -> None:
    if not callable(make):
        raise TypeError(f"pass the {kind}'s class, or a function that makes one, not {make!r}")
