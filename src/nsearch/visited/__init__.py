"""What has been reached, and at what cost. Each class follows the `Visited` protocol."""

from nsearch.protocols import Visited
from nsearch.visited.bounded import Bounded
from nsearch.visited.cantor import CantorSet, rank, unrank
from nsearch.visited.hash_chain import HashChain
from nsearch.visited.sorted_table import SortedTable

__all__ = ["Bounded", "CantorSet", "HashChain", "SortedTable", "Visited", "rank", "unrank"]
