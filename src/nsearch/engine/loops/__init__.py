"""The three search loops. Each runs as it stands on Python objects, and compiled on packed ones."""
