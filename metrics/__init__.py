"""The scoring engine: media, then features, then formulas, then evidence."""
