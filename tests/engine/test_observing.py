"""Observers, the trace and `compare`."""

from collections import Counter
from io import StringIO

import pytest
from reference import PRESETS, Graph, solve_graph

from nsearch import AnyOf, Board, Trace, compare, solve

# h(A) = 4 is admissible but inconsistent, so B is closed and then opened again.
GRAPH = Graph(("S", "A", 1), ("S", "B", 3), ("A", "S", 1), ("A", "B", 1), ("B", "G", 3))


def estimate(state):
    return 4 if state == "A" else 0


def trace(algorithm, **options):
    file = StringIO()
    solve_graph(GRAPH, "S", "G", algorithm, heuristic=estimate, observer=Trace(file, **options))
    return file.getvalue()


def test_each_step_comes_with_the_open_and_closed_sets():
    seen = []

    def observer(step):
        seen.append((step.kind, step.state, step.g, step.h, step.f, step.open, dict(step.closed)))

    solve_graph(GRAPH, "S", "G", "a*", heuristic=estimate, observer=observer)
    assert seen == [
        ("expanded", "S", 0, 0, 0, {}, {"S": 0}),
        ("generated", "A", 1, 4, 5, {"A": 1}, {"S": 0}),
        ("generated", "B", 3, 0, 3, {"A": 1, "B": 3}, {"S": 0}),
        ("expanded", "B", 3, 0, 3, {"A": 1}, {"S": 0, "B": 3}),
        ("generated", "G", 6, 0, 6, {"A": 1, "G": 6}, {"S": 0, "B": 3}),
        ("expanded", "A", 1, 4, 5, {"G": 6}, {"S": 0, "B": 3, "A": 1}),
        ("already-closed", "S", 2, 0, 2, {"G": 6}, {"S": 0, "B": 3, "A": 1}),
        ("cheaper-route", "B", 2, 0, 2, {"B": 2, "G": 6}, {"S": 0, "A": 1}),
        ("expanded", "B", 2, 0, 2, {"G": 6}, {"S": 0, "A": 1, "B": 2}),
        ("cheaper-route", "G", 5, 0, 5, {"G": 5}, {"S": 0, "A": 1, "B": 2}),
        ("goal", "G", 5, 0, 5, {}, {"S": 0, "A": 1, "B": 2}),
    ]


@pytest.mark.parametrize("algorithm", PRESETS)
def test_an_observer_sees_all_the_work_and_changes_none(algorithm):
    steps, start = [], Board("4 1 2/5 0 3").after("U")
    watched = solve(start, None, algorithm, observer=steps.append, **PRESETS[algorithm])
    assert watched == solve(start, None, algorithm, **PRESETS[algorithm])
    kinds = Counter(step.kind for step in steps)
    children = [step for step in steps if step.parent is not None]
    assert kinds["expanded"] == watched.stats.expanded
    assert kinds["new-bound"] == watched.stats.iterations
    assert len(children) == watched.stats.generated
    for step in children:
        before, after = (step.state, step.parent) if step.backward else (step.parent, step.state)
        assert before.after(step.move) == after
    assert [step.g for step in steps if step.kind == "goal"][-1] == watched.cost


def test_a_route_is_called_cheaper_only_if_it_is():
    steps, diamond = [], Graph(*((a, b, 1) for a, b in ["SA", "SB", "AC", "BA", "CD", "DG"]))
    solve_graph(diamond, "S", "G", "enhanced-ida*", table_size=1, observer=steps.append)
    kinds = [step.kind for step in steps if step.state == "A" and step.parent]
    assert "cheaper-route" not in kinds
    assert kinds.count("generated") > sum(step.kind == "new-bound" for step in steps)


def test_the_trace():
    assert trace("bfs", shown=2).splitlines()[-9:] == [
        "  open: 'B'",
        "  closed: 'S', 'A'",
        "  2 -> 'S'  g=2 h=0 f=2  already closed",
        "  3 -> 'B'  g=2 h=0 f=2  already open",
        "expand 'B'  g=1 h=0 f=1",
        "  open: -",
        "  closed: 'S', 'A' and 1 more",
        "  4 -> 'G'  g=2 h=0 f=2  generated",
        "goal 'G'  g=2 h=0 f=2",
    ]


def test_the_trace_shows_bounds_and_sides():
    bounds = [line for line in trace("ida*").splitlines() if line.startswith("bound")]
    assert bounds == ["bound 0", "bound 3", "bound 5"]
    assert "expand backward 'G'" in trace("bidirectional-bfs")
    assert "4 <- 'B'" in trace("bidirectional-bfs")


def test_compare_sums_up_each_configuration():
    starts = ["165420738", "123456708"]
    table = compare(iter([*starts, "213456780"]), configurations=["a*", "bfs"])
    for algorithm in ("a*", "bfs"):
        stats, row = [solve(start, None, algorithm).stats for start in starts], table[algorithm]
        assert row.cost == 7
        assert row.expanded == sum(each.expanded for each in stats)
        assert row.stored == max(each.stored for each in stats)
    heads, first, _ = repr(table).splitlines()
    assert heads.split()[:3] == ["solved", "mean", "cost"]
    assert first.split()[:3] == ["a*", "2/3", "7"]


def test_compare_takes_labelled_and_shared_options():
    configurations = {"free": {}, "held": {"max_nodes": 1}}
    table = compare(AnyOf("S", "A"), "G", configurations, successors=GRAPH.successors)
    assert [(row.label, row.cost) for row in table.rows] == [("free", 4), ("held", None)]
    assert table["held"].expanded == 1


def test_compare_keeps_to_a_shared_algorithm():
    assert [row.label for row in compare("165420738", algorithm="greedy").rows] == ["greedy"]


def test_compare_raises_a_mistake():
    for configurations in {"weight": 2}, [{"weight": 2}]:
        with pytest.raises(TypeError, match="labels with options"):
            compare("165420738", configurations=configurations)
    with pytest.raises(ValueError, match="unknown algorithm"):
        compare("165420738", configurations=["a*", "b*"])
    with pytest.raises(ZeroDivisionError):
        compare("165420738", heuristic=lambda board: 1 / 0)
