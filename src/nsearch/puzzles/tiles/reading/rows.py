"""Splits text into rows of cells.

`/` parts rows; commas, tabs and spaces part cells. `;` and `|` do either: they part cells if no
field between them holds two words, as in `1;2;3`, and otherwise rows, as in `1,2;3,0`. An empty
field is a cell, since it may be the blank.
"""

import re
import unicodedata
from itertools import pairwise

from nsearch.puzzles.tiles.reading.cells import count_faults, is_blank, is_square

WORD = re.compile(r"[^\s,;|/()\[\]{}]+")
BRACKET = re.compile(r"[()\[\]{}]")

# A line with this many cells is more likely a whole board than one row of a board.
WHOLE_BOARD = 9

_MOST_COMPACT = 25
_MARK = re.compile(r"[|;,\t]")
_NO_DIGIT = re.compile(r"\D")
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
    return re.sub(r"#(?=\d\d? +\d)", "# ", text) if "#" in text else text


def split_rows(text: str) -> list[list[str]]:
    """Split plain text that holds one row or several."""
    # A hyphen on its own is the blank, as in 1234-5678.
    if "-" in text and len(_HYPHEN.findall(text)) > 1:
        text = _HYPHEN.sub(" ", text)
    split = _split_marked if _MARK.search(text) else _split_spaced
    if "/" not in text:
        return split(text)
    return _spelled_pairs([row for field in text.split("/") for row in split(field)])


def rows_in(text: str) -> list[list[str]]:
    """List the rows that plain text would have as a board."""
    return tidied(split_rows(BRACKET.sub("/", text.replace("\n", "/"))))


def cells_in(text: str) -> list[str]:
    return [cell for row in rows_in(text) for cell in row]


def is_nearly_board(cells: list[str], least: int = WHOLE_BOARD) -> bool:
    """Tell whether cells were meant as a whole board, though they may have a slip or two."""
    return len(cells) >= least and count_faults(cells) <= min(2, len(cells) // 4)


def is_compact_board(word: str) -> bool:
    return len(word) >= WHOLE_BOARD and is_square(len(word)) and is_nearly_board(list(word))


def are_successive(labels: list[str]) -> bool:
    """Tell whether labels count up, as `0 1 2`, `a b c` and `r1 r2 r3` do."""
    places = (int(_NO_DIGIT.sub("", label)[:9] or ord(label[-1])) for label in labels)
    return len(labels) > 1 and all(one + 1 == other for one, other in pairwise(places))


def _spelled_pairs(rows: list[list[str]]) -> list[list[str]]:
    """Read a few rows such as `12` and `30` as two tiles each."""
    if 1 < len(rows) <= 5 and all(len(row) == 1 and len(row[0]) == 2 for row in rows):
        return [list(word) for (word,) in rows]
    return rows


def tidied(rows: list[list[str]]) -> list[list[str]]:
    """Return the rows of one board as they are meant. One tile a line is a flat list."""
    rows = _without_padding(rows)
    is_column = len(rows) > 1 and all(len(row) == 1 for row in rows)
    return [[cell for (cell,) in rows]] if is_column else rows


def _without_padding(rows: list[list[str]]) -> list[list[str]]:
    """Drop the empty cells around a board, but keep one that stands for the blank."""
    if all(map(all, rows)):
        return rows
    spans = [[column for column, cell in enumerate(row) if cell] for row in rows]
    trimmed = [row[span[0] : span[-1] + 1] for row, span in zip(rows, spans, strict=True)]
    cells = [cell for row in trimmed for cell in row]
    # Among the letters from a, b is a tile.
    if any(is_blank(cell) and not (cell == "b" and "a" in cells) for cell in cells):
        return trimmed
    if len(rows) == 1:
        return rows
    first, last = min(span[0] for span in spans), max(span[-1] for span in spans)
    return [row[first : last + 1] for row in rows]


def _split_spaced(text: str) -> list[list[str]]:
    words = text.split()
    if not words:
        return []
    return [words] if max(map(len, words)) < 3 else _spelled_out(words)


def _split_marked(text: str) -> list[list[str]]:
    # Beside a comma, a tab is only spacing.
    mark = next((mark for mark in "|;,\t" if mark in text), None)
    if mark is None:
        return _split_spaced(text)
    fields = text.split(mark)
    words = [WORD.findall(field) for field in fields]
    if mark in "|;" and any(len(each) > 1 for each in words):
        return [row for field in fields for row in _split_marked(field)]
    cells = [cell for each in words for cell in each or [""]]
    return _spelled_out(cells) if any(cells) else []


def _spelled_out(cells: list[str]) -> list[list[str]]:
    """Return the cells as one row, or else as rows that have one character a tile."""
    words = [cell for cell in cells if cell]
    boards = [word for word in words if is_compact_board(word)] if len(words) > 1 else []
    if len(boards) == 1 and all(map(str.isdecimal, words[words.index(boards[0]) + 1 :])):
        words = boards  # It may have a name before it, and numbers on either side.
    if len(words) == 1 and _HEXADECIMAL.fullmatch(words[0]):
        return [list(words[0][2:].zfill(16))]
    return [list(word) for word in words] if _are_compact(words) else [cells]


def _are_compact(words: list[str]) -> bool:
    if not 3 <= len(words[0]) <= _MOST_COMPACT:
        return False
    if len(words) == 1 or all(is_nearly_board(list(word)) for word in words):
        return True
    # Tiles of three characters, such as 101 102 103 or 1.0 2.0 3.0, share far more of them.
    characters = "".join(words)
    return min(map(len, words)) > 1 and len(set(characters)) >= len(characters) - 1
