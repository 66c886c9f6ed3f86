"""Finds the boards in lines of text, and gives each start its goal."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from nsearch.puzzles.tiles.reading.entries import Entry, Fault
from nsearch.puzzles.tiles.reading.layout import gather_boards
from nsearch.puzzles.tiles.reading.statements import join_lines
from nsearch.puzzles.tiles.reading.tokens import tokenize

_MOST_WAITING = 10_000
_NOTHING = "no board found: expected tiles, such as 283104765 or '1 2 3/4 5 0'"


def find_problems(lines: Iterable[str], pairs: bool = False) -> Iterator[Entry]:
    """Yield an entry for each start, with its goal if the text gives one."""
    entries = _ends_decided(gather_boards(tokenize(join_lines(lines), pairs), pairs))
    first = next(entries, Entry(Fault(1, _NOTHING)))
    entries = chain([first], entries)
    if first.role == "goal":
        return _goals_first(entries)
    return _goals_last(_alternating(entries) if pairs else entries, pairs)


def _ends_decided(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Make a goal of each "end" that stands next to a start."""
    before = None
    for entry, after in pairwise(chain(entries, [None])):
        if entry and entry.role == "end":
            is_goal = before == "start" or (after and after.role == "start")
            entry = entry._replace(role="goal" if is_goal else None)
        if entry:
            before = entry.role
            yield entry


def _alternating(entries: Iterable[Entry]) -> Iterator[Entry]:
    is_goal = False
    for entry in entries:
        yield entry._replace(role="goal") if is_goal else entry
        is_goal = not is_goal and entry.goal is None


def _goals_first(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Give each goal to the boards after it."""
    goal, is_used, has_starts = None, False, False
    for entry in entries:
        if entry.role == "goal":
            goal, is_used = entry.board, False
        else:
            is_used = has_starts = True
            yield entry._replace(goal=entry.goal or goal)
    if goal and not is_used:  # A file with only a goal is that board, as `--goal` needs.
        yield Entry(Fault(goal.line, "this goal has no start") if has_starts else goal)


def _goals_last(entries: Iterable[Entry], needs_goals: bool) -> Iterator[Entry]:
    """Give each goal to the boards before it. Boards wait for one only after a label "start"."""
    waiting: list[Entry] = []
    went_without = False
    for entry in entries:
        if entry.role == "goal":
            if went_without or not waiting:
                cause = "a goal for several boards must come before them"
                waiting = [Entry(Fault(entry.board.line, cause))]
            yield from (start._replace(goal=start.goal or entry.board) for start in waiting)
            waiting, needs_goals, went_without = [], True, False
            continue
        if waiting and (waiting[0].role != "start" or len(waiting) == _MOST_WAITING):
            yield from _without_goals(waiting, needs_goals)
            waiting, went_without = [], went_without or not waiting[-1].goal
        waiting.append(entry)
    yield from _without_goals(waiting, needs_goals)


def _without_goals(starts: list[Entry], needs_goals: bool) -> Iterator[Entry]:
    for start in starts:
        lacks_goal = needs_goals and not start.goal and not isinstance(start.board, Fault)
        yield Entry(Fault(start.board.line, "this start has no goal")) if lacks_goal else start
