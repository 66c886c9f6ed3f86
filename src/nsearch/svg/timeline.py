"""Animation in SMIL, which needs no script and plays inside `<img>`."""

from typing import TypeAlias

PAUSE = 3  # At each end of the loop, in moves.

Keyframes: TypeAlias = list[tuple[float, str]]


class Timeline:
    """Times in a looping animation, counted in moves from the first."""

    def __init__(self, moves: int, seconds_per_move: float) -> None:
        self.moves = moves
        self._length = moves + 2 * PAUSE
        self._seconds = self._length * seconds_per_move

    def slide(self, keyframes: Keyframes) -> str:
        held = [(-PAUSE, keyframes[0][1]), *keyframes, (self.moves + PAUSE, keyframes[-1][1])]
        return f'<animateTransform attributeName="transform" type="translate" {self._keys(held)}/>'

    def frame(self, step: int, content: str) -> str:
        """Show the content only between one move and the next."""
        keyframes: Keyframes = [(-PAUSE, "hidden" if step else "visible")]
        if step:
            keyframes.append((step - 1, "visible"))
        if step < self.moves:
            keyframes.append((step, "hidden"))
        change = (
            f'<animate attributeName="visibility" calcMode="discrete" {self._keys(keyframes)}/>'
        )
        return f'<g visibility="{keyframes[0][1]}">{change}{content}</g>'

    def _keys(self, keyframes: Keyframes) -> str:
        times = ";".join(f"{(time + PAUSE) / self._length:.6g}" for time, _ in keyframes)
        values = ";".join(value for _, value in keyframes)
        loop = f'dur="{self._seconds:g}s" repeatCount="indefinite"'
        return f'{loop} keyTimes="{times}" values="{values}"'
