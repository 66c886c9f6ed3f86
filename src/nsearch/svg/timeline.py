"""Animation in SMIL, which needs no script and plays inside `<img>`."""

from typing import TypeAlias

PAUSE = 3  # At each end of the loop, in moves.

Keyframes: TypeAlias = list[tuple[float, str]]


class Timeline:
    """Times in a looping animation, counted in moves from the first."""

    def __init__(self, moves: int, seconds_per_move: float) -> None:
        self.moves = moves
        self._length = moves + 2 * PAUSE
        self._loop = f'dur="{self._length * seconds_per_move:g}s" repeatCount="indefinite"'

    def slide(self, keyframes: Keyframes) -> str:
        held = [(-PAUSE, keyframes[0][1]), *keyframes, (self.moves + PAUSE, keyframes[-1][1])]
        times = ";".join([self._fraction(time) for time, _ in held])
        keys = self._keys(times, ";".join([value for _, value in held]))
        return f'<animateTransform attributeName="transform" type="translate" {keys}/>'

    def frames(self, contents: list[str]) -> list[str]:
        """Show the first content until the first move, and each other from one move to the next."""
        changes = [self._fraction(step) for step in range(self.moves)]
        frames = []
        for step, content in enumerate(contents):
            first = "hidden" if step else "visible"
            times, values = "0", first
            if step:
                times, values = f"{times};{changes[step - 1]}", f"{values};visible"
            if step < self.moves:
                times, values = f"{times};{changes[step]}", f"{values};hidden"
            frames.append(
                f'<g visibility="{first}"><animate attributeName="visibility" calcMode="discrete" '
                f"{self._keys(times, values)}/>{content}</g>"
            )
        return frames

    def _fraction(self, time: float) -> str:
        return f"{(time + PAUSE) / self._length:.6g}"

    def _keys(self, times: str, values: str) -> str:
        return f'{self._loop} keyTimes="{times}" values="{values}"'
