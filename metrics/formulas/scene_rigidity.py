import math

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.formulas._motion import MotionMetric, with_gaps
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.motion.rigidity import plain_share, rigidity

_SHORT_STEP_SECONDS = 0.1
_NOTABLE_LOSS = 0.25
"""Of the score. Sound footage can lose a fifth to compression and to the tracker's noise."""


class SceneRigidity(MotionMetric):
    id = "scene_rigidity"
    revision = 5
    dimension = "geometry"
    curve = "rigid_error"
    axes = {"plain": None}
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
        return terms | {"plain": [round(plain_share(motion), 2)]}

    def reduce(self, terms: Terms) -> Score:
        score, when_tracked = mean(self._by_gap(terms)), mean(terms["tracked"])
        when_kept = mean([tracked * kept for tracked, kept in zip(terms["tracked"], terms["kept"], strict=True)])
        losses = {"lost": 1 - when_tracked, "breaks_up": when_tracked - when_kept, "warps": when_kept - score}
        largest = max(losses, key=losses.__getitem__)
        if losses[largest] < _NOTABLE_LOSS:
            return Score(score, score)
        # Before a plain background, nothing tells a subject that bends from a scene that does.
        return Score(score, score, "deforms" if largest != "lost" and terms["plain"][0] > 0.5 else largest)

    def explain(self, video: ScoredVideo) -> Explanation:
        tracked = video.terms["tracked"]
        drawn = {name: with_gaps(video.terms[name], tracked) for name in ("rigid_error", "kept")}
        findings = []
        if video.verdict == "deforms":
            findings.append(Finding("deforms_at", at=video.lowest(with_gaps(self._by_gap(video.terms), tracked))[1]))
        elif video.verdict == "breaks_up":
            kept, at = video.lowest(drawn["kept"])
            findings.append(Finding("breaks_up_at", at=at, percent=round(100 * (1 - kept))))
        elif any(tracked) and video.verdict != "lost":
            error, at = video.highest(drawn["rigid_error"])
            findings.append(Finding("warps_at" if video.verdict else "least_rigid_at", at=at, error=error))
        if min(tracked) < 1:
            findings.append(Finding("lost_at", at=video.lowest(tracked)[1], percent=round(100 * (1 - mean(tracked)))))
        is_of_error = video.verdict != "breaks_up" and any(video.terms["rigid_error"])
        curve = "tracked" if video.verdict == "lost" else "rigid_error" if is_of_error else "kept"
        return Explanation(findings, curve, span=(0, 1), drawn=drawn if min(tracked) == 0 else {})

    def _by_gap(self, terms: Terms) -> list[float]:
        gaps = zip(terms["tracked"], terms["kept"], terms["rigid_error"], strict=True)
        return [tracked * kept / (1 + error / self.halving_error) for tracked, kept, error in gaps]
