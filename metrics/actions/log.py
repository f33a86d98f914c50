"""A log of actions, and the keys that it holds down in each frame of a video.

As text, it reads `forward 2s, forward+camera_l 1s`, or HY-WorldPlay's `w-31, right-8`.
"""

import json
import re
import unicodedata
from itertools import accumulate
from typing import Literal, NamedTuple

from worldatlas.metrics.actions.keys import key_set, label_of, parse_label
from worldatlas.metrics.limits import MAX_FRAMES
from worldatlas.metrics.sampling import Timeline

ACTION_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".txt", ".npz")
Unit = Literal["seconds", "frames", "latents"]
_NUMBER = r"(?P<number>\d{1,9}(?:\.\d*)?(?:e-\d+)?|\.\d+)"
_UNIT = r"(?:s|secs?|seconds?|秒钟?|(?P<milliseconds>ms|毫秒)|(?P<frames>f|frames?|帧)|(?P<latents>latents?))"
_TIMED = re.compile(rf"(?P<label>\D+?)(?: for)?[ :=]*{_NUMBER} ?{_UNIT}[.。]?")
_IN_LATENTS = re.compile(r"(?P<label>[a-z+_ ]+?) ?- ?(?P<number>\d{1,9})")
_EXAMPLE = "such as 'forward 2s' or 'forward+camera_l 16 frames'"


class Hold(NamedTuple):
    keys: int
    length: float


class ActionLog(NamedTuple):
    holds: tuple[Hold, ...]
    unit: Unit = "frames"
    conditioning_frames: int = 0
    """How many of the log's first frames the model was conditioned on, where the file says so."""

    @property
    def length(self) -> float:
        return sum(hold.length for hold in self.holds)

    def without_latents(self, frames_per_action: int | None) -> "ActionLog":
        if self.unit != "latents":
            return self
        if not frames_per_action:
            raise ValueError(
                "does not say how many frames an action lasts; give `frames_per_action`, as a column of the case or "
                "beside `actions` in JSON (it is 4 for HY-WorldPlay)"
            )
        holds = tuple(Hold(hold.keys, hold.length * frames_per_action) for hold in self.holds)
        return self._replace(holds=holds, unit="frames")

    def steps(self, video: Timeline, duration: float | None = None) -> list[int]:
        """The keys held from each frame to the next. The list outlasts a video that stops early, and ends with the log.

        Nothing is asked beyond `duration`. The video must have a frame rate.
        """
        assert video.fps, "a caller refuses frames without a rate"
        frames_per_unit = video.fps if self.unit == "seconds" else 1
        ends = accumulate(hold.length * frames_per_unit for hold in self.holds)
        steps: list[int] = []
        for hold, end in zip(self.holds, ends, strict=True):
            steps += [hold.keys] * (min(round(end), MAX_FRAMES) - len(steps))
        holds_the_whole_recording = video.frame_count >= len(steps) - 1
        if not holds_the_whole_recording:
            steps = steps[self.conditioning_frames :]
        if duration:
            steps = steps[: max(1, round(duration * video.fps))]
        # With an action for each frame, the last one leads to no frame.
        return steps[:-1] if len(steps) == video.frame_count else steps

    def as_json(self) -> str:
        """All that is read of a file, in a form that reads back the same: WorldAtlas's, wherever that can hold it."""
        mark_time = {"mark_time": self.conditioning_frames} if self.conditioning_frames else {}
        if self.unit == "frames" and self.length <= MAX_FRAMES and all(hold.length % 1 == 0 for hold in self.holds):
            labels = [label_of(hold.keys) for hold in self.holds for _ in range(int(hold.length))]
            return json.dumps({"frame_actions": labels, **mark_time}) + "\n"
        text = ", ".join(f"{label_of(hold.keys)} {hold.length!r} {self.unit}" for hold in self.holds)
        return json.dumps({"actions": text, **mark_time}) + "\n"


def _parts(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).lower()
    parts = (" ".join(part.split()) for part in re.split(r"[,;、\n→]|-?>|\bthen\b", plain))
    return list(filter(None, parts))


def is_timed_text(text: str) -> bool:
    """Whether it starts as timed text does. It may still hold a mistake."""
    return any(_TIMED.fullmatch(part) or _IN_LATENTS.fullmatch(part) for part in _parts(text)[:1])


def parse_timed_text(text: str) -> ActionLog:
    parsed = [_parse_hold(part) for part in _parts(text)]
    holds, units = tuple(hold for hold, _ in parsed), list(dict.fromkeys(unit for _, unit in parsed))
    if len(units) > 1:
        raise ValueError(f"mixes {' and '.join(units)}; use one of them")
    if not any(hold.length for hold in holds):
        raise ValueError("holds no actions")
    return ActionLog(holds, units[0])


def _parse_hold(part: str) -> tuple[Hold, Unit]:
    if found := _IN_LATENTS.fullmatch(part):
        return Hold(key_set(parse_label(found["label"], sides_look=True)), float(found["number"])), "latents"
    if not (found := _TIMED.fullmatch(part)):
        raise ValueError(f"{part[:40]!r} should be keys and how long they are held, {_EXAMPLE}")
    length = float(found["number"]) / (1000 if found["milliseconds"] else 1)
    unit: Unit = "frames" if found["frames"] else "latents" if found["latents"] else "seconds"
    return Hold(key_set(parse_label(found["label"])), length), unit


def parse_frames_per_action(value: object) -> int | None:
    """The setting, from a case's column or a file. A spreadsheet may have made 4 into 4.0."""
    if value in ("", None):
        return None
    if not (found := re.fullmatch(r"([1-9]\d{0,4})(?:\.0*)?", str(value).strip())):
        raise ValueError(f"frames_per_action should be a whole number of 1 or more, not {str(value)[:20]!r}")
    return int(found[1])
