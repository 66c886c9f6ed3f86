"""Tells from the words beside a board whether it is a start or a goal, and pairs the two."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, cycle, pairwise
from typing import NamedTuple

from nsearch.puzzles.tiles.reading.entries import Entry

# An end is a goal only next to a start: on its own, "solved" may just describe a board.
START, GOAL, END = "start", "goal", "end"
_START_WORDS = "start|starting|init|initial|初始|from|source|scrambled"
_END_WORDS = "goal|target|目标|final|end|finish|desired|solved|solution|destination|expected|to"
_NOUNS = "state|board|position|configuration|puzzle|tiles|grid|matrix|node|状态"

_NAME = (
    rf"[\W\d_]*+(?:the )?(?:({_START_WORDS})|{_END_WORDS})s?"
    rf"[ _]?(?:{_NOUNS})?(?: is| \([^()]*\))?[\W\d_]*+"
)
_ONE_NAME, _TWO_NAMES = re.compile(_NAME), re.compile(rf"(?:\w+ )??{_NAME}(?:and )?{_NAME}")
_SURE = re.compile(r"goal|target|目标|(?:final|end|finish|desired|to)[ _]?(?:state|board|[:=])")
_MOST_HELD = 10_000
_NO_GOAL = "this start has no goal"
_NO_BOARD = "no board found: expected tiles, such as 283104765"
_LATE_GOAL = "a goal for several boards must come before them"


class _Placed(NamedTuple):
    """A board whose role is settled, and the one after it, if any."""

    entry: Entry
    role: str
    after: Entry | None


def named_role(words: str) -> str:
    """Return the role that words in lower case name, if they say no more than that."""
    if not (found := _ONE_NAME.fullmatch(words)):
        return ""
    return START if found[1] else GOAL if _SURE.search(words) else END


def roles_in(words: str) -> tuple[str, ...]:
    """Return the role that a label or title gives, or the two that boards then take in turn."""
    if role := named_role(words):
        return (role,)
    start, goal = re.search("start|initial", words), re.search("goal|target", words)
    if (both := _TWO_NAMES.fullmatch(words)) and bool(both[1]) != bool(both[2]):
        return (START, GOAL) if both[1] else (GOAL, START)
    if goal and not start:  # "Enter the goal:" is sure, unlike "Boards for this goal:".
        return (END if re.search(r"\b(?:for|with|to|from) |[^:=\s]\s*$", words) else GOAL,)
    if start and not goal:
        return (START,)
    return (END,) if "final" in words and not start else ()


def with_goals(entries: Iterator[Entry], pairs: bool) -> Iterator[Entry]:
    """Yield each start, with its goal if the text gives one.

    A goal at the top holds for the boards after it, until the next. Otherwise a goal belongs to
    the board before it, or to all since a label "start", and then every start needs one.
    """
    boards = _placed(chain([next(entries, None) or Entry([1], fault=_NO_BOARD)], entries), pairs)
    first = next(boards)
    if first.role != GOAL:
        yield from _with_goals_below(chain([first], boards), needs_goals=pairs)
    elif first.after:
        yield from _with_goals_above(boards, first.entry)
    else:
        yield first.entry  # A file with only a goal is that board, as `--goal` needs.


def _placed(entries: Iterable[Entry], pairs: bool) -> Iterator[_Placed]:
    turns, before = cycle([START, GOAL] if pairs else []), ""
    for entry, after in pairwise(chain(entries, [Entry(())])):
        if len(entry.roles) == 2:
            turns = cycle(entry.roles)
        role = "" if entry.goal else next(turns, "".join(entry.roles))
        if role == END and START in (before, *after.roles):
            role = GOAL
        yield _Placed(entry, role, after if after.lines else None)
        before = role


def _with_goals_above(boards: Iterable[_Placed], goal: Entry) -> Iterator[Entry]:
    for entry, role, after in boards:
        if role != GOAL:
            yield entry._replace(goal=entry.goal or goal)
        elif after:
            goal = entry
        else:
            yield entry._replace(fault=entry.fault or _LATE_GOAL)


def _with_goals_below(boards: Iterable[_Placed], needs_goals: bool) -> Iterator[Entry]:
    went_without = False  # The last start had no goal, so the next goal may be meant for it too.
    for starts, goal in _runs(boards):
        if goal and (went_without or not starts):
            yield goal._replace(fault=goal.fault or _LATE_GOAL)
            went_without = False
            continue
        needs_goals = needs_goals or bool(goal)
        for start in starts:
            went_without = not (goal or start.goal or start.fault)
            if went_without and needs_goals:
                yield start._replace(fault=_NO_GOAL)
            else:
                yield start._replace(goal=start.goal or goal) if goal else start


def _runs(boards: Iterable[_Placed]) -> Iterator[tuple[list[Entry], Entry | None]]:
    """Yield starts with the goal that follows them. Only those that may get one are held back."""
    starts: list[Entry] = []
    for entry, role, after in boards:
        if role == GOAL:
            yield starts, entry
            starts = []
            continue
        may_get_goal = bool(starts) or role == START or (after and after.roles == (GOAL,))
        starts.append(entry)
        if entry.goal or not (after and may_get_goal) or len(starts) == _MOST_HELD:
            yield starts, None
            starts = []
