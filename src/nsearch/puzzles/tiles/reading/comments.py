"""Tells a comment from the rest of a board whose blank is `#`."""

import re
from collections.abc import Sequence

from nsearch.puzzles.tiles.reading.cells import count_faults, is_cell
from nsearch.puzzles.tiles.reading.rows import WORD, cells_in, plain, rows_in

_MARK = re.compile(
    r"""(?<![\[({|/]) \# (?![ ]?[,;|/\])}])  # Not a cell between delimiters,
        (?!(?<=[a-z][ ]\#)\d+:)  # nor "Puzzle #4:",
        (?!n/a|(?:div/0|num|ref|value)!|name\?)  # nor a spreadsheet's error.
        | (?<!\w)//
        | (?<=\d[ ])\((?=[a-z ]{4,}\)\s*$)  # A remark, such as "(easy)".""",
    re.VERBOSE,
)
_TWO_ROWS = re.compile(r"[^1-9]+|[\da-f]*.?[\da-f]*")  # Letters, or digits and a blank.


def without_comment(text: str, neighbours: Sequence[str] = ()) -> str:
    """Cut a line of plain text at its comment. `neighbours` are the lines above and below it."""
    for mark in _MARK.finditer(text):
        before, after = text[: mark.start()], text[mark.end() :]
        if not _carries_on(re.split("[:=]", before)[-1], after, neighbours):
            return before
    return text


def _carries_on(before: str, after: str, neighbours: Sequence[str]) -> bool:
    """Tell whether the mark and the cells after it complete a row, or a board on one line."""
    tail, *words = re.split(r"(?=\s\W?[^\W\d]{2}|#|//|:)", after.lstrip("#"), maxsplit=1)
    mark = " # " if " " in before.strip() else "#"
    joined = before + mark + tail
    kept, whole = cells_in(before), cells_in(joined)
    is_long = len(whole) - len(kept) > 2
    if not all(map(is_cell, whole)) or (words and "#" not in words[0] and not is_long):
        return False
    for text in before, joined:
        if is_beside_a_row(text, neighbours):
            return text is joined
    slips_allowed = int(bool(kept) and is_long)
    return len(whole) >= (6 if neighbours else 4) and count_faults(whole) <= slips_allowed


def is_beside_a_row(text: str, neighbours: Sequence[str]) -> bool:
    """Tell whether this text, and the line above or below it, may be two rows of one board."""
    others = [re.split("[:=]", plain(line))[-1] for line in neighbours]
    others += [re.split("#|//", other)[0] for other in others if "#" in other or "//" in other]
    text = text.replace("#", "0")
    return any(_are_two_rows(text, other) for other in others if WORD.search(other))


def _are_two_rows(text: str, other: str) -> bool:
    match rows_in(f"{text}/{other}"):
        case [cells, row] if len(cells) == len(row) == len(set(row).difference(cells)):
            if all(cells) and "".join(cells) in text:  # One character a tile, or else a word.
                return "".join(row) in other and bool(_TWO_ROWS.fullmatch("".join(row + cells)))
            return all(map(is_cell, row))
    return False
