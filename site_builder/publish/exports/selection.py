"""From the words of `worldatlas export` to the tables, columns and videos that they ask for."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from worldatlas.metrics.errors import InputError, require_known
from worldatlas.metrics.surface.model import canonical
from worldatlas.metrics.surface.scoring import Settings, reader_pool
from worldatlas.site_builder.benchmark.columns import column_name
from worldatlas.site_builder.publish.sheet import ExportOptions
from worldatlas.site_builder.results.board import Board, Choice, Table
from worldatlas.site_builder.results.loading import PublishedSite, per_video
from worldatlas.site_builder.results.scores import OVERALL

PARTS, ALL = "parts", "all"
_OF_A_METRIC = ("", "_raw", "_verdict")


class TableSelection:
    """The tables of a built site that a user asks for. Without a filter, they are the published ones."""

    def __init__(self, site: Path, suites: Sequence[str], filters: Sequence[str]) -> None:
        self._site = PublishedSite(site, partial(reader_pool, Settings(), ()))
        self.spec, self._tables = self._site.spec, _named(self._site.tables, suites) if suites else self._site.tables
        self.filters = tuple(map(self._choice, filters))
        if self.filters:
            matching = {name: table for name, table in self._tables.items() if self._cases(table).any()}
            lacking = [name for name in self._tables if name not in matching]
            if not matching or (suites and lacking):
                wanted = ExportOptions(self.filters).filter_text
                raise InputError(f"--filter: no case of {', '.join(lacking)} has {wanted}")
            self._tables = matching

    def tables(self) -> dict[str, Table]:
        if not self.filters:
            return self._tables
        return {
            name: Board(self.spec, self._site.scores(table.suite), table.version).sliced(self._cases(table))
            for name, table in self._tables.items()
        }

    def videos(self, options: ExportOptions) -> Any:
        """A DataFrame with a row for each video."""
        suites = dict.fromkeys(table.suite for table in self._tables.values())
        frame = per_video(self.spec, map(self._site.scores, suites))
        wanted = {
            (table.suite, case.sample_id)
            for table in self._tables.values()
            for case in compress(self.spec.suite(table.suite).cases, self._cases(table))
        }
        frame = frame.loc[[key in wanted for key in zip(frame["suite"], frame["sample_id"], strict=True)]]
        if options.metrics is not None:
            of_metrics = [column.id + suffix for column in self.spec.columns for suffix in _OF_A_METRIC]
            chosen = [name + suffix for name in options.metrics for suffix in _OF_A_METRIC if name + suffix in frame]
            others = [name for name in frame if name not in of_metrics]
            after_overall = others.index(OVERALL) + 1
            frame = frame[[*others[:after_overall], *chosen, *others[after_overall:]]]
        return frame if options.decimals is None else frame.round(options.decimals)

    def metrics(self, names: Sequence[str]) -> tuple[str, ...]:
        """The metrics that these names ask for, in their order. A dimension stands for its metrics."""
        present = {name for table in self._tables.values() for name in table.columns}
        groups: dict[str, list[str]] = {OVERALL: [], PARTS: [], ALL: []}
        for column in (column for column in self.spec.columns if column.id in present):
            groups[ALL].append(column.id)
            groups.setdefault(column.dimension, []).append(column.id)
        groups |= {name: [name] for name in present}
        require_known(map(canonical, names), groups, "--columns: the table has no column")
        return tuple(dict.fromkeys(metric for name in names for metric in groups[canonical(name)]))

    def _cases(self, table: Table) -> np.ndarray:
        suite = self.spec.suite(table.suite)
        matches = [suite.tag_values(tag) == value for tag, value in self.filters]
        return np.all([suite.in_version(table.version), *matches], axis=0)

    def _choice(self, text: str) -> Choice:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"--filter: {text!r} should read tag=value, such as style=photorealistic")
        suites = [self.spec.suite(table.suite) for table in self._tables.values()]
        tag, tags = column_name(name), {tag for suite in suites for tag in suite.filters}
        require_known([tag], tags, "--filter: the site has no tag")
        values = {value for suite in suites for value in suite.tag_values(tag)} - {""}
        require_known([value.strip()], values, f"--filter: no case has {tag} =")
        return Choice(tag, value.strip())


def _named(published: dict[str, Table], names: Sequence[str]) -> dict[str, Table]:
    """A suite's current version answers to <suite>@<version> too."""
    keys = {f"{table.suite}@{table.version}": key for key, table in published.items() if table.version}
    keys |= {key: key for key in published}
    require_known(names, keys, "--suite: the site has no table")
    return {keys[name]: published[keys[name]] for name in names}
