"""Lists, queues and hash tables of packed states, which compiled code can use."""
