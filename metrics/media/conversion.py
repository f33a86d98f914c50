"""Decoded frames as the RGB pictures that a player shows."""

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc, Interpolation, VideoReformatter

from worldatlas.metrics.media.hdr import tone_map
from worldatlas.metrics.media.images import check_size, over_black

# swscale's default conversion gives other pixels on other processors.
_BITEXACT = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT | Interpolation.BITEXACT
_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)


class Converter:
    """For one stream. Every picture has the size and orientation of the first frame."""

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame) -> None:
        self.width = max(1, round(first.width * (stream.sample_aspect_ratio or 1)))
        self.height = first.height
        check_size(self.width, self.height)
        self.reformatter = VideoReformatter()
        (x_to_x, x_to_y), (y_to_x, y_to_y) = _orientation(first)
        self.transposed = abs(x_to_y) > abs(x_to_x)
        self.mirrored = (y_to_x if self.transposed else x_to_x) < 0
        self.upside_down = (x_to_y if self.transposed else y_to_y) < 0

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        picture = self._rgb(frame)
        if self.transposed:
            picture = picture.swapaxes(0, 1)
        if self.mirrored:
            picture = picture[:, ::-1]
        if self.upside_down:
            picture = picture[::-1]
        return np.ascontiguousarray(picture)

    def _rgb(self, frame: av.VideoFrame) -> np.ndarray:
        if frame.color_trc in _HDR:
            return tone_map(
                self._pixels(frame, "gbrp16le"),  # planar, as swscale garbles packed 16-bit RGB under our flags
                hybrid_log_gamma=frame.color_trc == ColorTrc.ARIB_STD_B67,
                wide_gamut=frame.color_primaries != ColorPrimaries.BT709,
            )
        if has_alpha(frame):
            return over_black(self._pixels(frame, "rgba"))
        return self._pixels(frame, "rgb24")

    def _pixels(self, frame: av.VideoFrame, layout: str) -> np.ndarray:
        size = self.width, self.height
        return self.reformatter.reformat(frame, *size, layout, interpolation=_BITEXACT, threads=1).to_ndarray()


def has_alpha(frame: av.VideoFrame) -> bool:
    return frame.format.has_palette or any(component.is_alpha for component in frame.format.components)


def _orientation(frame: av.VideoFrame) -> list[list[int]]:
    """Where the stored x and y axes point on the screen: the corner of the 3x3 display matrix."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if not matrix:
        return [[1, 0], [0, 1]]
    return np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2].tolist()
