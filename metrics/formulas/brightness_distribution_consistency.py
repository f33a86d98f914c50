from typing import Self

from pydantic import Field, model_validator

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Rate, Score, Steepness, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.pixels import GreyShares
from worldatlas.metrics.maths import clip, cosine, decayed_mean, percents, steepened

_TONES = ("dark", "mid", "bright")


class BrightnessDistributionConsistency(Metric):
    id = "brightness_distribution_consistency"
    axes = {"first_tones": None, "worst_tones": None}
    better = {"to_first": "higher"}
    preprocessing = "grey"
    formulas = (
        r"S(a, b) = \frac{a \cdot b}{\lVert a \rVert \, \lVert b \rVert}",
        r"U(x) = \frac{e^{\lambda x} - 1}{e^{\lambda} - 1}",
        r"w_t = \frac{e^{-\alpha (t-1)}}{\sum_{k=2}^{T} e^{-\alpha (k-1)}}",
        r"\mathrm{score} = \sum_{t=2}^{T} w_t \, U\bigl(S(b_t, b_1)\bigr)",
    )

    mid_from: int = Field(85, ge=1, le=255)
    bright_from: int = Field(170, ge=1, le=255)
    steepness: Steepness = 4
    decay: Rate = 0.05

    @model_validator(mode="after")
    def _edges_rise(self) -> Self:
        if self.mid_from >= self.bright_from:
            raise ValueError("mid_from must be below bright_from")
        return self

    def features(self, case: Case) -> Features:
        return {"shares": GreyShares(self.mid_from, self.bright_from)}

    def terms(self, found: Found, case: Case) -> Terms:
        first, *later = found["shares"]
        similarities = [cosine(shares, first) for shares in later]
        worst = later[similarities.index(min(similarities))]
        return {"to_first": similarities, "first_tones": percents(first), "worst_tones": percents(worst)}

    def reduce(self, terms: Terms) -> Score:
        raw = decayed_mean(steepened(terms["to_first"], self.steepness), self.decay)
        return Score(raw, clip(raw))

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0, 1))
        if "worst_tones" not in video.terms:
            return super().explain(video)
        first, worst = video.terms["first_tones"], video.terms["worst_tones"]
        dark, mid, bright = gains = [now - before for before, now in zip(first, worst, strict=True)]
        if dark * bright > 0 and abs(bright - dark) < abs(mid) / 2:
            way = "flatter" if mid > 0 else "harsher"
        else:
            way = "brighter" if bright > dark else "darker"
        tone, (_, at) = gains.index(max(gains)), video.lowest(video.terms["to_first"])
        finding = Finding("shifts", at=at, way=way, tones=_TONES[tone], before=first[tone], now=worst[tone])
        return Explanation([finding], span=(0, 1))
