"""Tells the labels, remarks and comments of a line from the text that may hold its tiles."""

import re
from collections.abc import Iterator

from nsearch.puzzles.tiles.reading.cells import count_faults, is_cell
from nsearch.puzzles.tiles.reading.rows import cells_in

_MOST_CUTS = 3

LETTERS = re.compile(r"[^\W\d_]{2}")
_COMMENT = re.compile(
    r"""(?<!\#)\#(?!\d+:\ \d|na\b|\S{3,7}[!?](?:[,;\t|]|$))    # Not "Puzzle #4:", nor a #REF!
    | (?<!\w)//
    | (?<=[\d_\])])\ +(?:[-=]>|→|<-)(?=\ (?:[a-z]{2,}\b|\d\d?$|\d+\ [a-z]{2}))  # -> 4 moves
    """,
    re.VERBOSE,
)
# After a tile: a word, g=0, (4 moves), or a full stop.
_REMARK = re.compile(
    r"(?<=[\d_\])])(?:[\s,;|]+(?:- |\(\d* ?)?(?=[^\W\d_]{2}|[a-z]=)(?!spiral|blank)|\.\s*$)"
)
_LABEL = re.compile(
    r"""[^=\n]*=(?![>=]) | [^:\n]*:                     # name =, or anything:
    | \s*\d+\) | \s*-(?=\ \[)                           # 1), or the dash of a YAML list
    | \W*[^\W\d_]{2}[^\d,;\t(\[]*[,;\t ](?=\d[\d\W]{5}|spiral|blank.[fl])  # Words before a board
    | \s*(?:start|initial|goal|target)\w*\ ?(?=[(\[]+\d[\d\W]{5})          # goal([1, 2, 3, 0])
    """,
    re.VERBOSE,
)
_TILES_IN_LABEL = re.compile(r"\d\W+\d{1,4}\W+\d|\d{9}|dtype=|shape=")
_SECOND_LABEL = re.compile(
    r"""(?:(?<=[\d\])}_\#])|(?<=[\d\ ]x))[\s,;|]+\(?(?=(?!dtype|shape)[a-z]{2}[a-z _]*[:=])
    | (?<=[\d\W_x]{8})\ [-(]{0,2}(?=(?:goal|target|final|to)[a-z ]{0,9}\ \W?\d.{8})  # With no colon
    """,
    re.VERBOSE,
)
# An arrow alone or before the name of a goal, or "to" between two boards.
_LEADS_TO_GOAL = re.compile(
    r"^\s*(?:[-=]+>|[→↓])\s*$|[-=]> (?=spiral|blank)|(?<=[\d\W_x]{9})to (?=\W?\d.{8})"
)
_DATE = re.compile(r"\b(?:20\d\d-\d\d-\d\dt?|\d\d?/\d\d?/20\d\d|\d\d:\d\d:\d\d(?:[.,]\d+)?)")
_TWO_BLANKS = re.compile(r"(?:[\d ]*+#[\d /]*+(?:[-=]{1,3}>|→|$)){2}")  # As in `1 # 4 -> 8 # 4`.


def labelled_parts(text: str) -> Iterator[str]:
    """Cut a line before each further label, as in `start: 1230, goal: 1203`."""
    if "\n" in text:  # In a literal, only words make a comment.
        text = re.sub(r"(?:#|//)(?=[^#/\n]*[a-z]{2}).*", "", text)
    text = re.sub(r"##?(?=\d\d? +\d)", " # ", text)  # As in the row `#7 8`.
    text = _LEADS_TO_GOAL.sub("goal: ", _DATE.sub("date", text))
    start = 0
    for gap in _SECOND_LABEL.finditer(text):
        if _ends_in_comment(part := text[start : gap.start()]):
            break
        yield part
        start = gap.end()
    yield text[start:]


def _ends_in_comment(text: str) -> bool:
    """A mark starts none if it is the blank of a board."""
    code, comment = at_comment(text)
    if not comment:
        return False
    cells = cells_in(text[len(label_of(code)) :])
    return len(cells) < 4 or count_faults(cells) > 0 or is_in_comment(cells, text)


def at_comment(text: str) -> tuple[str, str]:
    mark = _COMMENT.search(text)
    end = mark.start() if mark and not _TWO_BLANKS.fullmatch(text) else len(text)
    return text[:end], text[end:]


def label_of(text: str) -> str:
    label = found[0] if (found := _LABEL.match(text)) else ""
    is_blank = is_cell(label.strip(" ,;\t")) and LETTERS.search(label)  # As in `None 1 2`.
    return "" if is_blank or _TILES_IN_LABEL.search(label) else label


def is_in_comment(cells: list[str], text: str) -> bool:
    """Tiles go on past the mark of a comment only if that mark is their blank."""
    blanks = [cell for cell in cells if cell.startswith("#") and is_cell(cell)]
    return len(_COMMENT.findall(text)) > len(blanks)


def without_remarks(text: str) -> list[str]:
    """Return the text up to each comment or remark in it, and then the whole."""
    if "\n" in text:  # A comment ends with its line, and the literal goes on.
        return ["\n".join(_COMMENT.split(each)[0] for each in text.split("\n")), text]
    marks = sorted(mark.start() for each in (_COMMENT, _REMARK) for mark in each.finditer(text))
    return [text[:end] for end in [*marks[:_MOST_CUTS], len(text)]]
