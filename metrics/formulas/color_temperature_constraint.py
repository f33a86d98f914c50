from itertools import pairwise

from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Rate, Score, Steepness, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.pixels import HueShares
from worldatlas.metrics.maths import clip, cosine, decayed_mean, percents, steepened

# Seven equal parts of the hue circle, from red.
_HUES = ("red_orange", "yellow_green", "green", "cyan", "blue", "purple", "pink_red")


class ColorTemperatureConstraint(Metric):
    id = "color_temperature_constraint"
    axes = {"first_hues": None, "worst_hues": None}
    better = {"to_first": "higher", "to_previous": "higher"}
    preprocessing = "hsv"
    formulas = (
        r"S(a, b) = \frac{a \cdot b}{\lVert a \rVert \, \lVert b \rVert}",
        r"U(x) = \frac{e^{\lambda x} - 1}{e^{\lambda} - 1}",
        r"w_t = \frac{e^{-\beta (t-1)}}{\sum_{k=2}^{T} e^{-\beta (k-1)}}",
        r"\mathrm{score} = \sum_{t=2}^{T} w_t \, U\Bigl(\frac{S(h_t, h_1) + S(h_t, h_{t-1})}{2}\Bigr)",
    )

    bins: int = Field(7, ge=2, le=180)
    steepness: Steepness = 4
    decay: Rate = 0.1

    def features(self, case: Case) -> Features:
        return {"hues": HueShares(self.bins)}

    def terms(self, found: Found, case: Case) -> Terms:
        hues = found["hues"]
        to_first = [cosine(later, hues[0]) for later in hues[1:]]
        return {
            "to_first": to_first,
            "to_previous": [cosine(earlier, later) for earlier, later in pairwise(hues)],
            "first_hues": percents(hues[0]),
            "worst_hues": percents(hues[1 + to_first.index(min(to_first))]),
        }

    def reduce(self, terms: Terms) -> Score:
        pairs = zip(terms["to_first"], terms["to_previous"], strict=True)
        similarities = [(first + previous) / 2 for first, previous in pairs]
        raw = decayed_mean(steepened(similarities, self.steepness), self.decay)
        return Score(raw, clip(raw))

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0, 1))
        if "worst_hues" not in video.terms:
            return super().explain(video)
        first, worst = video.terms["first_hues"], video.terms["worst_hues"]
        _, at = video.lowest(video.terms["to_first"])
        if len(set(worst)) == 1 and len(set(first)) > 1:
            return Explanation([Finding("colourless", at=at)], span=(0, 1))
        gains = [now - before for before, now in zip(first, worst, strict=True)]
        gained = gains.index(max(gains))
        hue = _HUES[int((gained + 0.5) * len(_HUES) / self.bins)]
        return Explanation([Finding("shifts", at=at, hue=hue, before=first[gained], now=worst[gained])], span=(0, 1))
