"""A user's state as text that is safe to draw."""

from html import escape

MOST_LINES = 40
MOST_COLUMNS = 120


def escaped_lines(value: object) -> list[str]:
    """Return the lines of `str(value)`, cut to a drawable size and escaped as XML."""
    lines = str(value).expandtabs(4).splitlines() or [""]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = ["…"]
    return [escape(_printable(_shortened(line))) for line in lines]


def _shortened(line: str) -> str:
    return line if len(line) <= MOST_COLUMNS else line[: MOST_COLUMNS - 1] + "…"


def _printable(line: str) -> str:
    if line.isprintable():
        return line
    # XML has no way to write most control characters.
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in line)
