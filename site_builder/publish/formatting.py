"""How a figure is written. The table, its tooltips and charts, the evidence page and every export go through here."""

from collections.abc import Sequence

NOTHING = "–"
DECIMALS = 2


def figure(value: float, decimals: int = DECIMALS) -> str:
    return f"{value:z.{decimals}f}"


def signed(value: float) -> str:
    return f"{value:+z.{DECIMALS}f}"


def interval(ends: tuple[float, float], decimals: int = DECIMALS, between: str = "–") -> str:
    return between.join(figure(end, decimals) for end in ends)


def rank_range(ranks: tuple[int, int] | None) -> str:
    """Blank where the rank is certain, or there is none."""
    return f"{ranks[0]}–{ranks[1]}" if ranks and ranks[0] < ranks[1] else ""


def with_and(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
