import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby, pairwise, starmap
from operator import itemgetter, mul
from typing import Any

import numpy as np
from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Positive, Score, Share, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo, Words
from worldatlas.metrics.formulas._motion import MotionMetric, with_gaps
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.motion.model import Motion
from worldatlas.metrics.motion.naming import FLAT, UNCLEAR, Displacement, Moves
from worldatlas.metrics.prompts.camera_moves import MOVES, opposite, reading

Stage = tuple[str, ...]
"""The moves that are asked for at one time."""
_AXES = Displacement._fields
_steps_of = itemgetter(*_AXES)
_AHEAD = ("push_in", "pull_out")
_KINDRED = ("pan", "move"), ("tilt", "move"), ("orbit", "move")
_LEAST_SPEED = 0.2  # of the video's mean speed
_LEAST_SHARE, _FULL_SHARE = 0.25, 0.5  # of the largest move that was not asked for
_DEEP = 0.8
_LEAST_CARRIED = 0.2  # of the tracks, for what moves to be a scene
_LEAST_CARRIED_IN_DOUBT = 0.4  # for a camera to be fixed, where one that moves is nearly as likely
_LEAST_TRACKED = 0.9  # of the steps, for a move to be named


class CameraFollowing(MotionMetric):
    id = "camera_following"
    revision = 6
    dimension = "control"
    reads = ("camera_path", "prompt")
    axes = dict.fromkeys(("asked", "stage", "by_lens", "lens", "flatness", "subject_only", "carried"))
    curve = "pan"
    formulas = (
        r"c(m, a, b) = n_{ab}(m) \cdot \min\Bigl(1,\ \frac{s_{ab}(m)}{s_{\mathrm{full}}}\Bigr)"
        r" \cdot \min\Bigl(1,\ \frac{w_{ab}}{w_{\mathrm{full}}}\Bigr)",
        r"\mathrm{raw} = \max_{1 = t_0 < \dots < t_K = T} \ \frac{1}{K} \sum_{j=1}^{K}"
        r" \operatorname*{mean}_{m \in M_j} c(m,\ t_{j-1},\ t_j)",
        r"\mathrm{score} = \mathrm{raw} \cdot \frac{1}{T-1} \sum_{t=2}^{T} q_t",
    )

    # Splitting the clip among the stages takes time that grows with the square of this.
    frames: int = Field(23, ge=2, le=240)
    least_motion: Positive = 0.02
    full_motion: Positive = 0.08
    full_time: Share = Field(0.8, gt=0)
    field_of_view: float = Field(60, gt=5, lt=150)
    near_miss: Share = 0.5

    def applies(self, case: Case) -> bool:
        return bool(reading(case.camera_path, case.prompt).moves)

    def case_values(self, case: Case) -> list[Any]:
        asked = reading(case.camera_path, case.prompt)
        return [asked.stages, asked.by_lens, *self._tracking_values(case)]

    def terms(self, found: Found, case: Case) -> Terms:
        motion: Motion = found["motion"]
        camera, activity, asked = motion.camera, motion.activity, reading(case.camera_path, case.prompt)
        steps = dict(zip(_AXES, [*np.degrees(camera.turns).T, *camera.travels.T], strict=True))
        speeds = activity.camera_speeds
        return {
            **{axis: [round(run.sum(), 4) for run in self._runs(values)] for axis, values in steps.items()},
            "tracked": self._means(camera.tracked.tolist()),
            "unclear": self._means([step.unclear for step in camera.steps]),
            "moving": self._means(activity.per_step(speeds >= _LEAST_SPEED * speeds.mean())),
            "lens": [round(camera.field_of_view)],
            "flatness": [round(camera.flatness, 2)],
            "subject_only": [float(motion.subject_only.mean() > 0.5)],
            "carried": [round(motion.carried, 2)],
            "asked": [MOVES.index(move) for move in asked.moves],
            "stage": [number for number, stage in enumerate(asked.stages, 1) for _ in stage],
            "by_lens": [asked.by_lens],
        }

    def reduce(self, terms: Terms) -> Score:
        stages, path = _stages(terms), _CameraPath(terms, self)
        earned, ends = _best_split(stages, len(terms["tracked"]), path.credit)
        only_fixed, tracked = stages == (("fixed",),), mean(terms["tracked"])
        seen = ", ".join([move for move, _ in groupby(starmap(path.named, pairwise(ends)))])
        raw = earned / len(stages) if only_fixed or seen != "fixed" else 0.0
        if terms["subject_only"][0]:  # a subject that moves looks the same as a camera that does
            verdict = "fixed" if seen == "fixed" or tracked < _LEAST_TRACKED else f"fixed / {seen}"
            return Score(1, 1, verdict) if only_fixed else Score(raw, raw * tracked, verdict)
        if tracked < _LEAST_TRACKED:
            return Score(raw, raw * tracked, "lost")
        least_carried = _LEAST_CARRIED if seen != "fixed" else _LEAST_CARRIED_IN_DOUBT * mean(terms["unclear"])
        if terms["carried"][0] < least_carried:
            # Water flows past a fixed camera as a scene does past a moving one, so either reading earns a part.
            raw, seen = self.near_miss * (1 if only_fixed else raw), "unknown"
        return Score(raw, raw * tracked, seen)

    def explain(self, video: ScoredVideo) -> Explanation:
        terms, stages = video.terms, _stages(video.terms)
        asked_and_seen, curve, is_as_asked = _compared(stages, video.verdict or "")
        findings = list(asked_and_seen)
        if video.verdict == "unknown":
            findings.append(Finding("not_carried", percent=round(100 * terms["carried"][0])))
        if terms["subject_only"][0]:
            findings.append(Finding("subject_only"))
        elif (tracked := mean(terms["tracked"])) < 1:
            _, at = video.lowest(terms["tracked"])
            findings.append(Finding("lost_at", at=at, percent=round(100 * (1 - tracked))))
        if is_as_asked and round(100 * video.score) < 100:
            findings += _CameraPath(terms, self).shortfalls(stages[0])
        least = math.degrees(self.least_motion) if curve in _AXES[:3] else self.least_motion
        if all(terms["tracked"]):
            return Explanation(findings, curve, span=(-least, least), cumulative=_AXES)
        drawn = {axis: with_gaps(list(accumulate(terms[axis])), terms["tracked"]) for axis in _AXES}
        return Explanation(findings, curve, span=(-least, least), drawn=drawn)


class _CameraPath:
    """The measured path, and what any part of it earns. A part lies between two listed frames."""

    def __init__(self, terms: Terms, metric: CameraFollowing) -> None:
        self._terms, self._metric = terms, metric
        (lens,), (self._flatness,), (self._by_lens,) = terms["lens"], terms["flatness"], terms["by_lens"]
        self._focal = _focal(lens)
        # A wide lens shrinks every move in the picture, though the camera goes just as far.
        focal, degree = max(self._focal, _focal(metric.field_of_view)), math.radians(1)
        self._scales = focal * degree, focal * degree, degree / 2, focal, focal, 1 / 2
        self._steps = _steps_of(terms)
        self._moves: dict[tuple[int, int], Moves] = {}

    def moves(self, start: int, end: int) -> Moves:
        if (moves := self._moves.get((start, end))) is None:
            totals = [sum(steps[start:end]) for steps in self._steps]
            made = Displacement._make(map(mul, self._scales, totals))
            is_unclear = sum(self._terms["unclear"][start:end]) > (end - start) / 2
            moves = self._moves[start, end] = Moves(made, self._flatness, self._focal, is_unclear)
        return moves

    def excursion(self, start: int, end: int) -> float:
        """A camera that goes and comes back has no net motion, yet is not fixed."""
        return self.moves(start, self._farthest(start, end)).largest

    def named(self, start: int, end: int) -> str:
        least, net = self._metric.least_motion, self.moves(start, end)
        if net.largest >= max(least, self._reach(start, end) / 2):  # which spares the search for the farthest frame
            return net.named(least)
        farthest = self._farthest(start, end)
        out = self.moves(start, farthest)
        if net.largest >= max(least, out.largest / 2):
            return net.named(least)
        return ", ".join(filter(None, (out.named(least), self.moves(farthest, end).named(least)))) or "fixed"

    def credit(self, stage: Stage, start: int, end: int) -> float:
        if stage == ("fixed",):
            return clip(3 - 2 * self.excursion(start, end) / self._metric.least_motion)
        moves = self.moves(start, end)
        return mean([self._earned(move, stage, moves) for move in stage]) * self._duration(start, end)

    def shortfalls(self, stage: Stage) -> list[Finding]:
        """Why moves that were seen did not earn full marks."""
        end = len(self._steps[0])
        moves = self.moves(0, end)
        shares = {
            "too_small": min([self._extent(move, moves.size(move, stage)) for move in stage]),
            "too_brief": self._duration(0, end),
            "no_depth": min(map(self._depth, stage)),
        }
        return [Finding(key, percent=round(100 * share)) for key, share in shares.items() if share < 0.995]

    def _reach(self, start: int, end: int) -> float:
        """No move within the part is larger: a move sums at most two axes of each step, so Cauchy-Schwarz bounds it."""
        lengths = [math.hypot(*steps[start:end]) for steps in self._steps]
        return math.sqrt(2 * (end - start)) * math.hypot(*map(mul, self._scales, lengths))

    def _farthest(self, start: int, end: int) -> int:
        axes = zip(self._scales, self._steps, strict=True)
        places = [[scale * total for total in accumulate(steps[start:end], initial=0.0)] for scale, steps in axes]
        distances = list(map(math.hypot, *places))
        return start + distances.index(max(distances))

    def _earned(self, move: str, stage: Stage, moves: Moves) -> float:
        own, near_miss = self._likeness(move, stage, moves), self._metric.near_miss
        if own >= near_miss:
            return own
        # The kin takes the move's place, so that a larger move to the opposite side counts against it.
        others = tuple(other for other in stage if other != move)
        return max([own, *[near_miss * self._likeness(kin, (kin, *others), moves) for kin in _kin(move)]])

    def _likeness(self, move: str, stage: Stage, moves: Moves) -> float:
        if (size := moves.size(move, stage)) < self._metric.least_motion:
            return 0
        rival = moves.largest_except(_with_opposites(stage))
        stands_out = clip((size / max(rival, size) - _LEAST_SHARE) / (_FULL_SHARE - _LEAST_SHARE))
        return stands_out * self._extent(move, size) * self._depth(move)

    def _extent(self, move: str, size: float) -> float:
        """A push is measured by how much the near scene grows, which is twice how far the picture's edge moves."""
        return clip(size * (2 if move in _AHEAD else 1) / self._metric.full_motion)

    def _duration(self, start: int, end: int) -> float:
        return min(1, sum(self._terms["moving"][start:end]) / (end - start) / self._metric.full_time)

    def _depth(self, move: str) -> float:
        """A picture that grows evenly was zoomed into, and the camera went nowhere."""
        if self._by_lens or move not in _AHEAD:
            return 1
        return 1 - (1 - self._metric.near_miss) * clip((self._flatness - _DEEP) / (FLAT - _DEEP))


def _focal(field_of_view: float) -> float:
    return 0.5 / math.tan(math.radians(field_of_view) / 2)


def _stages(terms: Terms) -> tuple[Stage, ...]:
    return _decoded_stages(tuple(terms["stage"]), tuple(terms["asked"]))


@lru_cache(maxsize=4096)  # an audit asks twice for every row
def _decoded_stages(numbers: tuple[float, ...], codes: tuple[float, ...]) -> tuple[Stage, ...]:
    by_stage = groupby(zip(numbers, codes, strict=True), itemgetter(0))
    return tuple(tuple(MOVES[int(code)] for _, code in stage) for _, stage in by_stage)


@cache
def _with_opposites(stage: Stage) -> set[str]:
    return {*stage, *map(opposite, stage)}


@lru_cache(maxsize=4096)
def _compared(stages: tuple[Stage, ...], verdict: str) -> tuple[list[Finding], str, bool]:
    """What was asked and seen, the axis to draw, and whether there is one stage and all its moves were seen."""
    seen = [] if verdict in ("lost", "unknown") else verdict.split(", ")
    findings = [_finding("asked", number, " + ".join(stage)) for number, stage in enumerate(stages)]
    findings += [_finding("seen", number, part) for number, part in enumerate(seen)]
    if any(UNCLEAR in part for part in seen):
        findings.append(Finding("either_side"))
    named = (move for part in (*stages, *map(str.split, seen)) for move in part if move in MOVES[1:])
    is_as_asked = len(stages) == 1 and set(stages[0]) <= set(verdict.split()) - {"fixed"}
    return findings, _axis_of(next(named, "pan_left")), is_as_asked


def _axis_of(move: str) -> str:
    kind, _, side = move.partition("_")
    if kind in _AXES:
        return kind
    return "forward" if move in _AHEAD else "up" if side in ("up", "down") else "right"


@cache
def _kin(move: str) -> list[str]:
    """The other moves to the same side that it is easily taken for."""
    if move == "orbit":
        return ["move_left", "move_right"]
    kind, _, side = move.partition("_")
    return [f"{other}_{side}" for pair in _KINDRED if kind in pair for other in pair if other != kind]


def _finding(key: str, number: int, moves: str) -> Finding:
    """`moves` is written as in a verdict."""
    words = [{"+": "with", "/": "or"}.get(word, word) for word in moves.split()]
    return Finding(f"{key}_next" if number else f"{key}_first", moves=Words(words, "between_words"))


def _best_split(
    stages: Sequence[Stage], steps: int, credit: Callable[[Stage, int, int], float]
) -> tuple[float, list[int]]:
    """The most that any split of the steps earns, and its edges. Each stage gets a third of its even share or more."""
    if len(stages) == 1 and steps:
        return credit(stages[0], 0, steps), [0, steps]
    shortest = max(1, steps // (3 * len(stages)))
    best = {0: (0.0, [0])}  # by the step where the stages so far end
    for number, stage in enumerate(stages, 1):
        before, best = best, {}
        for end in [steps] if number == len(stages) else range(number * shortest, steps):
            splits = [
                (earned + credit(stage, start, end), [*edges, end])
                for start, (earned, edges) in before.items()
                if start + shortest <= end
            ]
            if splits:
                best[end] = max(splits)
    return best.get(steps, (0.0, [0, steps]))
