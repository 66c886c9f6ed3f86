"""Self-contained SVG. It knows no puzzle; `drawing` has the public names."""
