"""Decoded frames as the RGB pictures that a player shows. HDR, whether PQ or HLG, becomes 8-bit BT.709."""

from functools import cache

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorPrimaries, ColorTrc, Interpolation, VideoReformatter

from worldatlas.metrics.media.images import check_size, over_black

# swscale's default conversion gives other pixels on other processors.
_BITEXACT = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT | Interpolation.BITEXACT
# From these, planar RGB has the very pixels of packed RGB, and swscale makes it twice as fast.
_SAME_WHEN_PLANAR = frozenset({"yuv420p", "yuvj420p", "yuv422p", "yuv444p", "yuv420p10le"})
_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
_REFERENCE_WHITE_NITS = 203  # ITU-R BT.2408
_PEAK = 1000 / _REFERENCE_WHITE_NITS
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


class Converter:
    """Converts one stream's frames. Every picture has the size and orientation of the first frame."""

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame) -> None:
        self.width = max(1, round(first.width * (stream.sample_aspect_ratio or 1)))
        self.height = first.height
        check_size(self.width, self.height)
        self.reformatter = VideoReformatter()
        side_data = first.side_data.get("DISPLAYMATRIX")
        display_matrix = np.frombuffer(bytes(side_data), np.int32).reshape(3, 3) if side_data else np.eye(3)
        # Its corner tells where the stored x and y axes point on the screen.
        (x_to_x, x_to_y), (y_to_x, y_to_y) = display_matrix[:2, :2].tolist()
        self.transposed = abs(x_to_y) > abs(x_to_x)
        across, down = (y_to_x, x_to_y) if self.transposed else (x_to_x, y_to_y)
        self.column_step = -1 if across < 0 else 1
        self.row_step = -1 if down < 0 else 1

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        picture = self._rgb(frame)
        if self.transposed:
            picture = picture.swapaxes(0, 1)
        return np.ascontiguousarray(picture[:: self.row_step, :: self.column_step])

    def _rgb(self, frame: av.VideoFrame) -> np.ndarray:
        # PyAV 19 refuses chroma that does not split into two fields, as in interlaced 4:2:0 of 486 rows.
        if frame.interlaced_frame and any(plane.height % 2 for plane in frame.planes):
            frame = _progressive(frame)
        if frame.color_trc in _HDR:
            return tone_map(
                self._converted(frame, "gbrp16le").to_ndarray(),  # swscale garbles packed 16-bit RGB under our flags
                hybrid_log_gamma=frame.color_trc == ColorTrc.ARIB_STD_B67,
                wide_gamut=frame.color_primaries != ColorPrimaries.BT709,
            )
        if has_alpha(frame):
            return over_black(self._converted(frame, "rgba").to_ndarray())
        # The two differ at an odd number of rows, and swscale converts each field of an interlaced frame on its own.
        has_even_rows = frame.height % (4 if frame.interlaced_frame else 2) == 0
        if frame.format.name in _SAME_WHEN_PLANAR and frame.height == self.height and has_even_rows:
            planar = self._converted(frame, "gbrp")
            green, blue, red = (plane_rows(plane)[:, : plane.width] for plane in planar.planes)
            return cv2.merge([red, green, blue])  # the same as `to_ndarray`, in a tenth of the time
        return self._converted(frame, "rgb24").to_ndarray()

    def _converted(self, frame: av.VideoFrame, layout: str) -> av.VideoFrame:
        return self.reformatter.reformat(frame, self.width, self.height, layout, interpolation=_BITEXACT, threads=1)


def plane_rows(plane: VideoPlane) -> np.ndarray:
    """A view of its bytes, with any padding at the end of each row."""
    return np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, plane.line_size)


def _progressive(frame: av.VideoFrame) -> av.VideoFrame:
    copy = av.VideoFrame(frame.width, frame.height, frame.format.name)
    for tag in ("colorspace", "color_range", "color_trc", "color_primaries"):
        setattr(copy, tag, getattr(frame, tag))
    for target, source in zip(copy.planes, frame.planes, strict=True):
        row_bytes = min(target.line_size, source.line_size)
        plane_rows(target)[:, :row_bytes] = plane_rows(source)[:, :row_bytes]
    return copy


def has_alpha(frame: av.VideoFrame) -> bool:
    return frame.format.has_palette or any(component.is_alpha for component in frame.format.components)


@cache
def _light(hybrid_log_gamma: bool) -> np.ndarray:
    """Each 16-bit code's light, where 1 is reference white; the curves are those of ITU-R BT.2100."""
    signal = np.linspace(0, 1, 65536)
    nits = _hlg_nits(signal) if hybrid_log_gamma else _pq_nits(signal)
    return (nits / _REFERENCE_WHITE_NITS).astype(np.float32)


def _hlg_nits(signal: np.ndarray) -> np.ndarray:
    """The HLG curve, on a display of 1,000 nits. The constants have the standard's names."""
    a, b, c, gamma = 0.17883277, 0.28466892, 0.55991073, 1.2
    shadows = signal**2 / 3
    highlights = (np.exp((signal - c) / a) + b) / 12
    return 1000 * np.where(signal <= 0.5, shadows, highlights) ** gamma


def _pq_nits(signal: np.ndarray) -> np.ndarray:
    """The PQ curve. The constants have the standard's names."""
    m1, m2, c1, c2, c3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
    root = signal ** (1 / m2)
    return 10000 * (np.maximum(root - c1, 0) / (c2 - c3 * root)) ** (1 / m1)


def tone_map(rgb48: np.ndarray, hybrid_log_gamma: bool, wide_gamut: bool) -> np.ndarray:
    light = _light(hybrid_log_gamma)[rgb48]
    if wide_gamut:
        light = np.maximum(cv2.transform(light, _BT2020_TO_BT709), 0)
    # Reinhard's curve, on the brightest channel so that hues stay.
    brightest = light.max(axis=2, keepdims=True)
    light *= (1 + brightest / _PEAK**2) / (1 + brightest)
    return np.rint(255 * np.minimum(light, 1) ** (1 / 2.4)).astype(np.uint8)
