"""Tells from the words beside a board whether it is a start or a goal."""

import re
from typing import Literal, TypeAlias

# An "end" is a goal only next to a start: on its own, "solved" may just describe a board.
Role: TypeAlias = Literal["start", "goal", "end"] | None

END = r"goal|target|final|end|finish|desired|solved|solution|dest(?:ination)?|expected|objective|to"

_ONLY_A_ROLE = re.compile(
    rf"[\W\d_]*+(?:the )?(?:(start|starting|init|initial|from|source)|{END})s?"
    r"[ _]?(?:state|board|position|configuration|puzzle)?(?: is| \(\w\))?[\W\d_]*"
)
_START = re.compile(r"start|initial|初始")
_GOAL = re.compile(r"goal|target|目标")
_SURE = re.compile(r"goal|target|(?:final|end|finish|desired|to)[ _]?(?:state|board|conf|pos|[:=])")
_ABOUT = re.compile(r"\b(?:for|with|to|from) ")


def role_of(words: str) -> Role:
    """Say what a label or title in lower case makes of the board after it."""
    if role := named_role(words):
        return role
    start, goal = _START.search(words), _GOAL.search(words)
    if not goal or start:
        return "start" if start and not goal else None
    is_label = words.rstrip().endswith((":", "="))
    return "goal" if is_label and not _ABOUT.search(words, 0, goal.start()) else "end"


def named_role(words: str) -> Role:
    """Do the same for words that name a role and say no more, unlike "Target practice"."""
    if not (found := _ONLY_A_ROLE.fullmatch(words)):
        return None
    if found[1]:
        return "start"
    return "goal" if _SURE.search(words) else "end"


def remarked_role(words: str) -> Role:
    """Do the same for a remark after a board, which cannot make a goal on its own."""
    role = named_role(words)
    return "end" if role == "goal" else role
