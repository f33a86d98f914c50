"""Drafting a benchmark's cases and patterns from the files that its user already has."""
