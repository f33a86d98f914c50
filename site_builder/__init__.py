"""Turns evidence into tables, example pairs and pages, and holds the command line."""
