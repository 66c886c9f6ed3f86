"""A rewritten function must do just what its source says, with fewer calls."""

import dis
import sys
import traceback
from types import NoneType

import pytest

from nsearch import solve
from nsearch.engine import tailoring
from nsearch.engine.best_first import best_first
from nsearch.inlining import inlinable, specialized

STEP = 10


class Tally:
    def __init__(self):
        self.seen = []

    @inlinable
    def note(self, item):
        """Its local and its parameter have the names of the caller's."""
        total = item = (item, len(self.seen))
        self.seen.append(total)

    @inlinable
    def doubled(self, number):
        return number + number

    @inlinable
    def capped(self, number):
        if number > STEP:
            return STEP
        return number

    @inlinable
    def inverse(self, number):
        total = STEP / number
        return total  # noqa: RET504


@inlinable
def use(tally, spare, items):
    total = 0
    while items:
        item = items[-1]
        tally.note(item)
        total += tally.doubled(items.pop())
        capped = tally.capped(item)
        tally.capped(item)
        inverse = tally.inverse(item)
        total += item + capped + inverse + (0 if spare is None else spare)
    return total, tally.seen


def called_by(work):
    names = set()
    sys.setprofile(lambda frame, event, _: event == "call" and names.add(frame.f_code.co_name))
    try:
        work()
    finally:
        sys.setprofile(None)
    return names


@pytest.mark.parametrize("spare", [None, 3])
def test_the_result_is_the_same(spare):
    fitted = specialized(use, {"tally": Tally, "spare": type(spare)}, {})
    assert fitted(Tally(), spare, [1, 20, 5]) == use(Tally(), spare, [1, 20, 5])
    calls = called_by(lambda: fitted(Tally(), spare, [1]))
    assert calls & {"note", "inverse", "capped"} == {"capped"}


def test_a_traceback_shows_the_line_of_the_call():
    with pytest.raises(ZeroDivisionError) as caught:
        specialized(use, {"tally": Tally, "spare": NoneType}, {})(Tally(), None, [0])
    assert traceback.extract_tb(caught.tb)[-1].line == "inverse = tally.inverse(item)"


def test_a_subclass_keeps_its_own_methods():
    class Quiet(Tally):
        def note(self, item):
            pass

    assert specialized(use, {"tally": Quiet}, {})(Quiet(), None, [5])[1] == []


@pytest.mark.parametrize("built_from", ["gone.py", __file__], ids=["no file", "another file"])
def test_a_function_without_its_own_source_is_left_as_it_is(built_from):
    scope = {"inlinable": inlinable, "__file__": "gone.py"}
    exec(compile("@inlinable\ndef one():\n    return 1", built_from, "exec"), scope)
    assert specialized(scope["one"], {}, {}) is scope["one"]


@pytest.mark.parametrize("algorithm", ["bfs", "a*", "ida*"])
def test_a_tailored_search_calls_no_part_for_each_node(algorithm, monkeypatch):
    def search():
        solve(0, 30, algorithm, successors=lambda n: [("on", n + 1, 1)], heuristic=lambda n: 30 - n)

    each_node = {"pop", "add", "entry", "is_new", "steps_back"}
    monkeypatch.setattr(tailoring, "PAYING_EXPANSIONS", 0)
    assert not called_by(search) & each_node
    monkeypatch.setattr(tailoring, "PAYING_EXPANSIONS", float("inf"))
    assert called_by(search) & each_node


@pytest.mark.parametrize(("watcher", "is_there"), [(NoneType, False), (object, True)])
def test_an_unused_observer_leaves_no_instruction(watcher, is_there):
    loop = specialized(best_first, {"watcher": watcher}, {})
    assert any("watcher" in step.argrepr for step in dis.get_instructions(loop)) == is_there
