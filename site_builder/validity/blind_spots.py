"""Where the metrics mislead. One that ignores a fault which it was never meant for does not."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from worldatlas.site_builder.validity.responses import CHANGES, FAULTS, MEANT_FOR, Profile, Response

LARGE_CHANGE = 0.05
# A reader would expect these of the metric's name.
_SUGGESTED_BY_NAME = {"sharpness_retention": "blur"}


class BlindSpots(NamedTuple):
    missed: list[tuple[str, str, Response]]
    """A metric, a fault that it should see and does not see steadily, and its response."""
    rewarded: dict[str, dict[str, Response]]
    """By fault, the metrics whose score it raises."""
    swayed: dict[str, dict[str, Response]]
    """By harmless change, the metrics whose score it moves far."""
    unseen: list[str]
    """Faults that no metric sees."""
    outside_overall: list[str]
    """Faults that some metric sees, and that lower no metric of Overall."""


def blind_spots(profiles: Mapping[str, Profile], of_overall: Collection[str]) -> BlindSpots:
    def responses_to(alteration: str) -> dict[str, Response]:
        return {name: found.responses[alteration] for name, found in profiles.items()}

    expected = [(name, fault) for name, fault in (*MEANT_FOR.items(), *_SUGGESTED_BY_NAME.items()) if name in profiles]
    missed = [
        (name, fault, found) for name, fault in expected if (found := responses_to(fault)[name]).verdict != "sees"
    ]
    spots = BlindSpots(missed, {}, {}, [], [])
    for fault in FAULTS if profiles else ():
        responses = responses_to(fault)
        if rising := {name: found for name, found in responses.items() if found.verdict == "rewards"}:
            spots.rewarded[fault] = rising
        falling = {name for name, found in responses.items() if found.verdict in ("sees", "uneven")}
        if not any(found.verdict == "sees" for found in responses.values()):
            spots.unseen.append(fault)
        elif of_overall and falling.isdisjoint(of_overall):
            spots.outside_overall.append(fault)
    for change in CHANGES:
        if moved := {name: found for name, found in responses_to(change).items() if abs(found.change) >= LARGE_CHANGE}:
            spots.swayed[change] = moved
    return spots
