"""Removes from a line what only decorates a board."""

import re
import unicodedata

from nsearch.puzzles.tiles.geometry import Shape

_PLAIN = str.maketrans(
    dict.fromkeys("│┃║¦", "|")
    | dict.fromkeys("\u2010\u2013\u2014\u2212", "-")
    | dict.fromkeys("\"'`\u2018\u2019\u201c\u201d", " ")
    | dict.fromkeys("\ufeff\u200b\x1a\r\n", "")
    | {"、": ",", "【": "[", "】": "]", "⏎": "/", "\u00d7": "x"}
)
# Neither "Puzzle #4:" nor a spreadsheet's "#N/A" starts a comment.
_COMMENT = re.compile(r"#(?!(?<=[a-z] #)\d+:|n/a|(?:div/0|num|ref|value)!|name\?)|(?<!\w)//")
_LABEL = re.compile(r"[^=]*=|[^:]*:|\s*\d+\)")
_NOT_A_LABEL = re.compile(r"\d\W+\d{1,4}\W+\d|\d{9}|dtype=|shape=")
_PYTHON = re.compile(
    r"\b(?:np|numpy)\.\w+\((\d+)\)"  # np.int64(7), whose number is kept
    r"|(?:,\s?)?\bdtype=[\w.]+"
    r"|\b[a-z][\w.]{0,30}(?=\()"  # The name of a call.
)
# The end of `.reshape(2, 3)`, of `shape=(2, 3))`, or of a board's repr, once its quotes are spaces.
_SHAPE_ARGUMENT = re.compile(r"(?:\.reshape\(\(?|shape=\(|(?<= , )\()(\d\d?), ?(\d\d?)\)+\s*$")


def plain(line: str) -> str:
    """Return the line in lower case, with ASCII marks, and with spaces for quotes."""
    return unicodedata.normalize("NFKC", line).lower().translate(_PLAIN).replace("\\n", "/")


def without_comment(text: str) -> str:
    return _COMMENT.split(text, maxsplit=1)[0]


def without_label(text: str) -> str:
    """Remove `start:`, `int grid[3][3] =` or `12)`, unless tiles might go with it."""
    label = _LABEL.match(text)
    return text[label.end() :] if label and not _NOT_A_LABEL.search(label[0]) else text


def without_python(text: str) -> str:
    return _PYTHON.sub(r"\1", text) if "(" in text or "=" in text else text


def split_shape_argument(text: str) -> tuple[str, Shape | None]:
    """Return a call without its last argument, if that is a shape, and the shape."""
    if shape := _SHAPE_ARGUMENT.search(text):
        return text[: shape.start()] + ")", (int(shape[1]), int(shape[2]))
    return text, None
