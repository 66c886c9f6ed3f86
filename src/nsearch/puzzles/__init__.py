"""The puzzles that ship with nsearch."""
