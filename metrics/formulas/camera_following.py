import math
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from pydantic import Field

from worldatlas.metrics.camera_moves import MOVES, instructions, reading
from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Metric, Pixels, Positive, Score, Share, Terms
from worldatlas.metrics.features.base import Feature, columns
from worldatlas.metrics.features.camera import CameraSteps
from worldatlas.metrics.maths import mean

# A turn counts for less than a shift, as pushing past a wall also bends the flow a little.
_TURN_WEIGHT = 0.2
_PARALLAX_SHARE = 0.3
_TURN_SHARE = 0.25


class CameraFollowing(Metric):
    id = "camera_following"
    dimension = "control"
    reads = ("camera_path", "prompt")
    preprocessing = "lk-tracks"
    axes = {"asked": None}
    curve = "shift_x"
    formulas = (
        r"\hat m(a, b) = \operatorname{move}\Bigl(\sum_{t=a+1}^{b} (u_t,\ v_t,\ z_t,\ k_t,\ p_t)\Bigr)",
        r"\mathrm{raw} = \max_{1 = t_0 < \dots < t_K = T} \ "
        r"\frac{1}{K} \sum_{j=1}^{K} c\bigl(m_j,\ \hat m(t_{j-1}, t_j)\bigr)",
        r"\mathrm{score} = \mathrm{raw} \cdot \frac{1}{T-1} \sum_{t=2}^{T} q_t",
    )

    # Splitting the clip among the instructions takes time that grows with the square of this.
    frames: int = Field(24, ge=2, le=240)
    track_side: Pixels = 384
    least_motion: Positive = 0.02
    field_of_view: float = Field(60, gt=5, lt=150)
    near_miss: Share = 0.5

    def applies(self, case: Case) -> bool:
        return bool(instructions(case.camera_path, case.prompt))

    def case_values(self, case: Case) -> list[Any]:
        asked = reading(case.camera_path, case.prompt)
        return [asked.moves, asked.by_lens]

    def features(self, case: Case) -> Mapping[str, Feature]:
        return {"steps": CameraSteps(self.track_side)}

    def terms(self, found: Found, case: Case) -> Terms:
        asked = instructions(case.camera_path, case.prompt)
        return {**columns(found["steps"]), "asked": [MOVES.index(move) for move in asked]}

    def reduce(self, terms: Terms) -> Score:
        asked = [MOVES[int(code)] for code in terms["asked"]]
        steps = len(terms["tracked"])
        lengths = map(math.hypot, terms["shift_x"], terms["shift_y"], (zoom / 2 for zoom in terms["zoom"]))
        series = [*(terms[name] for name in ("shift_x", "shift_y", "zoom", "keystone", "parallax")), lengths]
        totals = [list(accumulate(values, initial=0.0)) for values in series]

        def seen(start: int, end: int) -> tuple[str, ...]:
            *motion, length = (total[end] - total[start] for total in totals)
            # A camera that goes and comes back has no net motion, yet is not fixed.
            held = length < 2 * self.least_motion * (end - start) / steps
            return self._moves(*motion) or (("fixed",) if held else ())

        whole = seen(0, steps)
        shortest = max(1, steps // (3 * len(asked)))
        best = {0: 0.0}  # the most credit for the instructions so far, by the step where the last one ends
        for number, move in enumerate(asked, 1):
            ends = [steps] if number == len(asked) else range(number * shortest, steps)
            best = {
                end: max(credits)
                for end in ends
                if (
                    credits := [
                        got + self._credit(move, seen(at, end)) for at, got in best.items() if at + shortest <= end
                    ]
                )
            }
        never_moved = whole == ("fixed",) and set(asked) != {"fixed"}
        raw = 0.0 if never_moved else best.get(steps, 0.0) / len(asked)
        return Score(raw, raw * mean(terms["tracked"]), " / ".join(whole) or None)

    def _moves(self, shift_x: float, shift_y: float, zoom: float, keystone: float, parallax: float) -> tuple[str, ...]:
        """The moves that this much flow could be."""
        # The turn, as the shift that it alone would cause.
        turn = keystone / (2 * math.tan(math.radians(self.field_of_view / 2))) ** 2
        orbit = "orbit_right" if turn > 0 else "orbit_left"
        sideways = max(abs(shift_x), _TURN_WEIGHT * abs(turn))
        largest = max(sideways, abs(shift_y), abs(zoom) / 2)
        if largest < self.least_motion:
            # A slow orbit holds the picture in place, and shows only as a turn together with parallax.
            return (orbit,) if min(abs(turn), parallax) >= self.least_motion else ()
        if largest > sideways:
            if largest == abs(shift_y):
                return ("tilt_up" if shift_y > 0 else "tilt_down",)
            return ("push_in" if zoom > 0 else "pull_out",)
        deep = parallax > _PARALLAX_SHARE * max(abs(shift_x), abs(turn))
        turned = abs(turn) > _TURN_SHARE * abs(shift_x)
        # An orbit travels one way and turns the other, so the picture shifts less than its turn alone would make it.
        if turned and shift_x / turn < (1.3 if deep else 0.3):
            return (orbit,)
        side = "left" if shift_x > 0 else "right"
        if turned != deep:
            return (f"pan_{side}" if turned else f"move_{side}",)
        return f"pan_{side}", f"move_{side}"

    def _credit(self, asked: str, seen: tuple[str, ...]) -> float:
        if asked in seen:
            return 1.0
        same_side = asked.endswith(("left", "right")) and any(
            move.split("_")[-1] == asked.split("_")[1] for move in seen
        )
        return self.near_miss * same_side
