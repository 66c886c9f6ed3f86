"""What a search needs from its host: limits, progress, memory, threads and the cache."""

from time import time

IMPORTED_AT = time()  # A source file edited since may differ from the code that is running.
