"""The default Overall's figures on data with a known answer, as `python -m benchmarks.validity` measured them."""

from functools import cache

from worldatlas.metrics.files import Record, read_json, validate
from worldatlas.metrics.surface.model import OverallRule
from worldatlas.site_builder.resources import PACKAGE
from worldatlas.site_builder.results.agreement import Correlation
from worldatlas.site_builder.validity.idling import LEAST_IDLE_LOSS, Submission

FIGURES_FILE = PACKAGE / "validity" / "overall.json"
TARGETS = {
    "filmed_wins": 88,
    "honest": 70,
    "idle": LEAST_IDLE_LOSS,
    "slowed": 5,
    "ratings": 0.4,
    "wrong_way": 10,
}
"""The least that each figure should be: a percentage, a rank correlation, or points of Overall."""


class Filmed(Record):
    cases: int
    wins: int
    lost_on: list[str]
    filmed: float
    generated: float
    lowest_filmed: float
    low_filmed: int
    """How many filmed clips score no more than an honest clip should."""


class Question(Record):
    overall: Correlation
    raters: Correlation


class Figures(Record):
    """Overalls are in points."""

    rule: OverallRule
    signatures: dict[str, str]
    filmed: Filmed
    lowest_honest: float
    """Among the clips that the submissions were made from."""
    idle: dict[str, Submission]
    slowed_unasked: dict[str, Submission]
    slowed_with_reference: dict[str, Submission]
    ratings: dict[str, Question]
    long: dict[str, float]
    demo: dict[str, float]
    """Both by model, best first."""

    def met(self) -> dict[str, bool]:
        """A submission must lose enough on every clip, and not only on average."""
        return {
            "filmed_wins": 100 * self.filmed.wins >= TARGETS["filmed_wins"] * self.filmed.cases,
            "honest": self.lowest_honest > TARGETS["honest"],
            "idle": all(found.least_loss >= TARGETS["idle"] for found in self.idle.values()),
            "slowed": all(found.least_loss >= TARGETS["slowed"] for found in self.slowed_with_reference.values()),
            "ratings": self.ratings["temporal_quality"].overall.value >= TARGETS["ratings"],
            "long": next(iter(self.long)) == "long_live",
            "steady": next(iter(self.demo)) == "steady",
            "wrong_way": self.demo["steady"] - self.demo["wrong_way"] >= TARGETS["wrong_way"],
        }


@cache
def shipped_figures() -> Figures:
    return validate(Figures, read_json(FIGURES_FILE), str(FIGURES_FILE))
