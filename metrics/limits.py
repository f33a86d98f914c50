"""Limits on input, set above real use, so that a runaway file gets a quick refusal."""

MAX_PIXELS = 8192 * 4352
MAX_FRAMES = 100_000
MAX_ROWS = 1_000_000
MAX_NESTING = 32
MAX_CONFIG_BYTES = 1 << 20
MAX_FILE_BYTES = 512 << 20
MAX_BUNDLE_BYTES = 512 << 20
MAX_NAME_BYTES = 200
