"""What a search needs from its host: limits, progress, memory, threads and the cache."""
