"""What text is found to hold. A board stays unread until the other of its pair may give a shape."""

import re
from typing import Literal, NamedTuple, TypeAlias

from nsearch.puzzles.tiles.geometry import Shape

Role: TypeAlias = Literal["start", "goal"] | None

_START = re.compile(r"start|initial|初始")
_GOAL = re.compile(
    r"goal|target|目标|^\W*to:|\b(?:final|end|finish|desired)[\W_]*(?:state|board|conf|pos|[:=])"
)
_ABOUT_A_GOAL = re.compile(r"\b(?:for|with|to|from) .*(?:goal|target)")
_ONLY_A_ROLE = re.compile(
    r"\W*(?:the )?(?:start|starting|initial|goal|target|final|end|desired)s?"
    r"[ _]?(?:state|board|position|configuration|puzzle)?(?: is)?[\W\d]*"
)


class Grid(NamedTuple):
    """The rows of one board. If it is `numbered`, a cell too many is an instance number."""

    line: int
    lines: list[int]
    rows: list[list[str]]
    size: Shape | None = None
    numbered: bool = False


class Field(NamedTuple):
    """A value from a record, with the size that the record's other fields suggest."""

    line: int
    value: object
    size: Shape | None = None


class Fault(NamedTuple):
    line: int
    cause: str


class Entry(NamedTuple):
    """A board, or the fault in its place."""

    board: Grid | Field | Fault
    role: Role = None
    goal: Grid | Field | Fault | None = None


def role_of(label: str) -> Role:
    """Say what a label in lower case, such as `initial state:`, makes of the board after it."""
    is_start, is_goal = bool(_START.search(label)), bool(_GOAL.search(label))
    if is_start == is_goal or _ABOUT_A_GOAL.search(label):
        return None
    return "start" if is_start else "goal"


def role_of_title(title: str) -> Role:
    """Do the same for a title or comment, which must say no more: "Target practice" has no role."""
    return role_of(title) if _ONLY_A_ROLE.fullmatch(title) else None
