"""Which frames, and which part of the picture, two videos or images share."""
