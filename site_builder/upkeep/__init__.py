"""Keeping a benchmark over the years: renaming and removing models, and pruning what is superseded."""
