import math

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.formulas._motion import MotionMetric, with_gaps
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.motion.rigidity import rigidity

_SHORT_STEP_SECONDS = 0.1
_NOTABLE_LOSS = 0.25  # of the score


class SceneRigidity(MotionMetric):
    id = "scene_rigidity"
    revision = 4
    dimension = "geometry"
    curve = "rigid_error"
    better = {"rigid_error": "lower", "kept": "higher", "tracked": "higher"}
    formulas = (
        r"e_t = r_t \Big/ \sqrt{\operatorname{clip}(f_t / b,\ 1,\ n)}",
        r"\mathrm{score} = \frac{1}{T-1} \sum_{t=2}^{T} \frac{q_t \, k_t}{1 + e_t / h}",
    )

    baseline: Positive = 0.001
    most_steps: Positive = 20
    halving_error: Positive = 0.8

    def terms(self, found: Found, case: Case) -> Terms:
        motion = found["motion"]
        steps = rigidity(motion)
        step_seconds = (motion.timeline.duration or 0) / len(steps)
        longest = self.most_steps * max(1, step_seconds / _SHORT_STEP_SECONDS)
        terms: Terms = {"rigid_error": [], "kept": [], "tracked": self._means([step.measured for step in steps])}
        for run in self._runs(steps):
            measured = [step for step in run if step.measured] or run
            # Errors add up like a random walk, so a slowed video would gain unless they are taken per distance.
            errors = [step.error / math.sqrt(clip(step.flow / self.baseline, 1, longest)) for step in measured]
            terms["rigid_error"].append(round(mean(errors), 3))
            terms["kept"].append(round(mean([step.kept for step in measured]), 3))
        return terms

    def reduce(self, terms: Terms) -> Score:
        gaps = list(zip(terms["tracked"], terms["kept"], terms["rigid_error"], strict=True))
        score = mean([tracked * kept / (1 + error / self.halving_error) for tracked, kept, error in gaps])
        if 1 - score < _NOTABLE_LOSS:
            return Score(score, score)
        when_tracked, when_kept = mean(terms["tracked"]), mean([tracked * kept for tracked, kept, _ in gaps])
        losses = {"lost": 1 - when_tracked, "breaks_up": when_tracked - when_kept, "warps": when_kept - score}
        return Score(score, score, max(losses, key=losses.__getitem__))

    def explain(self, video: ScoredVideo) -> Explanation:
        tracked = video.terms["tracked"]
        drawn = {name: with_gaps(video.terms[name], tracked) for name in ("rigid_error", "kept")}
        findings = []
        if any(tracked) and video.verdict != "lost":
            if video.verdict == "breaks_up":
                kept, at = video.lowest(drawn["kept"])
                findings.append(Finding("breaks_up_at", at=at, percent=round(100 * (1 - kept))))
            else:
                error, at = video.highest(drawn["rigid_error"])
                findings.append(Finding("warps_at" if video.verdict else "least_rigid_at", at=at, error=error))
        if min(tracked) < 1:
            findings.append(Finding("lost_at", at=video.lowest(tracked)[1], percent=round(100 * (1 - mean(tracked)))))
        curve = {"lost": "tracked", "breaks_up": "kept"}.get(video.verdict or "", "rigid_error")
        return Explanation(findings, curve, span=(0, 1), drawn=drawn if min(tracked) == 0 else {})
