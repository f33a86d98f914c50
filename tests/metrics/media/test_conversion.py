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
