"""The path of a video's camera: corners are tracked, PoseLib gives a first path, and bundle adjustment refines it."""
