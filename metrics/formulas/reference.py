"""What all metrics against a reference video share, and the two that compare its pixels directly."""

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.base import Receiver
from worldatlas.metrics.features.reference_pairs import PairMeasure, ReferencePairs
from worldatlas.metrics.matching.reference import Pairing
from worldatlas.metrics.matching.similarity import psnr, ssim
from worldatlas.metrics.maths import clip, mean


def reference_axes(*per_frame: str, figures: tuple[str, ...] = ()) -> dict[str, str | None]:
    plain = dict.fromkeys([*figures, "reference_ends", "view"])
    return dict.fromkeys(per_frame, "frame") | plain


class ReferenceMetric(Metric):
    """A metric against the case's reference video.

    Which frames it compares depends on the reference, so its term `frame` names them, and `indices` does not.
    """

    reads = ("reference_video", "input_image")
    preprocessing = "shared-view-reference-size"

    pairing: Pairing = "auto"

    def receiver(self, pairs: ReferencePairs) -> Receiver:
        raise NotImplementedError

    def own_terms(self, found: Found) -> Terms:
        return {self.id: found["received"]}

    def applies(self, case: Case) -> bool:
        return bool(case.reference_video)

    def features(self, case: Case) -> Features:
        pairs = ReferencePairs(case.reference_video, case.input_video, case.input_image, self.pairing, self.frames)
        receiver = self.receiver(pairs)
        return {"compared": receiver.sender, "received": receiver}

    def terms(self, found: Found, case: Case) -> Terms:
        reference_frame_of, view = found["compared"]
        frames = list(reference_frame_of)
        ends = [reference_frame_of[frames[0]], reference_frame_of[frames[-1]]]
        named = {"frame": frames} if "frame" in self.axes.values() else {"ends": [frames[0], frames[-1]]}
        return self.own_terms(found) | named | {"reference_ends": ends, "view": [view]}

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation()
        term, better = next(iter(self.better.items()))
        values = video.terms[term]
        worst, at = video.worst(values, better)
        if worst == values[0]:
            return Explanation([Finding("apart_from_start", at=at, worst=worst)])
        return Explanation([Finding("departs", at=at, start=video.moment(values, 0), first=values[0], worst=worst)])


class Psnr(ReferenceMetric):
    id = "psnr"
    revision = 3
    axes = reference_axes("psnr")
    unit = "dB"
    better = {"psnr": "higher"}
    formulas = (
        r"p_t = -10 \log_{10}\max\Bigl(\operatorname{mean}\bigl((I_t - R_t)^2\bigr) / 255^2,\ 10^{-8}\Bigr)",
        r"\mathrm{score} = \frac{1}{T} \sum_{t=1}^{T} \operatorname{clip}\Bigl(\frac{p_t}{p_{\max}},\ 0,\ 1\Bigr)",
    )

    max_db: Positive = 50

    def receiver(self, pairs: ReferencePairs) -> PairMeasure:
        return PairMeasure(pairs, psnr)

    def reduce(self, terms: Terms) -> Score:
        # Clipped frame by frame, or one copied frame at 80 dB would pay for several bad ones.
        return Score(mean(terms["psnr"]), mean([clip(decibels / self.max_db) for decibels in terms["psnr"]]))


class Ssim(ReferenceMetric):
    id = "ssim"
    revision = 3
    axes = reference_axes("ssim")
    better = {"ssim": "higher"}
    formulas = (
        r"\operatorname{SSIM}(x, y) = \operatorname{mean} \frac{(2 \mu_x \mu_y + c_1)(2 \sigma_{xy} + c_2)}"
        r"{(\mu_x^2 + \mu_y^2 + c_1)(\sigma_x^2 + \sigma_y^2 + c_2)}",
        r"\mathrm{score} = \operatorname{clip}\Bigl(\frac{1}{T}"
        r" \sum_{t=1}^{T} \operatorname{SSIM}(I_t, R_t),\ 0,\ 1\Bigr)",
    )

    def receiver(self, pairs: ReferencePairs) -> PairMeasure:
        return PairMeasure(pairs, ssim)

    def reduce(self, terms: Terms) -> Score:
        raw = mean(terms["ssim"])
        return Score(raw, clip(raw))
