"""Examining published sites: recomputing one, and explaining how two differ."""
