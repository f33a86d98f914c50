"""Checks on every video. They are stored and audited like metrics, and give a verdict in place of a column."""
