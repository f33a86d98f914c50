"""Metrics that make one vector of each frame, an embedding or a histogram, and compare the vectors by cosine."""

from itertools import pairwise, product
from statistics import median
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Rate, Score, Steepness, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.embeddings import Embeddings
from worldatlas.metrics.features.pixels import GreyShares, HueShares
from worldatlas.metrics.maths import clip, cosine, decayed_mean, mean, percents, steepened
from worldatlas.metrics.networks.catalogue import CLIP, DINOV2, Weights

_ABRUPT = 0.1  # of similarity, below the video's usual step
_TONES = ("dark", "mid", "bright")
# Seven equal parts of the hue circle, from red.
_HUES = ("red_orange", "yellow_green", "green", "cyan", "blue", "purple", "pink_red")


class CosineMetric(Metric):
    """Its feature `vectors` has one for each frame. Its terms are the curves of cosines that `better` names."""

    def terms(self, found: Found, case: Case) -> Terms:
        vectors = np.asarray(found["vectors"])
        pairs = {"to_first": product(vectors[:1], vectors[1:]), "to_previous": pairwise(vectors)}
        return {name: [cosine(a.tolist(), b.tolist()) for a, b in pairs[name]] for name in self.better}


class HistogramMetric(CosineMetric):
    """The two terms in its `axes` keep the histograms of the first frame and of the frame least like it."""

    def terms(self, found: Found, case: Case) -> Terms:
        cosines = super().terms(found, case)
        first, *later = found["vectors"]
        worst = later[np.argmin(cosines["to_first"])]
        return cosines | dict(zip(self.axes, (percents(first), percents(worst)), strict=True))


class BackgroundConsistency(CosineMetric):
    id = "background_consistency"
    better = {"to_previous": "higher"}
    preprocessing = "clip-bicubic-224"
    min_gap = 0.02
    formulas = (
        r"e_t = \frac{\operatorname{CLIP}(I_t)}{\lVert \operatorname{CLIP}(I_t) \rVert}",
        r"\mathrm{score} = \operatorname{clip}\Bigl(\frac{1}{T-1} \sum_{t=2}^{T} e_{t-1} \cdot e_t,\ 0,\ 1\Bigr)",
    )

    weights: str = CLIP

    def networks(self) -> tuple[Weights]:
        return (Weights("clip_image", self.weights),)

    def features(self, case: Case) -> Features:
        return {"vectors": Embeddings(*self.networks())}

    def reduce(self, terms: Terms) -> Score:
        raw = mean(terms["to_previous"])
        return Score(raw, clip(raw))

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0.8, 1))
        steps = video.terms["to_previous"]
        (least, at), usual = video.lowest(steps), median(steps)
        key = "abrupt" if usual - least > _ABRUPT else "gradual"
        return Explanation([Finding(key, at=at, start=video.before(at), least=least, usual=usual)], span=(0.8, 1))


class SubjectConsistency(CosineMetric):
    id = "subject_consistency"
    better = {"to_first": "higher", "to_previous": "higher"}
    preprocessing = "dinov2-bicubic-256-224"
    formulas = (
        r"e_t = \frac{\operatorname{DINOv2}(I_t)}{\lVert \operatorname{DINOv2}(I_t) \rVert}",
        r"\mathrm{score} = \frac{1}{T-1} \sum_{t=2}^{T}"
        r" \frac{\max(0,\ e_t \cdot e_1) + \max(0,\ e_t \cdot e_{t-1})}{2}",
    )

    weights: str = DINOV2

    def networks(self) -> tuple[Weights]:
        return (Weights("dinov2", self.weights),)

    def features(self, case: Case) -> Features:
        return {"vectors": Embeddings(*self.networks(), short_side=256)}

    def reduce(self, terms: Terms) -> Score:
        similarities = terms["to_first"] + terms["to_previous"]
        return Score(mean(similarities), mean([clip(similarity) for similarity in similarities]))

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0, 1))
        least, at = video.lowest(video.terms["to_first"])
        step, step_at = video.lowest(video.terms["to_previous"])
        findings = [
            Finding("unlike_first", at=at, least=least),
            Finding("largest_step", at=step_at, start=video.before(step_at), least=step),
        ]
        return Explanation(findings, span=(0, 1))


class BrightnessDistributionConsistency(HistogramMetric):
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
        return {"vectors": GreyShares(self.mid_from, self.bright_from)}

    def reduce(self, terms: Terms) -> Score:
        raw = decayed_mean(steepened(terms["to_first"], self.steepness), self.decay)
        return Score(raw, clip(raw))

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0, 1))
        if "worst_tones" not in video.terms:  # older evidence lacks the histograms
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


class ColorTemperatureConstraint(HistogramMetric):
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
        return {"vectors": HueShares(self.bins)}

    def reduce(self, terms: Terms) -> Score:
        pairs = zip(terms["to_first"], terms["to_previous"], strict=True)
        similarities = [(first + previous) / 2 for first, previous in pairs]
        raw = decayed_mean(steepened(similarities, self.steepness), self.decay)
        return Score(raw, clip(raw))

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0, 1))
        if "worst_hues" not in video.terms:  # older evidence lacks the histograms
            return super().explain(video)
        first, worst = video.terms["first_hues"], video.terms["worst_hues"]
        _, at = video.lowest(video.terms["to_first"])
        if len(set(worst)) == 1 and len(set(first)) > 1:
            return Explanation([Finding("colourless", at=at)], span=(0, 1))
        gains = [now - before for before, now in zip(first, worst, strict=True)]
        gained = gains.index(max(gains))
        hue = _HUES[int((gained + 0.5) * len(_HUES) / self.bins)]
        return Explanation([Finding("shifts", at=at, hue=hue, before=first[gained], now=worst[gained])], span=(0, 1))
