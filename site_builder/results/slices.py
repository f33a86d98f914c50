"""The subsets of cases that a reader can filter a table to."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from worldatlas.metrics.case import Case

FIELDS = ("style", "environment", "scene")
# Every combination is computed at build time, so a field that is nearly an id is not offered.
MOST_VALUES = 40

Choice = tuple[str, ...]
"""A value for each field, blank for any."""


def filters(cases: Sequence[Case]) -> dict[str, list[str]]:
    values = {field: {getattr(case, field) for case in cases} for field in FIELDS}
    return {field: sorted(found - {""}) for field, found in values.items() if 1 < len(found) <= MOST_VALUES}


def slices(cases: Sequence[Case]) -> dict[Choice, np.ndarray]:
    offered = filters(cases)
    members: dict[Choice, np.ndarray] = defaultdict(lambda: np.zeros(len(cases), bool))
    for position, case in enumerate(cases):
        for choice in product(*({"", getattr(case, field) if field in offered else ""} for field in FIELDS)):
            members[choice][position] = True
    return {choice: members[choice] for choice in sorted(members) if any(choice)}
