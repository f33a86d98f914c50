"""Wording that messages about a benchmark folder share."""

from collections.abc import Sequence


def some(names: Sequence[object], shown: int = 5) -> str:
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(map(str, names[:shown])) + more


def shortened(text: str, most: int = 60) -> str:
    """On one line, and in quotes."""
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= most else f'"{line[:most]}..."'
