"""Holds searches to one of the two speeds."""

from unittest.mock import patch

from nsearch import solve
from nsearch.api import runner
from nsearch.engine import switch


def interpreted(*arguments, **options):
    """Call `solve` as if the puzzle had no compiled form."""
    with patch.object(runner, "compiled_form", lambda task: None):
        found = solve(*arguments, **options)
    assert not found.stats.compiled
    return found


def compiled(*arguments, **options):
    """Call `solve` as if compiling had been earned already."""
    with patch.object(switch, "LOADING_SECONDS", 0):
        found = solve(*arguments, **options)
    assert found.stats.compiled or not found.moves
    return found
