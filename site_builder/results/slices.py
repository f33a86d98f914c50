"""The subsets of cases that a reader can filter a table to: one value of one tag."""

from typing import NamedTuple

import numpy as np

from worldatlas.site_builder.results.spec import Suite

# Every slice is ranked at build time, so a tag that is nearly an id is not offered.
MOST_VALUES = 40


class Choice(NamedTuple):
    tag: str
    value: str


def slices(suite: Suite, counted: np.ndarray) -> dict[Choice, np.ndarray]:
    """For each choice, which of the counted cases it holds."""
    members: dict[Choice, np.ndarray] = {}
    for tag in suite.filters if suite.models else ():
        column = np.array([str(case.column(tag) or "") for case in suite.cases], object)
        values = set(column[counted])
        if 1 < len(values) <= MOST_VALUES:
            members |= {Choice(tag, value): (column == value) & counted for value in sorted(values - {""})}
    return members
