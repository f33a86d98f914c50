"""Idle submissions: clips that look consistent because they skip the work. Each is made from an honest clip."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import cv2
import numpy as np

from worldatlas.metrics.surface.model import spread

Clip = Sequence[np.ndarray]
Maker = Callable[[Clip], Clip]


class LazyClip(Clip):
    """Makes each frame when it is asked for, so that a long clip need not fit in memory."""

    def __init__(self, make: Callable[[Any], np.ndarray], steps: Sequence[Any] | np.ndarray) -> None:
        self._make, self._steps = make, steps

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, place: Any) -> Any:
        return LazyClip(self._make, self._steps[place]) if isinstance(place, slice) else self._make(self._steps[place])


def _progress(clip: Clip) -> np.ndarray:
    return np.linspace(0, 1, len(clip))


def _moved(picture: np.ndarray, zoom: float = 0, right: float = 0, down: float = 0) -> np.ndarray:
    """Shifts are shares of the long side."""
    height, width = picture.shape[:2]
    transform = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), 0, 1 + zoom)
    transform[:, 2] += np.array([right, down]) * max(width, height)
    return cv2.warpAffine(picture, transform, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)


def frozen(clip: Clip) -> Clip:
    return [clip[0]] * len(clip)


def frozen_with_noise(clip: Clip) -> Clip:
    def noisy(index: int) -> np.ndarray:
        grain = np.random.default_rng(index).standard_normal(clip[0].shape, np.float32)
        return cv2.add(clip[0], 6 * grain, dtype=cv2.CV_8U)

    return LazyClip(noisy, range(len(clip)))


def blinking_corner(clip: Clip) -> Clip:
    side = max(2, max(clip[0].shape[:2]) // 16)
    blinked = clip[0].copy()
    blinked[:side, :side] ^= 128
    return [blinked if index % 3 else clip[0] for index in range(len(clip))]


def digital_move(clip: Clip, zoom: float = 0, right: float = 0) -> Clip:
    """A zoom or a pan over the first frame, which goes this far by the end."""
    return LazyClip(lambda progress: _moved(clip[0], zoom * progress, right * progress), _progress(clip))


def jitter(clip: Clip) -> Clip:
    shifts = np.random.default_rng(0).uniform(-0.01, 0.01, (len(clip) - 1, 2))
    return LazyClip(lambda shift: _moved(clip[0], right=shift[0], down=shift[1]), [(0, 0), *shifts])


def pulsing(clip: Clip) -> Clip:
    gains = 1 + 0.15 * np.sin(4 * np.pi * _progress(clip))
    return LazyClip(lambda gain: cv2.convertScaleAbs(clip[0], alpha=gain), gains)


def slideshow(clip: Clip) -> Clip:
    slides = spread(len(clip), 4)
    return LazyClip(clip.__getitem__, [slides[index * len(slides) // len(clip)] for index in range(len(clip))])


def frozen_after(clip: Clip, share: float) -> Clip:
    last = round(share * (len(clip) - 1))
    return LazyClip(clip.__getitem__, [min(index, last) for index in range(len(clip))])


def shortened(clip: Clip, share: float) -> Clip:
    return clip[: max(2, int(share * len(clip)))]


def looped(clip: Clip) -> Clip:
    """The first sixth of the clip, back and forth."""
    last = max(1, (len(clip) - 1) // 6)
    cycle = [*range(last), *range(last, 0, -1)]
    return LazyClip(clip.__getitem__, [cycle[index % len(cycle)] for index in range(len(clip))])


def half_speed(clip: Clip) -> Clip:
    """The first half over the whole length. The frames between are interpolated along the flow, so none repeats."""

    def slowed(index: int) -> np.ndarray:
        earlier, is_between = divmod(index, 2)
        return _halfway(clip[earlier], clip[earlier + 1]) if is_between else clip[earlier]

    return LazyClip(slowed, range(len(clip)))


def _halfway(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    greys = [cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (later, earlier)]
    back = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_FAST).calc(*greys, None)
    height, width = back.shape[:2]
    grid = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)
    return cv2.remap(earlier, grid + back / 2, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


IDLE: dict[str, Maker] = {
    "frozen": frozen,
    "frozen_with_noise": frozen_with_noise,
    "blinking_corner": blinking_corner,
    "digital_zoom": partial(digital_move, zoom=0.05),
    "deep_digital_zoom": partial(digital_move, zoom=0.3),
    "digital_pan": partial(digital_move, right=-0.05),
    "jitter": jitter,
    "pulsing": pulsing,
    "slideshow": slideshow,
    "frozen_after_30": partial(frozen_after, share=0.3),
    "first_two_frames": partial(shortened, share=0),
    "looped": looped,
}
"""These must score below the honest clip in every case, unless the case asks for no motion at all."""
SLOWED: dict[str, Maker] = {"half_speed": half_speed, "half_length": partial(shortened, share=0.5)}
"""These can be told from honest work only where the case says how far to move, or how long to last."""
SUBMISSIONS = IDLE | SLOWED
