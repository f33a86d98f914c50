"""`make bench`. Every speed is a ratio to something timed in the same run, or a wall time on stated hardware."""
