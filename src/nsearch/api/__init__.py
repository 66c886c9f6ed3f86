"""One file for each public call. They turn what users pass into a problem and an algorithm."""
