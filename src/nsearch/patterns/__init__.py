"""Pattern databases: building them, looking them up and storing them."""

from nsearch.patterns.abstraction import pattern_database
from nsearch.patterns.combining import maximum

__all__ = ["maximum", "pattern_database"]
