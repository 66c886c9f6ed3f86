"""The default search for a permutation puzzle, which pays for tables only as it needs them.

Every stage finds the same route: of the shortest, the first in the order of the moves.
"""
