"""One file for each metric. Files that start with an underscore hold what several share."""
