"""Bracketed literals, as in Python, C, JSON and numpy. Brackets are one more way to part rows."""

import re
from collections.abc import Iterator

from nsearch.puzzles.tiles.text.rows import split_rows
from nsearch.puzzles.tiles.text.tokens import Fault, Row, Size, Token, row_tokens

OPENERS, _CLOSERS = ("[", "{", "("), ("]", "}", ")")
BRACKET = re.compile(r"[()\[\]{}]")
_END_OF_NESTED = re.compile(r"(?<=[)\]}])[\s,]*+[)\]}]")
_ONE_NESTED_ROW = re.compile(r"[\s(]*\[\s*\[[^][]*\][\s,]*\][\s,;)]*")


class Literal:
    """Gathers the lines of a bracketed literal, within which a line break means nothing."""

    def __init__(self) -> None:
        self.depth = 0
        self._first_line = 0
        self._lines: list[str] = []

    def extend(self, line: int, text: str) -> Iterator[Token]:
        if not self._lines:
            self._first_line = line
        self._lines.append(text)
        self.depth += sum(map(text.count, OPENERS)) - sum(map(text.count, _CLOSERS))
        if self.depth <= 0:
            yield from self.finish()

    def is_cut_off_by(self, text: str) -> bool:
        """Tell whether a new literal starts here, so that one open bracket loses one board."""
        if not self.depth or not text.startswith(OPENERS):
            return False
        last = self._lines[-1].rstrip()
        if last.endswith((",", *OPENERS)):
            return False
        return text[1:].startswith(OPENERS) or not last.endswith(_CLOSERS)

    def finish(self) -> list[Token]:
        text, depth = "\n".join(self._lines), self.depth
        self._lines, self.depth = [], 0
        if depth > 0:
            return [Fault(self._first_line, "a bracket is never closed; is the board cut short?")]
        return list(_literal_tokens(self._first_line, text))


def _literal_tokens(line: int, text: str) -> Iterator[Token]:
    for board in _END_OF_NESTED.split(text):
        rows = []
        for piece in BRACKET.split(_cells_unboxed(board)):
            indent = piece[: len(piece) - len(piece.lstrip())]
            start = line + indent.count("\n")
            rows += [Row(start, cells) for cells in split_rows(piece.replace("\n", " "))]
            line += piece.count("\n")
        if len(rows) == 1 and _ONE_NESTED_ROW.fullmatch(text):
            yield Size(line, (1, len(rows[0].cells)))
        yield from row_tokens(rows)


def _cells_unboxed(text: str) -> str:
    """Rewrite a drawn row, `[1][2][ ]`, as `[1|2| ]`."""
    return text if "\n" in text or "[[" in text else re.sub(r"\] ?\[", "|", text)
