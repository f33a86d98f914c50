"""Users' arrays as frames: RGB, uint8, height x width x 3. The caller's data is never written to.

NumPy arrays, torch tensors, PIL images and lists of them are taken. A fault is an InputError that begins with `name`.
"""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from PIL import Image

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.media.images import to_rgb

Clip = Sequence[np.ndarray] | np.ndarray

# Resizing and decoders overshoot 0..1 a little. More than this is another range.
_OVERSHOOT = 0.05
_CHANNELS = (3, 1)


def to_frames(clip: Any, name: str = "frames", layout: str | None = None) -> Clip:
    """One clip, THWC or TCHW unless `layout` says otherwise. A list stays a list, as its frames may differ in size."""
    axes = _axes(layout)
    if isinstance(clip, list | tuple):
        if axes and axes[0] != "T":
            raise InputError(f"{name}: a list holds frames, so its layout begins with T, not {axes}")
        return [to_picture(frame, name, layout) for frame in clip]
    array = to_numpy(clip, name)
    if array.ndim != 4:
        raise InputError(f"{name}: a clip has four axes, THWC or TCHW, but this has the shape {array.shape}")
    return _pixels(_channels_last(array, axes or _infer_axes(array.shape, name), name), name)


def to_picture(picture: Any, name: str = "input_image", layout: str | None = None) -> np.ndarray:
    """One picture, HWC or CHW. `layout` may be that of a clip."""
    if isinstance(picture, Image.Image):
        return to_rgb(picture)
    array = to_numpy(picture, name)
    if array.ndim != 3:
        raise InputError(f"{name}: a picture has three axes, HWC or CHW, but this has the shape {array.shape}")
    axes = _axes(layout).replace("T", "") or _infer_axes(array.shape, name)
    return _pixels(_channels_last(array, axes, name), name)


def axis_count(value: Any) -> int:
    """3 for a picture, 4 for a clip or a batch of pictures, 5 for a batch of clips. A list counts as an axis."""
    if isinstance(value, Image.Image):
        return 3
    if isinstance(value, list | tuple):
        return 1 + axis_count(value[0]) if value else 4
    return getattr(value, "ndim", 0)


def _axes(layout: str | None) -> str:
    """The order of a clip's axes; blank if it is to be inferred."""
    axes = str(layout or "").upper().removeprefix("B")
    if layout and sorted(axes) != sorted("THWC"):
        raise InputError(f"layout: {layout!r} should order the letters T, H, W and C, as 'TCHW' and 'BCTHW' do")
    return axes


def to_numpy(value: Any, name: str) -> np.ndarray:
    torch = sys.modules.get("torch")  # whoever holds a tensor has imported it
    if torch and isinstance(value, torch.Tensor):
        tensor = value.detach().cpu()
        is_narrow = tensor.is_floating_point() and tensor.element_size() < 4  # NumPy has no bfloat16
        return (tensor.float() if is_narrow else tensor).numpy()
    if not (hasattr(value, "__array__") or isinstance(value, Iterable)) or isinstance(value, str | bytes):
        raise InputError(f"{name}: should be an array, a tensor or a list of frames, not {type(value).__name__}")
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError(f"{name}: its rows differ in length") from None


def _infer_axes(shape: tuple[int, ...], name: str) -> str:
    time = "T" if len(shape) == 4 else ""
    last, first = f"{time}HWC", f"{time}CHW"
    for channels in _CHANNELS:
        if shape[-1] == shape[-3] == channels:
            raise InputError(f"{name}: the shape {shape} may be {last} or {first}; pass layout='THWC' or 'TCHW'")
        if shape[-1] == channels:
            return last
        if shape[-3] == channels:
            return first
    hint = "if channels come before time, pass layout='CTHW'" if time and shape[0] == 3 else "pass RGB, without alpha"
    raise InputError(f"{name}: the shape {shape} has 3 channels neither as {last} nor as {first}; {hint}")


def _channels_last(array: np.ndarray, axes: str, name: str) -> np.ndarray:
    ordered = array.transpose([axes.index(axis) for axis in "THWC" if axis in axes])
    if ordered.shape[-1] not in _CHANNELS:
        raise InputError(f"{name}: as {axes}, the shape {array.shape} has {ordered.shape[-1]} channels; pass 3, RGB")
    if not ordered.size:
        raise InputError(f"{name}: the shape {array.shape} holds no pixels")
    return ordered


def _pixels(array: np.ndarray, name: str) -> np.ndarray:
    """The array as read-only uint8 RGB. One that is uint8 already is not copied."""
    if array.dtype.kind == "f":
        _check_range(float(array.min()), float(array.max()), name)
        levels = np.empty(array.shape, np.uint8)
        for index, part in enumerate(array):  # in parts, as a float copy of a whole clip is large
            levels[index] = np.rint(part.astype(np.float32).clip(0, 1) * 255)
        array = levels
    elif array.dtype != np.uint8:
        raise InputError(f"{name}: pass uint8 in 0..255 or floats in 0..1, not {array.dtype}")
    return np.broadcast_to(array, (*array.shape[:-1], 3))


def _check_range(low: float, high: float, name: str) -> None:
    if not np.isfinite([low, high]).all():
        raise InputError(f"{name}: holds NaN or infinity; pass floats in 0..1")
    if low < -_OVERSHOOT:
        remedy = "for -1..1 pass (x + 1) / 2, and for overshoot x.clip(0, 1)"
    elif high > 1 + _OVERSHOOT:
        remedy = "for 0..255 pass x / 255 or uint8, and for overshoot x.clip(0, 1)"
    else:
        return
    raise InputError(f"{name}: floats should lie in 0..1, but these span {low:.3g}..{high:.3g}; {remedy}")
