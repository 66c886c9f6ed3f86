"""The tokenizer: lines of text in, rows of cells and the things between them out.

It removes what only decorates a board (comments, labels, quotes, rules, the name of a call), and
treats brackets as one more way to part rows. Which rows make a board is decided in `layout`.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from nsearch.puzzles.tiles.cells import is_cell
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.rows import WHOLE_BOARD, WORD, is_compact_board, split_rows


class Row(NamedTuple):
    line: int
    cells: list[str]


class Lone(NamedTuple):
    """A short word alone on its line: a size, a count, one tile of a column, or a compact row."""

    line: int
    word: str


class Size(NamedTuple):
    line: int
    shape: Shape


class Prose(NamedTuple):
    """A title, or something that should not be there."""

    line: int
    text: str


class Gap(NamedTuple):
    """An empty line or the edge of a literal: a place where a board may end."""


class Fault(NamedTuple):
    line: int
    cause: str

    def error(self) -> ValueError:
        return ValueError(f"line {self.line}: {self.cause}")


Token: TypeAlias = Row | Lone | Size | Prose | Gap | Fault

_PLAIN = str.maketrans(
    dict.fromkeys("│┃║¦", "|")
    | dict.fromkeys("\u2010\u2013\u2014\u2212", "-")
    | dict.fromkeys("\"'`\u2018\u2019\u201c\u201d", " ")
    | dict.fromkeys("\ufeff\u200b\x1a\r\n", "")
    | {"、": ",", "【": "[", "】": "]", "⏎": "/", "\u00d7": "x"}
)
# Neither "Puzzle #4:" nor a spreadsheet's "#N/A" starts a comment.
_COMMENT = re.compile(r"#(?!(?<=[a-z] #)\d+:|n/a|(?:div/0|num|ref|value)!|name\?)|(?<!\w)//")
_TABLE_ROW = re.compile(r"\s*\d+ *[,;\t]")
_LABEL = re.compile(r"^[^=]*=|^[^:]*:|^\s*\d+\)")
_TWO_NUMBERS = re.compile(r"\d[\s,]+\d|\d{9}")
_PYTHON = re.compile(
    r"\b(?:np|numpy)\.\w+\((\d+)\)|(?:,\s?)?\bdtype=[\w.]+|\b[a-z][\w.]{0,30}(?=\()"
)
_SHAPE_ARGUMENT = re.compile(r"(?:\.reshape\(\(?|shape=\(|(?<= , )\()(\d{1,4}), ?(\d{1,4})(?=\)+$)")
# 3x3 and 2x10 are sizes. 2x3 may be a row with x for the blank, which `layout` finds out.
_SIZE = re.compile(r"(?=(\d+) ?x ?\1$|\d\dx|\dx\d\d)(\d\d?) ?x ?(\d\d?)")
_TILE_AND_BLANK = re.compile(r" *(?:\d+ *[,;|\t]|[,;|\t] *\d+|\|[ \d]*\|[ \d]*\|) *")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_OPENERS, _CLOSERS = ("[", "{", "("), ("]", "}", ")")
_BRACKET = re.compile(r"[()\[\]{}]")
_END_OF_NESTED = re.compile(r"(?<=[)\]}])[\s,]*+[)\]}]")
_ONE_NESTED_ROW = re.compile(r"[\s(]*\[\s*\[[^][]*\][\s,]*\][\s,;)]*")


def tokenize(lines: Iterable[str]) -> Iterator[Token]:
    literal = _Literal()
    for line, raw in enumerate(lines, start=1):
        text = unicodedata.normalize("NFKC", raw).lower().translate(_PLAIN).replace("\\n", "/")
        text, *comment = _COMMENT.split(text, maxsplit=1)
        if literal.is_cut_off_by(text):
            yield from literal.finish()
        if literal.depth:
            yield from literal.extend(line, _without_python(_without_label(text)))
        elif text.strip() or not comment:
            yield from _line_tokens(line, text, literal)
    yield from literal.finish()


def _line_tokens(line: int, text: str, literal: "_Literal") -> Iterator[Token]:
    body = _without_label(text)
    if size := _SIZE.fullmatch(body.strip(" \t,;")[:10]):
        yield Size(line, (int(size[2]), int(size[3])))
        return
    if shape := _SHAPE_ARGUMENT.search(body.rstrip()):
        yield Size(line, (int(shape[1]), int(shape[2])))
        body = body[: shape.start()] + ")"
    body = _without_python(body)
    words = WORD.findall(body)
    if _is_prose(text, words) and not body.rstrip().endswith(_OPENERS):
        yield Prose(line, text.strip())
    elif _BRACKET.search(body):
        yield from literal.extend(line, body)
    elif not words:
        yield Gap()
    elif len(words) == 1 and _is_lone(words[0]) and not _TILE_AND_BLANK.fullmatch(body):
        yield Lone(line, words[0])
    elif _ALPHANUMERIC.search(body):  # Otherwise it is a rule, such as +---+---+.
        yield from _row_tokens([Row(line, cells) for cells in split_rows(body)])


def _without_label(text: str) -> str:
    """Remove `start:`, `int grid[3][3] =` or `12)`, unless a board might go with it."""
    label = _LABEL.match(text)
    if label is None or (label[0].endswith(":") and _TWO_NUMBERS.search(label[0])):
        return text
    return text if "dtype=" in label[0] or "shape=" in label[0] else text[label.end() :]


def _without_python(text: str) -> str:
    return _PYTHON.sub(r"\1", text) if "(" in text or "=" in text else text


def _is_prose(text: str, words: list[str]) -> bool:
    """Tell whether a line is words rather than tiles; `words` leaves out its label."""
    if not _LETTERS.search(text) or _TABLE_ROW.match(text) or any(map(is_compact_board, words)):
        return False
    if len(words) < 2 and _LABEL.match(text):
        return True
    return not all(map(_is_tile_text, words)) and 2 * sum(map(is_cell, words)) <= len(words)


def _is_tile_text(word: str) -> bool:
    """Tell a cell or a row of hexadecimal cells from a word of prose."""
    return is_cell(word) or (len(word) <= 5 and all(map(is_cell, word)))


def _is_lone(word: str) -> bool:
    if len(word) == 1:
        return word != "-"
    return len(word) < WHOLE_BOARD and word.count("-") < 2 and bool(_ALPHANUMERIC.search(word))


def _row_tokens(rows: list[Row]) -> list[Token]:
    """Mark off rows that were written together."""
    if len(rows) < 2:
        return list(rows)
    if all(len(row.cells) == 1 for row in rows):
        return [Size(rows[0].line, (len(rows), 1)), Row(rows[0].line, [r.cells[0] for r in rows])]
    return [Gap(), *rows, Gap()]


class _Literal:
    """Gathers the lines of a bracketed literal, within which a line break means nothing."""

    def __init__(self) -> None:
        self.depth = 0
        self._first_line = 0
        self._lines: list[str] = []

    def extend(self, line: int, text: str) -> Iterator[Token]:
        if not self._lines:
            self._first_line = line
        self._lines.append(text)
        self.depth += sum(map(text.count, _OPENERS)) - sum(map(text.count, _CLOSERS))
        if self.depth <= 0:
            yield from self.finish()

    def is_cut_off_by(self, text: str) -> bool:
        """Tell whether a new literal starts here, so that one open bracket loses one board."""
        if not self.depth or not text.startswith(_OPENERS):
            return False
        last = self._lines[-1].rstrip()
        if last.endswith((",", *_OPENERS)):
            return False
        return text[1:].startswith(_OPENERS) or not last.endswith(_CLOSERS)

    def finish(self) -> list[Token]:
        text, depth = "\n".join(self._lines), self.depth
        self._lines, self.depth = [], 0
        if depth > 0:
            return [Fault(self._first_line, "a bracket is never closed; is the board cut short?")]
        return list(_literal_tokens(self._first_line, text))


def _literal_tokens(line: int, text: str) -> Iterator[Token]:
    for board in _END_OF_NESTED.split(text):
        rows = []
        for piece in _BRACKET.split(_cells_unboxed(board)):
            indent = piece[: len(piece) - len(piece.lstrip())]
            start = line + indent.count("\n")
            rows += [Row(start, cells) for cells in split_rows(piece.replace("\n", " "))]
            line += piece.count("\n")
        if len(rows) == 1 and _ONE_NESTED_ROW.fullmatch(text):
            yield Size(line, (1, len(rows[0].cells)))
        yield from _row_tokens(rows)


def _cells_unboxed(text: str) -> str:
    """Rewrite a drawn row, `[1][2][ ]`, as `[1|2| ]`."""
    return text if "\n" in text or "[[" in text else re.sub(r"\] ?\[", "|", text)
