from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.targets import ReferenceTimeline, VideoTimeline, share_of_reference
from worldatlas.metrics.sampling import Timeline


class LengthCredit(Metric):
    id = "length_credit"
    dimension = "control"
    credit = "other"
    reads = ("duration", "reference_video")
    axes = {"frame_count": None, "frames_asked": None}
    formulas = (r"\mathrm{score} = \min\Bigl(1,\ \frac{N}{\max(N_{\mathrm{asked}} - 1,\ 1)}\Bigr)",)

    least_frames: int = Field(8, ge=2)
    least_fps: Positive = 4

    def indices(self, timeline: Timeline, case: Case) -> list[int]:
        return [0, timeline.frame_count - 1]

    def features(self, case: Case) -> Features:
        if not case.reference_video:
            return {"video": VideoTimeline()}
        return {"video": VideoTimeline(), "reference": ReferenceTimeline(case.reference_video, case.input_video)}

    def terms(self, found: Found, case: Case) -> Terms:
        video: Timeline = found["video"]
        terms = {"frame_count": [float(video.frame_count)]}
        if case.duration:
            terms["frames_asked"] = [case.duration * max(video.fps or 0, self.least_fps)]
        elif reference := found.get("reference"):
            at_least = min(reference.frame_count, (reference.duration or 0) * self.least_fps)
            terms["frames_asked"] = [max(video.frame_count / share_of_reference(video, reference), at_least)]
        return terms

    def reduce(self, terms: Terms) -> Score:
        (count,) = terms["frame_count"]
        (asked,) = terms.get("frames_asked", [self.least_frames + 1])
        # Models differ on whether the input image is a frame, so one is forgiven.
        share = count / max(asked - 1, 1)
        if share >= 1:
            return Score(share, 1)
        return Score(share, share, "too_short" if "frames_asked" in terms else "too_few_frames")

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.score == 1:
            return Explanation()
        (count,), end = video.terms["frame_count"], video.moment(video.frames, len(video.frames) - 1)
        (asked,) = video.terms.get("frames_asked", [self.least_frames])
        return Explanation([Finding("ends_early", at=end, count=count, asked=round(asked))])
