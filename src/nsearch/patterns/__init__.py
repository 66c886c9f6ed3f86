"""Heuristics for any puzzle: pattern databases from abstractions, and the maximum of several."""

from nsearch.patterns.abstraction import pattern_database
from nsearch.patterns.combining import maximum

__all__ = ["maximum", "pattern_database"]
