"""The parts of `check`, one job each."""
