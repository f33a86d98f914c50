"""From evidence to the leaderboard. A build and an audit run this same code, on the same published inputs."""
