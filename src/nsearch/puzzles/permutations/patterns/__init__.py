"""Pattern databases that are derived from the declaration of a permutation puzzle."""
