"""Lines of text in; rows of cells, and the things between them, out."""

import re
from collections.abc import Iterable, Iterator

from nsearch.puzzles.tiles.text.cells import is_cell
from nsearch.puzzles.tiles.text.decorations import (
    plain,
    split_shape_argument,
    without_comment,
    without_label,
    without_python,
)
from nsearch.puzzles.tiles.text.literals import BRACKET, OPENERS, Literal
from nsearch.puzzles.tiles.text.rows import WHOLE_BOARD, WORD, is_compact_board, split_rows
from nsearch.puzzles.tiles.text.tokens import Gap, Lone, Prose, Row, Size, Token, row_tokens

# 3x3 and 2x10 are sizes. 2x3 may be a row with x for the blank, which `layout` finds out.
_SIZE = re.compile(r"(?=(\d\d?) ?x ?\1$|\d\dx|\dx\d\d)(?P<rows>\d\d?) ?x ?(?P<columns>\d\d?)")
_BARE_ROW = re.compile(r" *[0-9]{1,2}(?: +[0-9]+){2,} *\r?\n?")  # Most lines: nothing to remove.
_TABLE_ROW = re.compile(r"\s*\d+ *[,;\t]")
_TILE_AND_BLANK = re.compile(r" *(?:\d+ *[,;|\t]|[,;|\t] *\d+|\|[ \d]*\|[ \d]*\|) *")
_LETTERS = re.compile(r"[^\W\d_]{2}|\b([a-z])\d\W+\1\d\b")  # Or column names, such as c1,c2.
_ALPHANUMERIC = re.compile(r"[^\W_]")


def tokenize(lines: Iterable[str]) -> Iterator[Token]:
    literal = Literal()
    for line, written in enumerate(lines, start=1):
        if not literal.depth and _BARE_ROW.fullmatch(written):
            yield Row(line, written.split())
            continue
        whole = plain(written)
        text = without_comment(whole)
        if literal.is_cut_off_by(text):
            yield from literal.finish()
        if literal.depth:
            yield from literal.extend(line, without_python(without_label(text)))
        elif text.strip() or text == whole:  # A line of comment is not even a gap.
            yield from _line_tokens(line, text, literal)
    yield from literal.finish()


def _line_tokens(line: int, text: str, literal: Literal) -> Iterator[Token]:
    body, shape = split_shape_argument(without_label(text))
    if shape:
        yield Size(line, shape)
    body = without_python(body)
    words = WORD.findall(body)
    if size := _SIZE.fullmatch(body.strip(" \t,;")):
        yield Size(line, (int(size["rows"]), int(size["columns"])))
    elif _is_prose(text, words) and not body.rstrip().endswith(OPENERS):
        yield Prose(line, text.strip())
    elif BRACKET.search(body):
        yield from literal.extend(line, body)
    elif not words:
        yield Gap()
    elif len(words) == 1 and _is_lone(words[0]) and not _TILE_AND_BLANK.fullmatch(body):
        yield Lone(line, words[0])
    elif _ALPHANUMERIC.search(body):  # Otherwise it is a rule, such as +---+---+.
        yield from row_tokens([Row(line, cells) for cells in split_rows(body)])


def _is_prose(text: str, words: list[str]) -> bool:
    """Tell whether a line is words rather than tiles; `words` leaves out its label."""
    if not _LETTERS.search(text) or _TABLE_ROW.match(text) or any(map(is_compact_board, words)):
        return False
    if len(words) < 2 and without_label(text) != text:
        return True
    return not all(map(_is_tile_text, words)) and 2 * sum(map(is_cell, words)) <= len(words)


def _is_tile_text(word: str) -> bool:
    """Tell a cell or a row of hexadecimal cells from a word of prose."""
    return is_cell(word) or (2 < len(word) <= 5 and all(map(is_cell, word)))


def _is_lone(word: str) -> bool:
    if len(word) == 1:
        return word != "-"
    return len(word) < WHOLE_BOARD and word.count("-") < 2 and bool(_ALPHANUMERIC.search(word))
