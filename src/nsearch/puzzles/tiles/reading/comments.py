"""Tells a comment from the rest of a board whose blank is `#`."""

import re
from collections.abc import Sequence

from nsearch.puzzles.tiles.reading.cells import count_faults, is_cell
from nsearch.puzzles.tiles.reading.rows import cells_in, plain

_MARK = re.compile(
    r"""(?<![\[({|/]) \# (?![ ]?[,;|/\])}])  # Not a cell between delimiters,
        (?!(?<=[a-z][ ]\#)\d+:)  # nor "Puzzle #4:",
        (?!n/a|(?:div/0|num|ref|value)!|name\?)  # nor a spreadsheet's error.
        | (?<!\w)//""",
    re.VERBOSE,
)


def without_comment(text: str, neighbours: Sequence[str] = ()) -> str:
    """Cut a line of plain text at its comment. `neighbours` are the lines above and below it."""
    for mark in _MARK.finditer(text):
        before, after = text[: mark.start()], text[mark.end() :]
        if not _carries_on(re.split("[:=]", before)[-1], after, neighbours):
            return before
    return text


def _carries_on(before: str, after: str, neighbours: Sequence[str]) -> bool:
    """Tell whether the mark and the cells after it complete a row, or a board on one line."""
    tail, *words = re.split(r"(?=\s[^\W\d]{2}|#|//|:)", after, maxsplit=1)
    mark = " # " if " " in before.strip() else "#"
    kept, whole = cells_in(before), cells_in(before + mark + tail)
    is_long = len(whole) - len(kept) > 2
    if not all(map(is_cell, whole)) or (words and "#" not in words[0] and not is_long):
        return False
    rows = [cells_in(re.split("#|//", plain(line))[0]) for line in neighbours]
    for cells in kept, whole:
        if any(_are_two_rows(cells, row) for row in rows):
            return cells is whole
    slips_allowed = int(bool(kept) and is_long)
    return len(whole) >= (6 if neighbours else 4) and count_faults(whole) <= slips_allowed


def _are_two_rows(one: list[str], other: list[str]) -> bool:
    cells = ["0" if cell == "#" else cell for cell in one + other]
    return len(one) == len(other) > 1 and len(set(cells)) == len(cells) and all(map(is_cell, other))
