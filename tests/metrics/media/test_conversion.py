"""The quicker, planar way to RGB gives the pixels that every signature names."""

from itertools import product
from types import SimpleNamespace

import av
import numpy as np
import pytest

from worldatlas.metrics.media import conversion


@pytest.mark.parametrize("pixel_format", sorted(conversion._SAME_WHEN_PLANAR))
def test_planar_rgb_has_the_pixels_of_packed_rgb(pixel_format):
    random = np.random.default_rng(0)
    sizes, matrices, ranges, aspects = [(2, 2), (131, 98), (34, 17)], [1, 2, 9], [1, 2], [1, 1.3]
    for size, matrix, colour_range, aspect in product(sizes, matrices, ranges, aspects):
        frame = av.VideoFrame(*size, pixel_format)
        frame.colorspace, frame.color_range = matrix, colour_range
        bits = frame.format.components[0].bits
        sample = np.dtype(np.uint8 if bits == 8 else np.uint16)
        for plane in frame.planes:
            plane.update(random.integers(0, 1 << bits, plane.buffer_size // sample.itemsize, sample).tobytes())
        convert = conversion.Converter(SimpleNamespace(sample_aspect_ratio=aspect), frame)
        packed = frame.reformat(convert.width, convert.height, "rgb24", interpolation=conversion._BITEXACT, threads=1)
        assert np.array_equal(convert(frame), packed.to_ndarray())


@pytest.mark.parametrize(
    ("pixel_format", "height", "by_field"), [("yuv420p", 48, True), ("yuv422p", 54, True), ("yuv420p", 54, False)]
)
def test_an_interlaced_frame_is_converted_by_field_where_its_chroma_splits_in_two(pixel_format, height, by_field):
    encoder = av.CodecContext.create("mpeg2video", "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.framerate = 64, height, pixel_format, 25
    encoder.options = {"flags": "+ildct+ilme"}
    noise = av.VideoFrame.from_ndarray(np.random.default_rng(0).integers(0, 256, (height, 64, 3), np.uint8))
    decoder = av.CodecContext.create("mpeg2video", "r")
    (packet,) = [*encoder.encode(noise), *encoder.encode()]
    (frame,) = [*decoder.decode(packet), *decoder.decode()]
    assert frame.interlaced_frame
    expected = frame if by_field else av.VideoFrame.from_ndarray(frame.to_ndarray(), format=pixel_format)
    packed = expected.reformat(format="rgb24", interpolation=conversion._BITEXACT, threads=1)
    convert = conversion.Converter(SimpleNamespace(sample_aspect_ratio=1), frame)
    assert np.array_equal(convert(frame), packed.to_ndarray())
