"""Reading camera instructions out of prompts, in English and Chinese."""
