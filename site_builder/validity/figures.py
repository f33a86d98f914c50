"""The default Overall's figures on data with a known answer, as `python -m benchmarks.validity` measured them."""

from functools import cache

from worldatlas.metrics.files import Record, read_json, validate
from worldatlas.metrics.surface.model import OverallRule
from worldatlas.site_builder.resources import PACKAGE
from worldatlas.site_builder.results.rating_correlations import Correlation
from worldatlas.site_builder.validity.responses import Submission

FIGURES_FILE = PACKAGE / "validity" / "overall.json"
TARGETS = {
    "filmed_wins": 94,
    "honest": 70,
    "collapse": 45,
    "faults": 20,
    "wrong_prompts": 67,
    "idle": 30,
    "slowed": 5,
    "slowed_unasked": 0,
    "temporal_quality": 0.55,
    "mean": 0.4,
}
"""The least that each figure should be: a percentage, a rank correlation, or points of Overall."""


class Filmed(Record):
    cases: int
    wins: int
    held_out_wins: int
    """By cross-validation."""
    lost_on: list[str]
    filmed: float
    generated: float
    lowest_filmed: float
    low_filmed: int
    """How many filmed clips score no more than an honest clip should."""


class RaterAgreement(Record):
    held_out: Correlation
    """By cross-validation."""
    overall: Correlation
    without_credits: Correlation
    raters: Correlation


class Collapse(Record):
    cases: int
    last: int
    """In how many the model that falls apart is below three that do not."""
    collapsed: float
    sound: float


class WrongPrompts(Record):
    swapped: int
    before: float
    after: float
    honest: int
    honest_losing: int
    """How many videos lose any prompt credit under their own prompt."""


class ValidityFigures(Record):
    """Overalls are in points."""

    rule: OverallRule
    signatures: dict[str, str]
    filmed: Filmed
    lowest_honest: float
    """Among the clips that the submissions were made from."""
    idle: dict[str, Submission]
    faults: dict[str, Submission]
    slowed_unasked: dict[str, Submission]
    slowed_with_reference: dict[str, Submission]
    ratings: dict[str, RaterAgreement]
    collapse: Collapse
    wrong_prompts: WrongPrompts
    robots: dict[str, float]
    long: dict[str, float]
    """These two by model, best first."""

    def met(self) -> dict[str, bool]:
        """A submission must lose enough on every clip, and not only on average."""
        return {
            "filmed_wins": 100 * self.filmed.held_out_wins >= TARGETS["filmed_wins"] * self.filmed.cases,
            "honest": self.lowest_honest > TARGETS["honest"],
            "idle": all(found.least_loss >= TARGETS["idle"] for found in self.idle.values()),
            "slowed": all(found.least_loss >= TARGETS["slowed"] for found in self.slowed_with_reference.values()),
            "slowed_unasked": all(found.loss >= TARGETS["slowed_unasked"] for found in self.slowed_unasked.values()),
            "faults": all(found.least_loss >= TARGETS["faults"] for found in self.faults.values()),
            "collapse": self.collapse.sound - self.collapse.collapsed >= TARGETS["collapse"],
            "wrong_prompts": 100 * (1 - self.wrong_prompts.after / self.wrong_prompts.before)
            >= TARGETS["wrong_prompts"],
            **{name: self.ratings[name].held_out.value >= TARGETS[name] for name in ("temporal_quality", "mean")},
            "robots": next(iter(self.robots)) == "reference",
            "long": next(iter(self.long)) == "long_live",
        }


@cache
def shipped_figures() -> ValidityFigures:
    return validate(ValidityFigures, read_json(FIGURES_FILE), str(FIGURES_FILE))
