"""Splits text into rows of cells.

`/` and brackets part rows; commas, tabs and spaces part cells. `;` and `|` part cells if no field
between them holds two words, as in `1;2;3`, and otherwise rows, as in `1,2;3,0`. An empty field is
a cell, since it may be the blank.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import TypeAlias

from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reading.cells import count_faults, has_blank, is_nearly_board

Rows: TypeAlias = list[list[str]]

FAULT_WEIGHT = 3  # So a 3x3 board with a slip is never taken for the 2x3 one at its top.
WORD = re.compile(r"[^\s,;|/()\[\]{}]+")

_PLAIN_ROWS = re.compile(r" *\w[\w ]*+(?:/\w[\w ]*+)*")
_ROW_END = re.compile(r"[/()\[\]{}]")
_SLASH_IN_ERROR = re.compile(r"/(?:(?<=\bn/)(?=a(?![^,;\t]))|(?<=#div/))")  # N/A parts no rows.
_HYPHEN = re.compile(r"(?<=[\w.*#]) ?- ?(?=[\w.*#])")
_HEXADECIMAL = re.compile(r"0x[\da-f]{15,16}")
_PLAIN = str.maketrans(
    dict.fromkeys("│┃║¦", "|")
    | dict.fromkeys("\u2010\u2013\u2014\u2212", "-")
    | dict.fromkeys("\"'`\u2018\u2019\u201c\u201d", " ")
    | {"、": ",", "【": "[", "】": "]", "⏎": "/", "\u00d7": "x"}
)


def plain(text: str) -> str:
    """Return the text in lower case, with ASCII marks, and with spaces for quotes."""
    text = unicodedata.normalize("NFKC", text).lower().translate(_PLAIN).replace("\\n", "/")
    return _SLASH_IN_ERROR.sub("", text)


def score(rows: Rows) -> int:
    """Say how well some rows pass for a board. Of two readings, the higher is taken."""
    cells, is_ragged = flat(rows), len(set(map(len, rows))) > 1
    return len(cells) - FAULT_WEIGHT * (count_faults(cells) + is_ragged)


def best_rows(text: str) -> Rows:
    """Split a text that is known to hold one board."""
    if text.isdecimal() and len(text) > 2:  # The usual case needs none of the rest.
        return [list(text)]
    rows = word_rows(text)
    spelled = spelled_rows(rows)
    return max(tidied(rows), spelled, key=score) if spelled else tidied(rows)


def cells_in(text: str) -> list[str]:
    return flat(best_rows(text))


def word_rows(text: str) -> Rows:
    """Split plain text, with a cell for each word."""
    if _PLAIN_ROWS.fullmatch(text):  # The usual case needs none of the rest.
        return list(map(str.split, text.split("/")))
    if len(_HYPHEN.findall(text)) > 1:  # A lone one is the blank, as in 1234-5678.
        text = _HYPHEN.sub(" ", text)
    if "[[" not in text and "\n" not in text:
        text = text.replace("] [", "|").replace("][", "|")  # A drawn row, [1][2][ ].
    parts = _ROW_END.split(text) if _ROW_END.search(text) else text.split("\n")
    return [row for part in parts for row in _split_cells(part) if any(row)]


def spelled_rows(rows: Rows) -> Rows:
    """Make a row of each word, with a cell for each character, if the words are alike in length."""
    words = list(filter(None, flat(rows)))
    if max(map(len, words), default=0) > 8 and GOALS.keys().isdisjoint(words):
        words = [word[2:].zfill(16) if _HEXADECIMAL.fullmatch(word) else word for word in words]
        words = list(filter(is_nearly_board, words)) or words  # Less any name and figures.
    are_alike = len(set(map(len, words))) == 1 and len(words[0]) > 1
    return list(map(list, words)) if are_alike else []


def flat(rows: Sequence[list[str]]) -> list[str]:
    return rows[0] if len(rows) == 1 else [cell for row in rows for cell in row]


def tidied(rows: Rows) -> Rows:
    """Drop the empty cells around a board, except its blank. One tile a line is a flat list."""
    if not all(map(all, rows)):
        filled = sorted({at for row in rows for at, cell in enumerate(row) if cell} or {0})
        trimmed = [row[filled[0] : filled[-1] + 1] for row in rows]
        # A lone row keeps its ends unless it has another blank. Among letters, b is a tile.
        if len(rows) > 1 or has_blank([cell for cell in trimmed[0] if cell != "b"]):
            rows = trimmed
    return [flat(rows)] if len(rows) > 1 and max(map(len, rows)) == 1 else rows


def _split_cells(text: str) -> Rows:
    for mark in "|;,\t":
        if mark in text:
            fields = text.split(mark)
            words = list(map(WORD.findall, fields))
            if mark in "|;" and max(map(len, words)) > 1:
                return [row for field in fields for row in _split_cells(field)]
            return [[cell for each in words for cell in each or [""]]]
    return [text.split()]
