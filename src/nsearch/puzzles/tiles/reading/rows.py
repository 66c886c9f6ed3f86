"""Splits text into rows of cells.

`/` and brackets part rows; commas, tabs and spaces part cells. `;` and `|` part cells if no field
between them holds two words, as in `1;2;3`, and otherwise rows, as in `1,2;3,0`. An empty field is
a cell, since it may be the blank.
"""

import re
import unicodedata
from collections.abc import Sequence

from nsearch.puzzles.tiles.reading.cells import has_blank, is_nearly_board

WORD = re.compile(r"[^\s,;|/()\[\]{}]+")

_SHORT_CELLS = re.compile(r" *+(?:\w\w?(?:(?: ++|,)\w\w?)++(?:/(?=\w))?)++ *", re.ASCII)
_ROW_END = re.compile(r"[/()\[\]{}]")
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
    return unicodedata.normalize("NFKC", text).lower().translate(_PLAIN).replace("\\n", "/")


def split_rows(text: str) -> list[list[str]]:
    """Split plain text that holds one row or several."""
    if text.isdecimal():  # This and the next are the usual cases, which need none of the rest.
        return [list(text) if text[2:] else [text]]
    if _SHORT_CELLS.fullmatch(text):
        return list(map(str.split, text.replace(",", " ").split("/")))
    if "-" in text and len(_HYPHEN.findall(text)) > 1:  # A lone one is the blank, as in 1234-5678.
        text = _HYPHEN.sub(" ", text)
    if "[[" not in text and "\n" not in text:
        text = text.replace("] [", "|").replace("][", "|")  # A drawn row, [1][2][ ].
    parts = _ROW_END.split(text) if _ROW_END.search(text) else text.split("\n")
    return spelled_pairs([row for part in parts for row in _split_cells(part)])


def cells_in(text: str) -> list[str]:
    return flat(tidied(split_rows(text)))


def flat(rows: Sequence[list[str]]) -> list[str]:
    return rows[0] if len(rows) == 1 else [cell for row in rows for cell in row]


def tidied(rows: list[list[str]]) -> list[list[str]]:
    """Drop the empty cells around a board, except its blank. One tile a line is a flat list."""
    if not all(map(all, rows)):
        filled = sorted({at for row in rows for at, cell in enumerate(row) if cell} or {0})
        trimmed = [row[filled[0] : filled[-1] + 1] for row in rows]
        # A lone row keeps its ends unless it has another blank. Among letters, b is a tile.
        rows = trimmed if rows[1:] or has_blank([*{*trimmed[0]} - {"b"}]) else rows
    return [flat(rows)] if len(rows) > 1 and max(map(len, rows)) == 1 else rows


def spelled_pairs(rows: list[list[str]]) -> list[list[str]]:
    """Read rows such as `12` and `30` as two tiles each."""
    if len(rows) > 1 and all(len(row) == 1 and len(row[0]) == len({*row[0]}) == 2 for row in rows):
        return [list(word) for (word,) in rows]
    return rows


def _split_cells(text: str) -> list[list[str]]:
    for mark in "|;,\t":
        if mark in text:
            fields = text.split(mark)
            words = list(map(WORD.findall, fields))
            if mark in "|;" and max(map(len, words)) > 1:
                return [row for field in fields for row in _split_cells(field)]
            return _spelled_out([cell for each in words for cell in each or [""]])
    return _spelled_out(text.split())


def _spelled_out(cells: list[str]) -> list[list[str]]:
    """Return the cells as one row, or else as rows that have one character a tile."""
    if not any(cells) or max(map(len, cells)) < 3:
        return [cells] if any(cells) else []
    words = list(filter(None, cells))
    if len(words) == 1:
        return [list(words[0][2:].zfill(16) if _HEXADECIMAL.fullmatch(words[0]) else words[0])]
    boards = list(filter(is_nearly_board, words))  # They may have a name before and numbers after.
    if boards and all(map(str.isdecimal, words[words.index(boards[-1]) + 1 :])):
        return list(map(list, boards))
    # Tiles of three characters, such as 101 102 103 or 1.0 2.0 3.0, share most of them.
    characters = "".join(words)
    are_rows = min(map(len, words)) > 1 and len(set(characters)) >= len(characters) - 1
    return list(map(list, words)) if are_rows else [cells]
