"""A file for each metric, or family of metrics. Files that start with an underscore hold what several files share."""
