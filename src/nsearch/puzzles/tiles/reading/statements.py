"""Joins the lines within brackets or quotes, where a line break ends nothing."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_OPENERS, _CLOSERS = ("[", "{", "("), ("]", "}", ")")
_OPENS_LITERAL = re.compile(
    r"""[^,;\t]*?[(\[{]\s*(?:\d+(?![\da-df-z])|[-"'(\[{#/]|$|\w\b|none|null)""", re.IGNORECASE
)
_OPENS_FIELD = re.compile(r'(?:^|[,;\t]) *"(?!"")')
_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*+"|(?:#|//)(?=[^#/]*[a-zA-Z]{2}).*')
_MAY_OPEN = re.compile(r"[(\[{]")
_UNSEEN = re.compile(r"[\ufeff\u200b\x1a]|\x1b\[[\d;]*m")  # The last is a terminal's colour.
_MOST_QUOTED_LINES = 100


class Statement(NamedTuple):
    line: int
    text: str
    after_gap: bool


def join_lines(lines: Iterable[str]) -> Iterator[Statement]:
    """Yield each line that is not empty, or each literal or record that spans several."""
    held: list[str] = []
    first, depth, quoted, after_gap = 0, 0, False, False
    for line, written in enumerate(lines, start=1):
        text = written.rstrip("\r\n")
        text = text if text.isprintable() else _UNSEEN.sub("", text)
        if not quoted and not text.strip():
            after_gap = after_gap or not held
            held += [""] if held else []
            continue
        if depth > 0 and _starts_afresh(text, held[-1].rstrip()):
            yield Statement(first, "\n".join(held), after_gap)
            held, depth = [], 0
        first = first if held else line
        held.append(text)
        if quoted:
            quoted = not text.count('"') % 2 and len(held) < _MOST_QUOTED_LINES
        elif depth > 0 or (_MAY_OPEN.search(text) and _OPENS_LITERAL.match(text.lstrip())):
            depth += open_brackets(_STRING_OR_COMMENT.sub("", text))
        if len(held) == 1 and text.count('"') % 2 and text[0] not in "#{":
            quoted, depth = bool(_OPENS_FIELD.search(text)), 0
        if not quoted and depth <= 0:
            yield Statement(first, "\n".join(held), after_gap)
            held, depth, after_gap = [], 0, False
    if held:
        yield Statement(first, "\n".join(held), after_gap)


def open_brackets(text: str) -> int:
    return sum(map(text.count, _OPENERS)) - sum(map(text.count, _CLOSERS))


def _starts_afresh(text: str, last: str) -> bool:
    """Tell whether a new literal starts here, so that one open bracket loses one board."""
    if not text.startswith(_OPENERS) or not last or last.endswith((",", *_OPENERS)):
        return False
    return text[1:].startswith(('"', *_OPENERS)) or not last.endswith(_CLOSERS)
