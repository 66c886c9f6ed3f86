"""Puzzles that are declared as permutations, and all that follows from the declaration."""
