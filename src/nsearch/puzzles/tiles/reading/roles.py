"""Tells from the words beside a board whether it is a start or a goal, and pairs the two."""

import re
from collections.abc import Iterator
from itertools import chain, cycle, pairwise

from nsearch.puzzles.tiles.reading.entries import Entry

# An end is a goal only next to a start: on its own, "solved" may just describe a board.
START, GOAL, END = "start", "goal", "end"
_END_WORDS = "goal|target|目标|final|end|finish|desired|solved|solution|destination|expected|to"

_NAME = (
    rf"[\W\d_]*+(?:the )?(?:(start|starting|init|initial|初始|from|source)|{_END_WORDS})s?"
    r"[ _]?(?:state|board|position|configuration|puzzle|tiles|grid|状态)?(?: is)?[\W\d_]*+"
)
_ONE_NAME, _TWO_NAMES = re.compile(_NAME), re.compile(rf"(?:\w+ )??{_NAME}(?:and )?{_NAME}")
_SURE = re.compile(r"goal|target|目标|(?:final|end|finish|desired|to)[ _]?(?:state|board|[:=])")
_MOST_HELD = 10_000
_NO_GOAL = "this start has no goal"
_NO_BOARD = "no board found: expected tiles, such as 283104765"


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
    return (START,) if start and not goal else ()


def with_goals(entries: Iterator[Entry], pairs: bool) -> Iterator[Entry]:
    """Yield each start, with its goal if the text gives one.

    A goal at the top holds for the boards after it, until the next. Otherwise a goal belongs to
    the board before it, or to all since a label "start", and then every start needs one.
    """
    first = next(entries, None) or Entry([1], fault=_NO_BOARD)
    turns, before, top_goal = cycle([START, GOAL] if pairs else []), "", None
    waiting: list[Entry] = []
    needs_goals, went_without, awaits_goal = pairs, False, False
    for entry, after in pairwise(chain([first], entries, [Entry(())])):
        turns = cycle(entry.roles) if len(entry.roles) == 2 else turns
        role = "" if entry.goal else next(turns, "".join(entry.roles))
        if role != GOAL and not (role == END and START in (before, *after.roles)):
            waiting.append(entry._replace(goal=entry.goal or top_goal) if top_goal else entry)
            awaits_goal = awaits_goal or role == START or after.roles == (GOAL,)
        elif (top_goal or entry is first) and after.lines:
            top_goal = entry
        elif entry is first:
            yield entry  # A file with only a goal is that board, as `--goal` needs.
        elif went_without or not waiting:
            waiting = [entry._replace(fault="a goal for several boards must come before them")]
        else:
            waiting = [start._replace(goal=start.goal or entry) for start in waiting]
            needs_goals = True
        before = role
        if not (awaits_goal and after.lines and 0 < len(waiting) < _MOST_HELD) or waiting[-1].goal:
            for start in waiting:
                went_without = not (start.goal or start.fault)
                yield start._replace(fault=_NO_GOAL) if needs_goals and went_without else start
            waiting, awaits_goal = [], False
