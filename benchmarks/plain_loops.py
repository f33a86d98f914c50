"""What a user would write to compare one video with its reference: OpenCV to decode, and the usual library to measure.

Every library keeps its own threads. Only the sampled frames are converted, and nothing is written to disk.
"""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

from worldatlas.metrics.formulas.lpips import VGG16
from worldatlas.metrics.networks.weights import find, read_tensors


def sampled_frames(path: Path, count: int) -> Iterator[np.ndarray]:
    capture = cv2.VideoCapture(str(path))
    total = int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
    wanted = set(np.linspace(0, total - 1, count).round().astype(int))
    for index in range(total):
        capture.grab()
        if index in wanted:
            yield cv2.cvtColor(capture.retrieve()[1], cv2.COLOR_BGR2RGB)


def mean_over_pairs(measure: Callable, video: Path, reference: Path, frames: int) -> float:
    return float(np.mean(list(map(measure, sampled_frames(reference, frames), sampled_frames(video, frames)))))


def psnr(video: Path, reference: Path, frames: int) -> float:
    return mean_over_pairs(peak_signal_noise_ratio, video, reference, frames)


def ssim(video: Path, reference: Path, frames: int) -> float:
    def as_published(one: np.ndarray, other: np.ndarray) -> float:
        return structural_similarity(one, other, channel_axis=2, gaussian_weights=True, use_sample_covariance=False)

    return mean_over_pairs(as_published, video, reference, frames)


def lpips(video: Path, reference: Path, frames: int) -> float:
    return mean_over_pairs(_lpips_package(), video, reference, frames)


@cache
def _lpips_package() -> Callable:
    import lpips as package
    import torch
    from torchvision.models import vgg

    trunk = torch.nn.Module()
    trunk.features = vgg.make_layers(vgg.cfgs["D"])
    tensors = read_tensors(VGG16, find(VGG16.weights(), Path()))
    trunk.load_state_dict({name: torch.tensor(values) for name, values in tensors.items()})
    with patch("torchvision.models.vgg16", return_value=trunk):  # or it would download the same weights
        model = package.LPIPS(net="vgg", verbose=False)
    return torch.inference_mode()(lambda *pair: float(model(*map(package.im2tensor, pair))))


def motion_masks(path: Path) -> np.ndarray:
    """The steps of Physics-IQ, which also writes each mask to a video file and reads it back."""
    capture, background, masks, kernel = cv2.VideoCapture(str(path)), None, [], np.ones((5, 5), np.uint8)
    while (frame := capture.read()[1]) is not None:
        grey = cv2.GaussianBlur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (5, 5), 0)
        background = grey.astype(float) if background is None else cv2.accumulateWeighted(grey, background, 0.3)
        _, mask = cv2.threshold(cv2.absdiff(grey, cv2.convertScaleAbs(background)), 10, 255, cv2.THRESH_BINARY)
        mask = cv2.morphologyEx(cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel), cv2.MORPH_CLOSE, kernel)
        masks.append(cv2.resize(mask, (mask.shape[1] // 4, mask.shape[0] // 4)) > 127)
    return np.array(masks)


def spatiotemporal_iou(video: Path, reference: Path, _frames: int) -> float:
    pairs = zip(motion_masks(video), motion_masks(reference), strict=True)
    return float(
        np.mean([(one & other).sum() / union if (union := (one | other).sum()) else 1 for one, other in pairs])
    )
