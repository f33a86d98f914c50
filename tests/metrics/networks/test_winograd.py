"""Winograd's convolution, against torch's direct one."""

import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from worldatlas.metrics.networks.winograd import Winograd


@settings(max_examples=25, deadline=None)
@given(st.integers(3, 60), st.integers(1, 60), st.integers(1, 20), st.integers(0, 1), st.booleans())
def test_it_equals_the_direct_convolution(height, width, channels, padding_rows, relu):
    random = np.random.default_rng(0)
    shapes = (2, height, width, channels), (5, channels, 3, 3), (5,)
    pictures, weight, bias = (random.standard_normal(shape, np.float32) for shape in shapes)
    arguments = map(torch.tensor, (pictures.transpose(0, 3, 1, 2), weight, bias))
    expected = torch.conv2d(*arguments, padding=(padding_rows, 1)).permute(0, 2, 3, 1).numpy()
    found = Winograd(weight, bias, relu)(pictures, padding_rows)
    np.testing.assert_allclose(found, expected.clip(0) if relu else expected, atol=1e-3)
