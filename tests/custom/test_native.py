"""Searches of `@native` classes: the interpreter's moves, or the interpreter and one message."""

import inspect
import math
import subprocess
import sys
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property, partial
from typing import NamedTuple
from unittest.mock import patch

import attrs
import numpy as np
import pytest
import speeds
from reference import distances, replay

from nsearch import AnyOf, LimitReached, Search, Unsolvable, native, solve
from nsearch.compiled.native.entries import Form
from nsearch.engine import switch
from nsearch.errors import NotCompiledWarning
from nsearch.patterns import maximum
from nsearch.puzzles import Hanoi, replaced, updated
from nsearch.testing import check_heuristic, check_state, state_space

pytestmark = pytest.mark.filterwarnings("error::nsearch.errors.NotCompiledWarning")


def both_ways(*arguments, **options):
    plain, fast = speeds.interpreted(*arguments, **options), speeds.compiled(*arguments, **options)
    assert (fast.cost, fast.moves, fast.states) == (plain.cost, plain.moves, plain.states)
    return fast


def refused(*arguments, **options):
    """Return the one message of a search that would be compiled, and must not be."""
    with patch.object(switch, "LOADING_SECONDS", 0), pytest.warns(NotCompiledWarning) as caught:
        found = solve(*arguments, **options)
    assert found.moves == speeds.interpreted(*arguments, **options).moves
    assert not found.stats.compiled
    [warning] = caught
    return str(warning.message)


def no_compiling():
    return patch("numba.core.compiler.CompilerBase._compile_core", side_effect=AssertionError)


def line_of(owner, text):
    lines, first = inspect.getsourcelines(owner)
    return f"line {first + next(n for n, line in enumerate(lines) if text in line)} of {__file__}"


@dataclass(frozen=True)
class Level:
    floor: frozenset[int]
    goals: frozenset[int]
    width: int


@native
@dataclass(frozen=True)
class Sokoban:
    player: int
    boxes: frozenset[int]
    level: Level = field(compare=False)

    def successors(self):
        width = self.level.width
        for name, step in zip("udlr", (-width, width, -1, 1), strict=True):
            to, beyond = self.player + step, self.player + 2 * step
            if to in self.boxes:
                if beyond in self.level.floor and beyond not in self.boxes:
                    yield name.upper(), Sokoban(to, self.boxes - {to} | {beyond}, self.level), 1
            elif to in self.level.floor:
                yield name, Sokoban(to, self.boxes, self.level), 1

    def solved(self):
        return self.boxes == self.level.goals

    def estimate(self):
        return len(self.boxes - self.level.goals)


def sokoban(*rows):
    def cells(marks):
        return frozenset(place for place, mark in enumerate("".join(rows)) if mark in marks)

    return Sokoban(*cells("@"), cells("$"), Level(cells(" .$@"), cells("."), len(rows[0])))


def test_a_new_level_compiles_nothing():
    first = sokoban("########", "#      #", "# .$$. #", "#  @   #", "#      #", "########")
    second = sokoban("#######", "#.    #", "# $ $ #", "#   $.#", "#@   .#", "#######")
    both_ways(first, Sokoban.solved, heuristic=Sokoban.estimate)
    with no_compiling():
        found = both_ways(second, Sokoban.solved, heuristic=Sokoban.estimate)
    replay(found, [second], Sokoban.solved, Sokoban.successors)
    truth = distances([second], Sokoban.successors)
    assert found.cost == min(cost for state, cost in truth.items() if state.solved())


def test_a_shared_set_far_wider_than_the_start():
    level = Level(frozenset(range(1, 9)), frozenset({6, 700}), 1)
    start = Sokoban(2, frozenset({3}), level)
    found = speeds.compiled(start, lambda state: state.boxes <= state.level.goals)
    assert found.moves == ("D", "D", "D")


def test_a_wide_shared_set_is_counted():
    start = Sokoban(1, frozenset(), Level(frozenset(range(9)), frozenset({0, 1, 2, 700}), 1))
    assert both_ways(start, lambda state: state.player == len(state.level.goals)).cost == 3


TOLL = [1]


@native
@attrs.frozen
class Walker:
    cell: tuple[int, int]
    costs: np.ndarray = attrs.field(eq=False)

    def successors(self):
        row, column = self.cell
        for down, right in (0, 1), (1, 0), (0, -1), (-1, 0):
            to = row + down, column + right
            if min(to) >= 0 and max(to) < len(self.costs):
                yield to, attrs.evolve(self, cell=to), self.costs[to] + TOLL[0]


def steps_to(goal, state):
    return abs(state.cell[0] - goal[0]) + abs(state.cell[1] - goal[1])


def test_new_goals_and_changed_arrays_compile_nothing():
    costs = np.random.default_rng(1).integers(0, 9, (7, 7))

    def walk_to(goal):
        start, heuristic = Walker((0, 0), costs), partial(steps_to, goal)
        found = both_ways(start, lambda state: state.cell == goal, heuristic=heuristic)
        assert found.cost == distances([start], Walker.successors)[Walker(goal, costs)]

    walk_to((6, 6))
    with no_compiling():
        walk_to((2, 5))
        costs[1:, 1:] = 50
        walk_to((6, 6))


def test_other_moves_and_combined_heuristics():
    def strides(state, reach):
        for move, child, cost in state.successors():
            if max(child.cell) <= reach:
                yield move, child, 2 * cost

    start, goal = Walker((0, 0), np.zeros((7, 7), int)), Walker((3, 2), None)
    heuristic = maximum(lambda state, _: 3 - state.cell[0], lambda state, _: 2 - state.cell[1])
    assert both_ways(start, goal, successors=strides, heuristic=heuristic, args=(3,)).cost == 10


def test_moves_with_formatted_names_and_costs_of_one_byte():
    def rights(state, name, tolls):
        column = state.cell[1]
        for move in name.upper(), "to " + name, "%d" % column, "{}".format(name):  # noqa: UP031, UP032
            yield move, updated(state, cell=(0, column + 1)), tolls[column]

    start, goal, tolls = Walker((0, 0), None), Walker((0, 3), None), np.full(4, 200, "u1")
    assert both_ways(start, goal, successors=rights, args=("east", tolls)).cost == 600


def test_a_changed_global_is_seen():
    costs = np.zeros((3, 3), int)
    assert both_ways(Walker((0, 0), costs), Walker((2, 2), costs)).cost == 4
    with patch.dict(globals(), TOLL=[5]):
        assert both_ways(Walker((0, 0), costs), Walker((2, 2), costs)).cost == 20


def test_a_change_while_a_search_is_paused_is_seen():
    costs = np.zeros((7, 7), int)
    with patch.object(switch, "LOADING_SECONDS", 0), patch.dict(globals(), TOLL=[1]):
        search = Search(Walker((0, 0), costs), Walker((6, 6), costs))
        with pytest.raises(LimitReached):
            search.run(max_nodes=1)
        TOLL[0] = math.inf
        with pytest.raises(Unsolvable):
            search.run()


def test_starts_with_different_shared_data():
    starts = AnyOf(Walker((0, 0), np.full((3, 3), 9)), Walker((0, 1), np.zeros((3, 3), int)))
    assert "differ in the field `costs`" in refused(starts, lambda state: state.cell == (1, 0))


@native
class Growing(NamedTuple):
    """`held` stays as it is for longer than any sample looks."""

    step: int
    held: object
    grow: object

    def successors(self):
        yield (
            0,
            Growing(self.step + 1, self.grow(self) if self.step == 900 else self.held, self.grow),
            1,
        )


@pytest.mark.parametrize(
    ("held", "grow", "grown"),
    [
        (frozenset({1}), lambda state: state.held | {40}, {1, 40}),
        ((0, 1), lambda state: state.held + state.held, (0, 1, 0, 1)),
        ((0,) * 5, lambda state: replaced(state.held, 4, -300), (0, 0, 0, 0, -300)),
    ],
)
def test_states_that_outgrow_their_room(held, grow, grown):
    found = both_ways(Growing(0, held, grow), lambda state: state.step == 902)
    assert found.states[-1].held == grown


@native
@dataclass(frozen=True)
class Late:
    """Counts up, and from 900 on does what `then` says."""

    step: int
    then: object = field(compare=False)
    note: int = field(compare=False, default=0)

    def successors(self):
        yield 0, self.then(self) if self.step >= 900 else updated(self, step=self.step + 1), 1


def overflows(state):
    return updated(state, step=state.step + (state.step << 60 > 0))


def keeps_a_note(state):
    return updated(state, step=state.step + 1 + state.note, note=1)


def takes_any_member(state):
    for member in frozenset({state.step % 8 + 8, 1}):
        return updated(state, step=state.step + member)
    return state


def builds_a_list(state):
    return updated(state, step=state.step + len([state]))


def catches(state):
    try:
        return updated(state, step=state.step + 1)
    except ValueError:
        return state


def recurs(state):
    return updated(state, step=state.step + 1) if state.step else recurs(state)


def mixes_types(state):
    size = (1, 2) if state.step < 0 else 1
    return updated(state, step=state.step + size)


def leaves_unset(state):
    if state.step:
        size = 1
    return updated(state, step=state.step + size)


def loops_twice(state):
    pairs = zip((1, 2), (0, 1), strict=True)
    return updated(state, step=state.step + sum(a for a, _ in pairs) + sum(b for _, b in pairs))


class Row(NamedTuple):
    first: int
    second: int

    def __getitem__(self, index):
        return 1


class Turn(IntEnum):
    LEFT = -2

    def __neg__(self):
        return 1


def has_its_own_index(state):
    return updated(state, step=state.step + Row(2, 2)[0])


def has_its_own_minus(state):
    return updated(state, step=state.step + -Turn.LEFT)


def changes_a_capture(state):
    size = total = 1
    for part in (size * each for each in (0, 1)):
        total, size = total + part, 0
    return updated(state, step=state.step + total)


def orders_sets(state):
    row = (frozenset({2}), frozenset({1}))
    return updated(state, step=state.step + 1 + (row[:1] > row[1:]))


@dataclass
class Rules:
    size: int
    jump = 1

    @cached_property
    def half(self):
        return self.size // 2


HOUSE_RULES = Rules(9)
HOUSE_RULES.jump = 5


def reads_an_own_attribute(state):
    return updated(state, step=state.step + HOUSE_RULES.jump)


RULES, cached_abs = Rules(9), cache(abs)


def reads_a_cached_property(state):
    size = RULES.half
    return updated(state, step=state.step + size)


def calls_a_cache(state):
    return updated(state, step=state.step + cached_abs(1))


def takes_the_rest(state):
    first, *_ = state.step, 0
    return updated(state, step=first + 1)


def names_a_part(state):
    return updated(state, step=later) if (later := state.step + 1) > 0 else state


def compares_strings(state):
    return updated(state, step=state.step + sum(way == "U" for way in "UD"))


def calls_id(state):
    return updated(state, step=state.step + (id(state) > 0))


@pytest.mark.parametrize(
    ("then", "line", "advice"),
    [
        (overflows, "<<", "more than 64 bits"),
        (keeps_a_note, None, "a move changes the shared field `note`"),
        (takes_any_member, "for", "write sorted(...)"),
        (builds_a_list, "[state]", "write a tuple"),
        (catches, None, "`try`"),
        (recurs, "else recurs", "write a loop"),
        (mixes_types, "+ size", "keep it to one"),
        (leaves_unset, "size = 1", "give it one before"),
        (loops_twice, "def", "`pairs` keeps an iterator"),
        (has_its_own_index, "Row(", "`Row`"),
        (has_its_own_minus, "-Turn", "`Turn`"),
        (changes_a_capture, "for part", "`size` may change"),
        (orders_sets, "row[:1]", "exception"),
        (reads_an_own_attribute, "HOUSE_RULES", "cannot read the Rules"),
        (reads_a_cached_property, "RULES.half", "write a plain property"),
        (calls_a_cache, "cached_abs", "write a plain function"),
        (takes_the_rest, "*_", "`*rest`"),
        (names_a_part, ":=", "on its own line"),
        (compares_strings, "==", "write bytes or an enum"),
        (calls_id, "id(state) >", "`id` is not among"),
    ],
)
def test_what_only_python_can_do(then, line, advice):
    message = refused(Late(0, then), lambda state: state.step > 904)
    assert advice in message
    assert line is None or line_of(then, line) in message


def test_a_fault_in_the_compiler_does_not_end_the_search():
    with patch("nsearch.compiled.native.program.compile_ir", side_effect=KeyError("lost")):
        assert "KeyError('lost')" in refused(Late(0, None), lambda state: state.step > 3)


def test_an_error_is_pythons_own():
    def looks_too_far(state):
        return updated(state, step=(1, 2)[state.step])

    with (
        patch.object(switch, "LOADING_SECONDS", 0),
        pytest.warns(NotCompiledWarning, match="index is out of range"),
        pytest.raises(IndexError),
    ):
        solve(Late(0, looks_too_far), lambda state: state.step > 904)


@native
@dataclass(frozen=True)
class Wrapping:
    value: int

    def __post_init__(self):
        object.__setattr__(self, "value", self.value % 5)

    def successors(self):
        yield 0, Wrapping(self.value + 3), 1


@native
@dataclass(frozen=True)
class Modular:
    value: int

    def __eq__(self, other):
        return self.value % 5 == other.value % 5

    def __hash__(self):
        return self.value % 5

    def successors(self):
        yield 0, Modular(self.value + 3), 1


@native
class Word(NamedTuple):
    text: str
    count: int = 0

    def successors(self):
        yield 0, Word("b" if self.count else "c", 1), 1


@native
class Room(NamedTuple):
    name: str
    step: int

    def successors(self):
        yield 0, CELLAR if self.step in (3, 900) else Room(self.name, self.step + 1), 1


CELLAR = Room("cellar", 0)


@pytest.mark.parametrize(
    ("start", "goal", "advice"),
    [
        (Room("hall", 4), lambda room: room.step == 0, "different types"),
        (Room(None, 1), lambda room: room.step == 0, "`name` takes the values None and 'cellar'"),
        (Wrapping(0), Wrapping(1), "write updated("),
        (Modular(0), Modular(1), "`__eq__` of its own"),
        (Word("a"), lambda word: word.text == "b", "`text` takes the values 'a' and 'c'"),
    ],
)
def test_classes_that_only_python_can_run(start, goal, advice):
    assert advice in refused(start, goal)


def test_a_class_that_caches_its_hash():
    @attrs.frozen(cache_hash=True)
    class Cached:
        value: int

    first = Cached(1)
    assert updated(first, value=hash(first)) in {Cached(hash(first))}


def test_check_state_compares_the_two_speeds():
    start = Walker((0, 0), np.ones((3, 3), int))
    assert check_state(start).compiled
    with pytest.warns(NotCompiledWarning, match="write a tuple"):
        assert not check_state(Late(899, builds_a_list), max_states=5).compiled

    def misread(form, state, words):
        return updated(state, cell=tuple(words[::-1]))

    with patch.object(Form, "decode", misread), pytest.raises(AssertionError, match="compiled"):
        check_state(start)


def test_a_heuristic_is_checked_compiled():
    def doubled(towers):
        return 2 * sum(peg != 2 for peg in towers.discs)

    goal = Hanoi(4).default_goal()
    plain = check_heuristic(doubled, goal)
    with patch.object(state_space, "INTERPRETED_STATES", 5):
        fast = check_heuristic(doubled, goal)
    assert (plain.compiled, fast.compiled, fast.states) == (False, True, 3**4)
    assert str(fast) == str(plain)
    assert not fast.admissible


def test_a_subclass_keeps_its_own_moves():
    class Limping(Walker):
        def successors(self):
            for move, state, cost in super().successors():
                yield move, state, 2 * cost

    costs = np.zeros((3, 3), int)
    with patch.object(switch, "LOADING_SECONDS", 0):
        assert solve(Limping((0, 0), costs), Limping((2, 2), costs)).cost == 8


@pytest.mark.parametrize("wrap", [dataclass, attrs.define, lambda cls: cls])
def test_only_frozen_records_are_taken(wrap):
    with pytest.raises(TypeError, match="above @dataclass"):
        native(wrap(type("Loose", (), {"__annotations__": {"value": int}})))


def test_a_short_search_does_not_import_numba():
    script = """if True:
        import sys, typing, nsearch
        @nsearch.native
        class Count(typing.NamedTuple):
            value: int
            def successors(self):
                yield "up", Count(self.value + 1), 1
        assert nsearch.solve(Count(0), Count(9)).cost == 9
        assert not {"numba", "llvmlite", "numpy"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra"])
def test_moves_are_named_from_the_states_that_python_gives(algorithm):
    @native
    class Lamp(NamedTuple):
        presses: int
        level: int

        def successors(self):
            yield f"was {self.level}", Lamp(self.presses + 1, self.presses or False), 1

    found = both_ways(Lamp(0, True), Lamp(3, 2), algorithm)
    assert found.moves == ("was True", "was False", "was 1")
    assert found.stats.compiled
