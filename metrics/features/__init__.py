"""Frames to small arrays. With metrics.networks, the only code that touches torch."""
