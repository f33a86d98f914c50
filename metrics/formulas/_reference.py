from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.base import Receiver
from worldatlas.metrics.features.reference_pairs import ReferencePairs
from worldatlas.metrics.matching.reference import Pairing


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
        frames, reference_frames, view = found["compared"]
        ends = [reference_frames[0], reference_frames[-1]]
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
