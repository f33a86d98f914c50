import math
from collections.abc import Mapping
from itertools import accumulate

from worldatlas.metrics.camera_moves import instructions, returns_to_start
from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Frames, Pixels, Positive, Score, Terms
from worldatlas.metrics.features.alignment import LastAgainstFirst
from worldatlas.metrics.features.base import Feature
from worldatlas.metrics.features.camera import CameraSteps
from worldatlas.metrics.formulas._aligning import AligningMetric
from worldatlas.metrics.maths import clip


class RevisitConsistency(AligningMetric):
    id = "revisit_consistency"
    dimension = "geometry"
    reads = ("camera_path", "prompt")
    axes = {"overlap": None, "ssim": None}
    formulas = (
        r"D_t = \Bigl\lVert \sum_{k=2}^{t} \bigl(u_k,\ v_k,\ z_k / 2,\ p_k\bigr) \Bigr\rVert",
        r"\mathrm{score} = \bigl[\, \max_t D_t \ge D_{\min} \,\bigr] \cdot o \cdot"
        r" \operatorname{clip}\bigl(\operatorname{SSIM}(H(I_1),\ I_T),\ 0,\ 1\bigr)",
    )

    frames: Frames = 24
    track_side: Pixels = 384
    least_departure: Positive = 0.04

    def applies(self, case: Case) -> bool:
        return returns_to_start(instructions(case.camera_path, case.prompt))

    def features(self, case: Case) -> Mapping[str, Feature]:
        return {"steps": CameraSteps(self.track_side), "ends": LastAgainstFirst(self._aligner())}

    def terms(self, found: Found, case: Case) -> Terms:
        # Parallax has no sign, so it takes that of the turn, as in an orbit; without a turn it is noise or a shift.
        steps = [
            (
                step.shift_x,
                step.shift_y,
                step.zoom / 2,
                math.copysign(min(step.parallax, abs(step.keystone)), step.keystone),
            )
            for step in found["steps"]
        ]
        positions = zip(*(accumulate(axis) for axis in zip(*steps, strict=True)), strict=True)
        distances = [math.hypot(*position) for position in positions]
        return {"from_start": distances, "overlap": [found["ends"].overlap], "ssim": [found["ends"].ssim]}

    def reduce(self, terms: Terms) -> Score:
        (overlap,), (similarity,) = terms["overlap"], terms["ssim"]
        left = max(terms["from_start"]) >= self.least_departure
        return Score(similarity, left * overlap * clip(similarity))
