"""The tree of a small search, as Graphviz source."""

import os
from pathlib import Path

from attrs import define

from nsearch.engine.observers import Step
from nsearch.svg.text import escaped_lines

OPEN, EXPANDED, ON_ROUTE = "white", "#e3e8f0", "#f3d9a4"


@define
class _Node:
    step: Step
    parent: int | None
    order: int | None = None  # Its place among the expansions.


class SearchTree:
    """An observer that records the first `max_nodes` nodes of one search.

    A deepening search starts afresh at each bound, so its last iteration is the one kept.

    Args:
        max_nodes: How many nodes to keep. The picture says how many more there were.

    >>> from nsearch import solve
    >>> tree = SearchTree()
    >>> solution = solve("123405786", algorithm="a*", observer=tree)
    >>> tree.dot().count("->")
    6
    """

    def __init__(self, max_nodes: int = 500) -> None:
        self.max_nodes = max_nodes
        self._start_over()

    def _start_over(self) -> None:
        self._nodes: list[_Node] = []
        self._numbers: dict[tuple[object, float], int] = {}
        self._current: int | None = None
        self._goal: int | None = None
        self._expansions = self._left_out = 0

    def __call__(self, step: Step) -> None:
        if step.kind == "new-bound":
            self._start_over()
        elif step.kind in ("generated", "cheaper-route"):
            self._add(step, self._current)
        elif step.kind == "goal":
            self._goal = self._find(step)
        elif step.kind == "expanded":
            self._expansions += 1
            self._current = self._find(step)
            if self._current is not None:
                self._nodes[self._current].order = self._expansions

    def dot(self) -> str:
        """Return the Graphviz source. The route is gold, and other expanded nodes are grey."""
        route = self._route()
        lines = [
            'node [shape=box style="rounded,filled" fontname=Courier fontsize=11]',
            "edge [fontname=Courier fontsize=11]",
        ]
        if self._left_out:
            lines.append(f'label="{self._left_out:,} more nodes are not shown" labelloc=t')
        for number, node in enumerate(self._nodes):
            fill = ON_ROUTE if number in route else EXPANDED if node.order else OPEN
            lines.append(f'{number} [label={_node_label(node)} fillcolor="{fill}"]')
            if node.parent is not None:
                label = _label([f" {line}" for line in escaped_lines(node.step.move)])
                width = 3 if number in route else 1
                lines.append(f"{node.parent} -> {number} [label={label} penwidth={width}]")
        return "digraph search {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the source, for `dot -Tsvg tree.dot -o tree.svg`."""
        Path(path).write_text(self.dot(), encoding="utf-8")

    def _add(self, step: Step, parent: int | None) -> int | None:
        if len(self._nodes) >= self.max_nodes:
            self._left_out += 1
            return None
        self._numbers[step.state, step.g] = len(self._nodes)
        self._nodes.append(_Node(step, parent))
        return len(self._nodes) - 1

    def _find(self, step: Step) -> int | None:
        """Return the number of a node that was generated, or add it if it is a start."""
        number = self._numbers.get((step.state, step.g))
        return self._add(step, None) if number is None and not self._left_out else number

    def _route(self) -> set[int]:
        route = set()
        number = self._goal
        while number is not None:
            route.add(number)
            number = self._nodes[number].parent
        return route


def _node_label(node: _Node) -> str:
    step = node.step
    order = [f"#{node.order}"] if node.order else []
    lines = escaped_lines(step.state)
    costs = f"g={_number(step.g)} h={_number(step.h)} f={_number(step.f)}"
    return _label([*order, *lines, costs])


def _number(value: float) -> str:
    """Shorten a float, and write any other number in full."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _label(escaped: list[str]) -> str:
    """Quote lines that are escaped as XML, whose entities Graphviz decodes. Each is set left."""
    return '"' + "".join(line.replace("\\", "\\\\") + "\\l" for line in escaped) + '"'
