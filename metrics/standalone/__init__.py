"""Scoring videos outside any benchmark, for the Python API and `worldatlas score`."""
