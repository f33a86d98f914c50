import math
from typing import Any

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Positive, Score, Terms
from worldatlas.metrics.explanation import Curve, Explanation, Finding, ScoredVideo, Threshold
from worldatlas.metrics.features.base import columns
from worldatlas.metrics.features.persistence import ASSUMED_FPS, Flicker, Persistence
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.networks.catalogue import DINOV2, Weights
from worldatlas.metrics.prompts.changes import asked_changes
from worldatlas.metrics.sampling import Timeline, frame_indices

# For each fault, the measure at which it costs nothing, and that at which it costs all.
_SIMILARITY = (0.7, 0.4)
_JUMP = (0.15, 0.35)
_FADING = (0.7, 1.4)
_FLICKER = (0.03, 0.2)


class ScenePersistence(Metric):
    id = "scene_persistence"
    credit = "other"
    reads = ("prompt",)
    preprocessing = "dinov2-bilinear-252-154"
    curve = "similarity"
    better = {"similarity": "higher", "to_previous": "higher", "fading": "lower", "flicker": "lower"}
    min_gap = 0.2
    tolerance = 0.02
    formulas = (
        r"s = \tfrac{1}{2} \bigl(\operatorname{mean}_t s_t + \min_t s_t\bigr), \qquad "
        r"j = \max_t \bigl(\min(p_{t-1},\ p_{t+1}) - p_t\bigr)",
        r"d = \max_t d_t, \qquad f = \operatorname{mean}_t f_t, \qquad "
        r"R(x) = \operatorname{clip}\Bigl(\frac{x - b}{a - b},\ 0,\ 1\Bigr)",
        r"\mathrm{score} = \min\bigl(R(s),\ R(j),\ R(d),\ R(f)\bigr)",
    )

    weights: str = DINOV2
    per_second: Positive = 2
    window: Positive = 3

    def applies(self, case: Case) -> bool:
        return not asked_changes(case.prompt).transformation

    def case_values(self, case: Case) -> list[Any]:
        return list(asked_changes(case.prompt))

    def networks(self) -> tuple[Weights]:
        return (Weights("dinov2_patches", self.weights),)

    def indices(self, timeline: Timeline, case: Case) -> list[int]:
        at_that_rate = round(self.per_second * timeline.frame_count / (timeline.fps or ASSUMED_FPS))
        return frame_indices(timeline.frame_count, "all" if self.frames == "all" else max(self.frames, at_that_rate))

    def features(self, case: Case) -> Features:
        cuts = asked_changes(case.prompt).cuts
        return {"comparisons": Persistence(*self.networks(), self.window, cuts), "flicker": Flicker()}

    def terms(self, found: Found, case: Case) -> Terms:
        terms, asked = columns(found["comparisons"]), asked_changes(case.prompt)
        terms["flicker"] = found["flicker"]
        left_out = [*(["fading", "flicker"] if asked.light else []), *([] if asked.cuts else ["asked_cut"])]
        return {name: [round(float(x), 4) for x in values] for name, values in terms.items() if name not in left_out}

    def reduce(self, terms: Terms) -> Score:
        similarity = _similarity(terms)
        kept = {  # what each fault leaves of the score, by its verdict
            "fades": _kept(max(terms.get("fading", [0])), *_FADING),
            "jumps": _kept(max(_jumps(terms)), *_JUMP),
            "flickers": _kept(mean(terms.get("flicker", [0])), *_FLICKER),
            "changes": _kept(similarity, *_SIMILARITY),
        }
        fault = min(kept, key=kept.__getitem__)  # a tie goes to the first, which says most
        return Score(similarity, kept[fault], fault if kept[fault] < 1 else None)

    def explain(self, video: ScoredVideo) -> Explanation:
        terms = video.terms
        drawn = {"similarity": _within_shots(terms, terms["similarity"])} if "asked_cut" in terms else {}
        threshold = Threshold("similarity", _SIMILARITY[0], "same_scene")
        if video.verdict == "fades":
            fading, at = video.highest(terms["fading"])
            return Explanation([Finding("faded", at=at, percent=round(100 * math.exp(-fading)))], "fading")
        if video.verdict == "flickers":
            flicker, at = video.highest(terms["flicker"])
            return Explanation([Finding("flickered", at=at, percent=round(100 * math.expm1(flicker)))], "flicker")
        if video.verdict == "jumps":
            _, at = video.highest(_jumps(terms))
            return Explanation([Finding("jumped", at=at)], "to_previous", span=(0, 1))
        similarity, at = video.lowest(terms["similarity"])
        findings = [Finding("changed", at=at, similarity=similarity)] if video.verdict else []
        return Explanation(findings, threshold=threshold, span=(0, 1), drawn=drawn)


def _within_shots(terms: Terms, values: list[float]) -> Curve:
    """The values, with a gap at each cut that was asked for."""
    if (cuts := terms.get("asked_cut")) is None:
        return values
    return [None if is_cut else value for value, is_cut in zip(values, cuts, strict=True)]


def _similarity(terms: Terms) -> float:
    """The worst moment counts as much as all the rest: once a scene has turned to fog, the fog persists."""
    similarities = [value for value in _within_shots(terms, terms["similarity"]) if value is not None] or [1]
    return (mean(similarities) + min(similarities)) / 2


def _jumps(terms: Terms) -> list[float]:
    """How much more the picture changes in each step than in the steps on either side; 0 where cuts are asked."""
    steps = terms["to_previous"]
    if "asked_cut" in terms or len(steps) < 2:
        return [0]
    padded = [1, *steps, 1]
    around = zip(padded, steps, padded[2:], strict=False)
    return [(before if before < after else after) - step for before, step, after in around]  # `min` is slow


def _kept(measure: float, harmless: float, fatal: float) -> float:
    return clip((measure - fatal) / (harmless - fatal))
