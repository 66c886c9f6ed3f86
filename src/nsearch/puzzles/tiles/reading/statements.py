"""Joins the lines of a bracketed literal or of a quoted field, and drops those that only rule."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nsearch.puzzles.tiles.reading.rows import WORD, plain

_MOST_QUOTED_LINES = 100

# Marks that print as nothing, a terminal's colours, and the > of a quotation.
_UNSEEN = re.compile(r"[\ufeff\u200b\x1a]|\x1b\[[\d;]*m|^> ")
# What a line needs in order to say anything. A rule, such as +---+---+, has none of it.
_CONTENT = re.compile(r"[^\W_]|[(\[{]|^\s*(?:[_*.→↓]|[-=]+>)\s*$")
_OPENS_FIELD = re.compile(r'(?![#{])(?:.*[,;\t])? *"(?!"")')
# A bracket before a tile or a mark, unlike that of "Set 1 (easy".
_OPENS_LITERAL = re.compile(r"[^,;\t#(\[{]*+[(\[{]\s*(?:\d+(?![\da-df-z])|\W|$|\w\b|[Nn])")
# A bracket at the margin that follows no comma.
_STARTS_AFRESH = re.compile(r'[^\s,(\[{]\s*\n[(\[{]["(\[{]|[^\s,()\[\]{}]\s*\n[(\[{]')
_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*+"|(?:#|//)(?=[^#/]*[a-zA-Z]{2}).*')


class Statement(NamedTuple):
    number: int  # Of its first line.
    text: str
    after_gap: bool = False
    is_unclosed: bool = False


def statements(lines: Iterable[str]) -> Iterator[Statement]:
    held: list[str] = []
    first, depth, in_quotes, after_gap = 0, 0, False, False
    for number, written in enumerate(lines, start=1):
        text = _UNSEEN.sub("", written.rstrip("\r\n"))
        if depth and _STARTS_AFRESH.search(f"{held[-1]}\n{text}"):  # So only one board is lost.
            yield Statement(first, "", after_gap, is_unclosed=True)
            held, depth = [], 0
        if not held and not _CONTENT.search(text):
            after_gap = after_gap or not WORD.search(plain(text))
            continue
        first = first if held else number
        held.append(text)
        if not depth and text.count('"') % 2:
            in_quotes = not in_quotes and bool(_OPENS_FIELD.match(text))
        elif depth or (not in_quotes and _OPENS_LITERAL.match(text)):
            depth = max(0, depth + _brackets_opened(text))
        if not depth and not (in_quotes and len(held) < _MOST_QUOTED_LINES):
            yield Statement(first, "\n".join(held), after_gap)
            held, in_quotes, after_gap = [], False, False
    if held:
        yield Statement(first, "\n".join(held), after_gap, is_unclosed=depth > 0)


def _brackets_opened(text: str) -> int:
    code = _STRING_OR_COMMENT.sub("", text)
    return sum(map(code.count, "[{(")) - sum(map(code.count, "]})"))
