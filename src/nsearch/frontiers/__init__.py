"""What to expand next. Each class follows the `Frontier` protocol."""

from nsearch.frontiers.beam import Beam
from nsearch.frontiers.deepening import Deepening
from nsearch.frontiers.queues import Buckets, Fifo, Heap
from nsearch.protocols import Frontier, Node

__all__ = ["Beam", "Buckets", "Deepening", "Fifo", "Frontier", "Heap", "Node"]
