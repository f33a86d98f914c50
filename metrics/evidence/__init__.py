"""What was measured on each video, kept as sorted JSONL that diffs and merges in git."""
