"""Each name in the reference of 0.1.0 can be imported from the module that it was listed under."""

import importlib

import pytest

RELEASED = {
    "nsearch": """solve solve_many all_solutions layers compare prepare scramble scrambles AnyOf
        Trace Step Solution Stats SearchError Unsolvable LimitReached Board State __version__""",
    "nsearch.protocols": """State Reversible Rankable Listable KnowsReachability HasHeuristic
        HasGoal""",
    "nsearch.frontiers": "Frontier Node Heap Buckets Fifo Beam Deepening",
    "nsearch.visited": "Visited HashChain CantorSet SortedTable Bounded rank unrank",
    "nsearch.puzzles.tiles": """read_boards read_goal write_moves read_moves apply_moves NOTATIONS
        verify WrongMoves ShapeUnknown""",
    "nsearch.puzzles": """PermutationPuzzle Arrangement cycles pocket_cube topspin Pancakes Hanoi
        WeightedBoard swapped flipped replaced""",
    "nsearch.patterns": "pattern_database maximum",
    "nsearch.errors": "NotCompiledWarning Unsolvable",
    "nsearch.testing": """check_heuristic Report Fault Counterexample assert_admissible
        assert_consistent compare_heuristics HeuristicComparison check_state check_frontier
        check_visited exact_distance exact_distances boards boards_with_distance reachable_states
        neighbouring_pairs transitions""",
    "nsearch.drawing": "board_svg solution_svg SearchTree",
    "nsearch.tables": "folder stored clear",
}


@pytest.mark.parametrize("module", RELEASED)
def test_released_names_are_where_they_were(module):
    imported = importlib.import_module(module)
    assert [name for name in RELEASED[module].split() if not hasattr(imported, name)] == []
