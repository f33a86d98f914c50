"""Whether later frames stay as sharp as the first, by Sobel gradients and BRISQUE."""

import math
from statistics import median
from typing import Literal, Self

from pydantic import Field, model_validator

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Positive, Rate, Score, Share, Terms
from worldatlas.metrics.explanation import Curve, Explanation, Finding, ScoredVideo, Threshold
from worldatlas.metrics.features.brisque import Brisque, PiqBrisque
from worldatlas.metrics.features.pixels import Sobel
from worldatlas.metrics.maths import clip, cosine, decayed_mean, mean
from worldatlas.metrics.networks.catalogue import Weights

# Gradient sums are never negative, so no real cosine of them is.
UNDEFINED = -1.0


class SharpnessMetric(Metric):
    """A metric of Sobel gradients and BRISQUE."""

    preprocessing = "grey-sobel3"
    tolerance = 0.003

    brisque: Literal["opencv", "piq"] = "opencv"
    brisque_bad: float = Field(80, ge=0, le=100)
    dead_zone: float = Field(0.001, ge=0)
    weights: str = ""

    @model_validator(mode="after")
    def _regressor_is_named(self) -> Self:
        if (self.brisque == "piq") != bool(self.weights):
            raise ValueError("`brisque: piq` and `weights`, the path of piq's brisque_svm_weights.pt, go together")
        return self

    def networks(self) -> tuple[Weights, ...]:
        return (Weights("brisque_piq", self.weights),) if self.brisque == "piq" else ()

    def features(self, case: Case) -> Features:
        brisque = PiqBrisque(*self.networks()) if self.brisque == "piq" else Brisque(self.dead_zone)
        return {"gradients": Sobel(), "brisque": brisque}

    def _brisque(self, found: Found) -> list[float]:
        return [self.brisque_bad if math.isnan(value) else value for value in found["brisque"]]

    def _measured_brisque(self, terms: Terms) -> Curve:
        """The BRISQUE curve, with a gap for each frame that was too flat to be fitted."""
        return [None if value == self.brisque_bad else value for value in terms["brisque"]]


class SharpnessRetention(SharpnessMetric):
    id = "sharpness_retention"
    curve = "brisque"
    better = {"brisque": "lower", "gradient_cosine": "higher"}
    formulas = (
        r"g_t = \Bigl(\sum \lvert G_x \rvert,\ \sum \lvert G_y \rvert\Bigr)",
        r"s_t = \frac{g_t \cdot g_1}{\lVert g_t \rVert \, \lVert g_1 \rVert}",
        r"\tau = \operatorname{clip}(n_1 + m,\ \tau_{\min},\ \tau_{\max})",
        r"M_t = \begin{cases} 0 & g_t = 0 \ \lor\ g_1 = 0 \\[4pt] s_t & \lnot B_t \ \land\ n_t < \tau \\[4pt]"
        r" \operatorname{clip}(1 - s_t,\ 0,\ c) & B_t \ \lor\ n_t \ge \tau \end{cases}",
        r"w_t = \frac{e^{-\alpha (t-1)}}{\sum_{j=2}^{T} e^{-\alpha (j-1)}}",
        r"\mathrm{score} = \sum_{t=2}^{T} w_t \, \frac{\ln(1 + k M_t)}{\ln(1 + k)}",
    )

    tau_margin: float = 10
    tau_min: float = 50
    tau_max: float = 75
    breaker_frames: int = Field(5, ge=1)
    noisy_cap: Share = 0.2
    log_gain: Positive = 12
    decay: Rate = 0.05

    def terms(self, found: Found, case: Case) -> Terms:
        first, *later = (gradient.sums for gradient in found["gradients"])
        cosines = [cosine(sums, first) if any(sums) and any(first) else UNDEFINED for sums in later]
        return {"gradient_cosine": cosines, "brisque": self._brisque(found)}

    def reduce(self, terms: Terms) -> Score:
        first, *later = terms["brisque"]
        tau = self._tau(first)
        run = int(first > tau)
        tripped, retained = run >= self.breaker_frames, []
        for similarity, brisque in zip(terms["gradient_cosine"], later, strict=True):
            run = run + 1 if brisque > tau else 0
            tripped = tripped or run >= self.breaker_frames
            if similarity == UNDEFINED:
                kept = 0.0
            elif tripped or brisque >= tau:
                kept = clip(1 - similarity, 0, self.noisy_cap)
            else:
                kept = similarity
            retained.append(math.log1p(self.log_gain * kept))
        raw = decayed_mean(retained, self.decay) / math.log1p(self.log_gain)
        return Score(raw, clip(raw))

    def explain(self, video: ScoredVideo) -> Explanation:
        first, *later = video.terms["brisque"]
        tau, cosines = self._tau(first), video.terms["gradient_cosine"]
        threshold = Threshold("brisque", round(tau, 1), "degraded_from")
        degraded = [position for position, brisque in enumerate(later) if brisque >= tau]
        if video.is_nearly_perfect and not degraded:
            return Explanation([Finding("not_degraded")], threshold=threshold)
        if UNDEFINED in cosines:
            finding = Finding("blank", at=video.moment(cosines, cosines.index(UNDEFINED)))
        elif degraded:
            key, at = "poor_start" if first >= tau else "degraded", video.moment(later, degraded[0])
            finding = Finding(key, at=at, first=first, now=later[degraded[0]], count=len(degraded), frames=len(later))
        else:
            finding = Finding("edges_turn", at=video.lowest(cosines)[1])
        drawn = {
            "brisque": self._measured_brisque(video.terms),
            "gradient_cosine": [None if cosine == UNDEFINED else cosine for cosine in cosines],
        }
        return Explanation([finding], "gradient_cosine" if finding.key == "edges_turn" else "", threshold, drawn=drawn)

    def _tau(self, first_brisque: float) -> float:
        """The BRISQUE from which a frame counts as degraded."""
        return clip(first_brisque + self.tau_margin, self.tau_min, self.tau_max)


class SharpnessEnergyRetention(SharpnessMetric):
    id = "sharpness_energy_retention"
    better = {"energy": "higher", "brisque": "lower"}
    formulas = (
        r"E_t = \operatorname{mean}\bigl(G_x^2 + G_y^2\bigr), \qquad E_0 = \operatorname{median}(E_1, \dots, E_K)",
        r"Q = \operatorname{clip}\Bigl(\frac{n_{\max} - \bar n}{\Delta},\ 0,\ 1\Bigr)",
        r"\mathrm{score} = \frac{Q}{T - K} \sum_{t=K+1}^{T} \min\Bigl(1, \frac{E_t}{E_0}\Bigr)",
    )

    baseline_frames: int = Field(2, ge=1)
    least_energy: float = Field(1e-5, ge=0)
    brisque_max: float = 80
    brisque_span: Positive = 50

    def terms(self, found: Found, case: Case) -> Terms:
        return {"energy": [gradient.energy for gradient in found["gradients"]], "brisque": self._brisque(found)}

    def reduce(self, terms: Terms) -> Score:
        if not (ratios := self._energy_ratios(terms)):
            return Score(0.0, 0.0)
        return Score(mean(ratios), self._quality(terms) * _share_kept(ratios))

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0,))
        if not (ratios := self._energy_ratios(video.terms)):
            return Explanation([Finding("no_edges")])
        quality, kept = self._quality(video.terms), _share_kept(ratios)
        if kept < quality:
            least, at = video.lowest(ratios)
            return Explanation([Finding("edges_fade", at=at, left=round(100 * least))], span=(0,))
        brisques = video.terms["brisque"]
        _, at = video.highest(brisques)
        finding = Finding("poor_quality", at=at, brisque=mean(brisques), factor=round(quality, 2))
        threshold = Threshold("brisque", self.brisque_max - self.brisque_span, "costs_above")
        return Explanation([finding], "brisque", threshold, drawn={"brisque": self._measured_brisque(video.terms)})

    def _energy_ratios(self, terms: Terms) -> list[float]:
        """Each later frame's energy over the opening frames'. The list is empty where those have no edges."""
        energies = terms["energy"]
        opening = min(self.baseline_frames, len(energies) - 1)
        baseline = median(energies[:opening])
        return [energy / baseline for energy in energies[opening:]] if baseline > self.least_energy else []

    def _quality(self, terms: Terms) -> float:
        return clip((self.brisque_max - mean(terms["brisque"])) / self.brisque_span)


def _share_kept(ratios: list[float]) -> float:
    """Edges that grow make up for none that fade."""
    return mean([ratio if ratio < 1 else 1.0 for ratio in ratios])
