"""Example pairs: one case under two models, a higher score beside a lower."""
