"""Reading a benchmark folder."""
