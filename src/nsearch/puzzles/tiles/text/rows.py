"""Splits text into rows of cells.

`/` parts rows; commas, tabs and spaces part cells. `;` and `|` do either: they part cells if no
field between them holds two words, as in `1;2;3`, and otherwise rows, as in `1,2;3,0`. An empty
field is a cell, since it may be the blank.
"""

import re

from nsearch.puzzles.tiles.text.cells import is_blank, is_square

WORD = re.compile(r"[^\s,;|/()\[\]{}]+")

# A line with this many cells is more likely a whole board than one row of a board.
WHOLE_BOARD = 9

_MOST_COMPACT = 16
_MARK = re.compile(r"[|;,\t]")
_HYPHEN = re.compile(r"(?<=[\w.*]) ?- ?(?=[\w.*])")
_HEXADECIMAL = re.compile(r"0x[\da-f]{15,16}")


def split_rows(text: str) -> list[list[str]]:
    """Split text that holds one row or several."""
    # A hyphen on its own is the blank, as in 1234-5678.
    if "-" in text and len(_HYPHEN.findall(text)) > 1:
        text = _HYPHEN.sub(" ", text)
    split = _split_marked if _MARK.search(text) else _split_spaced
    if "/" not in text:
        return split(text)
    rows = [row for field in text.split("/") for row in split(field)]
    if rows and len(rows[0]) == 1 and all(len(row) == 1 and len(row[0]) == 2 for row in rows):
        return [list(word) for (word,) in rows]  # Two tiles a row, as in 12/30.
    return rows


def is_compact_board(word: str) -> bool:
    """Tell whether a word looks like a whole board, written with one character a tile."""
    digits = set(filter(str.isdigit, word))
    return len(word) >= WHOLE_BOARD and len(digits) >= WHOLE_BOARD - 2


def without_padding(rows: list[list[str]]) -> list[list[str]]:
    """Drop the empty cells around a board, but keep one that stands for the blank."""
    if all(map(all, rows)):
        return rows
    spans = [[column for column, cell in enumerate(row) if cell] for row in rows]
    trimmed = [row[span[0] : span[-1] + 1] for row, span in zip(rows, spans, strict=True)]
    if any(is_blank(cell) for row in trimmed for cell in row):
        return trimmed
    if len(rows) == 1:
        return rows
    first, last = min(span[0] for span in spans), max(span[-1] for span in spans)
    return [row[first : last + 1] for row in rows]


def _split_spaced(text: str) -> list[list[str]]:
    words = text.split()
    if not words:
        return []
    return [words] if len(words[0]) < 3 and len(words) > 2 else _spelled_out(words)


def _split_marked(text: str) -> list[list[str]]:
    marks = set(_MARK.findall(text))
    # Beside another mark, a tab is only spacing, unless it is the one between a table's columns.
    for mark in sorted(marks, key="|;\t,".index):
        fields = text.split(mark)
        words = [WORD.findall(field) for field in fields]
        if mark in "|;" and any(len(each) > 1 for each in words) and not _board_column(words):
            return [row for field in fields for row in _split_marked(field)]
        if mark != "\t" or "," not in marks or _board_column(words):
            cells = _board_column(words) or [cell for each in words for cell in each or [""]]
            return _spelled_out(cells) if any(cells) else []
    return _split_spaced(text)


def _board_column(fields: list[list[str]]) -> list[str] | None:
    """Find the one field that holds a board, in a table whose other columns describe it."""
    long = [words for words in fields if len(words) > 1]
    long = long or [words for words in fields if any(map(is_compact_board, words))]
    if len(long) != 1:
        return None
    count = len(long[0])
    return long[0] if count == 1 or (count >= WHOLE_BOARD and is_square(count)) else None


def _spelled_out(cells: list[str]) -> list[list[str]]:
    """Return the cells as one row, or else as rows that have one character a tile."""
    words = [cell for cell in cells if cell]
    if len(words) == 2 and is_compact_board(words[1]) and not is_compact_board(words[0]):
        del words[0]  # An instance's number or name.
    if len(words) == 1 and _HEXADECIMAL.fullmatch(words[0]):
        return [list(words[0][2:].zfill(_MOST_COMPACT))]
    return [list(word) for word in words] if _are_compact(words) else [cells]


def _are_compact(words: list[str]) -> bool:
    length = len(words[0])
    if not 3 <= length <= _MOST_COMPACT:
        return False
    if len(words) == 1 or all(map(is_compact_board, words)):
        return True
    # Tiles of three characters, such as 101 102 103 or 1.0 2.0 3.0, share far more of them.
    characters = "".join(words)
    return min(map(len, words)) > 1 and len(set(characters)) >= len(characters) - 1
