"""What a user would write to score one video: OpenCV to decode, and the usual library to measure.

Every library keeps its own threads. Only the sampled frames are converted, and nothing is written to disk.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
from scipy.linalg import sqrtm
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

from worldatlas.metrics.formulas.lpips import VGG16
from worldatlas.metrics.networks.catalogue import DINOV2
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


def temporal_flickering(video: Path) -> float:
    frames = (frame.astype(np.float32) for frame in sampled_frames(video, 12))
    return float(np.mean([cv2.absdiff(*pair).mean() for pair in pairwise(frames)]))


def segment_continuity(video: Path) -> float:
    from scenedetect import AdaptiveDetector, detect

    return len(detect(str(video), AdaptiveDetector()))


def _scaled(frame: np.ndarray, factor: float) -> np.ndarray:
    interpolation = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(frame, None, fx=factor, fy=factor, interpolation=interpolation)


def epipolar_inlier_rate(video: Path) -> float:
    greys = (cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in sampled_frames(video, 12))
    sift, rates = cv2.SIFT_create(2000), []
    found = (sift.detectAndCompute(_scaled(grey, min(1, 640 / grey.shape[1])), None) for grey in greys)
    for (points, descriptors), (later_points, later_descriptors) in pairwise(found):
        nearest = cv2.BFMatcher().knnMatch(descriptors, later_descriptors, k=2)
        matches = [best for best, second in nearest if best.distance < 0.75 * second.distance]
        source = np.float32([points[match.queryIdx].pt for match in matches])
        target = np.float32([later_points[match.trainIdx].pt for match in matches])
        inlying = None
        with suppress(cv2.error):  # USAC asserts on some pans
            _, inlying = cv2.findFundamentalMat(source, target, cv2.USAC_MAGSAC, 1, 0.999, 2000)
        rates.append(0 if inlying is None else inlying.mean())
    return float(np.mean(rates))


def photometric_consistency(video: Path) -> float:
    frames = (_scaled(frame, 384 / max(frame.shape)) for frame in sampled_frames(video, 12))
    dis, residuals = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM), []
    for earlier, later in pairwise(frames):
        flow = dis.calc(cv2.cvtColor(earlier, cv2.COLOR_RGB2GRAY), cv2.cvtColor(later, cv2.COLOR_RGB2GRAY), None)
        y, x = np.indices(flow.shape[:2], np.float32)
        residuals.append(
            cv2.absdiff(earlier, cv2.remap(later, x + flow[..., 0], y + flow[..., 1], cv2.INTER_LINEAR)).mean()
        )
    return float(np.mean(residuals))


def subject_consistency(video: Path) -> float:
    import torch

    processor, model = _dinov2()
    with torch.inference_mode():
        vectors = model(**processor(list(sampled_frames(video, 12)), return_tensors="pt")).pooler_output
    return float(torch.cosine_similarity(vectors[1:], vectors[:-1]).mean())


@cache
def _dinov2() -> tuple[Callable, Callable]:
    from transformers import AutoImageProcessor, AutoModel

    return AutoImageProcessor.from_pretrained(DINOV2), AutoModel.from_pretrained(DINOV2)


def frechet_distance(x: np.ndarray, y: np.ndarray) -> float:
    first, second = np.cov(x.T), np.cov(y.T)
    return np.square(x.mean(0) - y.mean(0)).sum() + np.trace(first + second - 2 * sqrtm(first @ second).real)


def kernel_distance(x: np.ndarray, y: np.ndarray) -> float:
    def mean_off_the_diagonal(one: np.ndarray, other: np.ndarray) -> float:
        kernel = np.square(one @ other.T / one.shape[1])
        return (kernel.sum() - kernel.trace()) / (kernel.size - len(kernel))

    return mean_off_the_diagonal(x, x) + mean_off_the_diagonal(y, y) - 2 * mean_off_the_diagonal(x, y)
