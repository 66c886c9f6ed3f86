"""Sliding-tile puzzles of any shape."""
