"""What a user can choose about an export."""

from dataclasses import dataclass

from worldatlas.site_builder.results.board import Table
from worldatlas.site_builder.results.slices import Choice


@dataclass(frozen=True)
class Options:
    filters: tuple[Choice, ...] = ()
    """Those that the tables were made under."""
    metrics: tuple[str, ...] | None = None
    """By default, all."""
    parts: bool = True
    decimals: int | None = None
    intervals: bool = False

    def columns_of(self, table: Table) -> list[str]:
        return table.columns if self.metrics is None else [name for name in self.metrics if name in table.columns]

    @property
    def filter_text(self) -> str:
        return " and ".join(f"{tag} = {value}" for tag, value in self.filters)
