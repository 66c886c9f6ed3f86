"""The frame and the colours that all pictures share."""

from collections.abc import Iterable

from nsearch.svg.text import escaped_lines

GAP, MARGIN = 4, 8
FRAME, LIGHT, INK = "#26344a", "#f3e3c3", "#1b2433"


def picture(width: int, height: int, title: str, body: Iterable[str]) -> str:
    size = f'width="{width}" height="{height}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" '
        f'role="img" font-family="monospace" font-size="16" fill="{LIGHT}">'
    )
    backdrop = f'<rect {size} rx="10" fill="{FRAME}"/>'
    return "\n".join(
        [head, f"<title>{escaped_lines(title)[0]}</title>", backdrop, *body, "</svg>\n"]
    )
