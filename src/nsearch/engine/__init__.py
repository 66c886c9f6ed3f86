"""The search loop and what drives it. Nothing here knows a puzzle."""
