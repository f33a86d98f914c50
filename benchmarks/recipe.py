"""The plain way to what the default run measures: the usual library for each step, on all cores.

`python -m benchmarks.recipe VGG19 STYLE_SIZE VIDEO...` prints the seconds that it took without its start-up.

It decodes once, and batches each network's frames. It does less than worldatlas in three ways: it has no guards, it
takes the camera's motion from pairs of frames without bundle adjustment, and it writes nothing.
"""

import sys
import time
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import open_clip
import timm
import torch
import torchvision
from PIL import Image
from piq.functional import imresize
from safetensors.torch import load_file
from torchvision import transforms
from transformers import AutoModel

piq_brisque = import_module("piq.brisque")

_SAMPLED_FRAMES, _KEYFRAMES = 12, 23
_ANCHORS = (0, 4, 7, 11)
_TRACKING_WIDTH, _CORNERS = 512, 240


def _imagenet_input(height: int, width: int) -> transforms.Compose:
    normalise = transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
    return transforms.Compose([transforms.Resize((height, width)), transforms.ToTensor(), normalise])


class Networks:
    """CLIP, DINOv2, and the first five convolutions of VGG19 and of ResNet-18."""

    def __init__(self, vgg19: Path, style_size: int) -> None:
        clip, _, clip_input = open_clip.create_model_and_transforms("ViT-B-32-quickgelu", pretrained="openai")
        self.clip = clip.visual.eval(), clip_input
        self.dinov2 = AutoModel.from_pretrained("facebook/dinov2-small").eval(), _imagenet_input(154, 252)
        vgg = torchvision.models.vgg.make_layers(torchvision.models.vgg.cfgs["E"])[:11]
        vgg.load_state_dict({name.removeprefix("features."): value for name, value in load_file(vgg19).items()})
        resnet = timm.create_model("resnet18.a1_in1k", pretrained=True)
        stem = torch.nn.Sequential(resnet.conv1, resnet.bn1, resnet.act1, resnet.maxpool, resnet.layer1)
        self.styles = [(vgg.eval(), _imagenet_input(style_size, style_size)), (stem.eval(), _imagenet_input(128, 128))]
        self.grams: list[torch.Tensor] = []
        for layer in (*vgg.modules(), *stem.modules()):
            if isinstance(layer, torch.nn.Conv2d):
                layer.register_forward_hook(self._keep_gram)

    def _keep_gram(self, _layer: object, _inputs: object, x: torch.Tensor) -> None:
        self.grams.append(x.flatten(2) @ x.flatten(2).mT / x[0].numel())

    def features(self, frames: list[np.ndarray]) -> list[torch.Tensor]:
        def run(network: torch.nn.Module, prepare: transforms.Compose, positions: object) -> torch.Tensor:
            return network(torch.stack([prepare(images[position]) for position in positions]))

        images, self.grams = [Image.fromarray(frame) for frame in frames], []
        for style in self.styles:
            run(*style, _ANCHORS)
        patches = torch.nn.functional.normalize(run(*self.dinov2, range(len(images)))[0][:, 1:], dim=2)
        best_matches = (patches[1:] @ patches[:-1].mT).amax(dim=2)
        return [run(*self.clip, range(len(images))), best_matches, *self.grams]


def decode(path: Path) -> tuple[list[np.ndarray], list[np.ndarray], list[float]]:
    """The sampled frames in RGB, the keyframes in grey, and every frame's brightness, which shows flicker."""
    capture = cv2.VideoCapture(str(path))
    count = int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
    sampled, tracked = (np.linspace(0, count - 1, wanted).round().tolist() for wanted in (_SAMPLED_FRAMES, _KEYFRAMES))
    frames, keyframes, brightness = [], [], []
    for index in range(count):
        _, frame = capture.read()
        brightness.append(sum(cv2.mean(frame)) / 3)
        if index in sampled:
            frames += [cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)] * sampled.count(index)
        if index in tracked:
            grey, scale = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), _TRACKING_WIDTH / frame.shape[1]
            keyframes.append(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    return frames, keyframes, brightness


def pixel_features(frame: np.ndarray) -> list[object]:
    grey, hsv = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), cv2.cvtColor(frame, cv2.COLOR_RGB2HSV)
    across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    luma = torch.from_numpy(grey)[None, None].float()
    half = imresize(luma, sizes=(grey.shape[0] // 2, grey.shape[1] // 2))
    return [
        np.histogram(grey, (0, 85, 170, 256)),
        np.histogram(hsv[..., 0], 7, (0, 180), weights=hsv[..., 1].astype(np.float32)),
        (np.abs(across).sum(), np.abs(down).sum(), (across**2 + down**2).mean()),
        *(piq_brisque._natural_scene_statistics(picture) for picture in (luma, half)),
    ]


def camera_step(earlier: np.ndarray, later: np.ndarray) -> object:
    """OpenCV's usual chain: corners, Lucas-Kanade there and back, the essential matrix and its pose."""
    corners = cv2.goodFeaturesToTrack(earlier, _CORNERS, 0.01, 8)
    if corners is None:
        return None
    there, found, _ = cv2.calcOpticalFlowPyrLK(earlier, later, corners, None)
    back, _, _ = cv2.calcOpticalFlowPyrLK(later, earlier, there, None)
    kept = (found[:, 0] == 1) & (np.linalg.norm(back - corners, axis=2)[:, 0] < 1)
    if kept.sum() < 8:
        return None
    height, width = earlier.shape
    camera = np.array([[0.8 * width, 0, width / 2], [0, 0.8 * width, height / 2], [0, 0, 1]])
    essential, _ = cv2.findEssentialMat(corners[kept], there[kept], camera, cv2.RANSAC)
    return None if essential is None else cv2.recoverPose(essential[:3], corners[kept], there[kept], camera)


@torch.inference_mode()
def main(vgg19: str, style_size: str, *videos: str) -> None:
    networks = Networks(Path(vgg19), int(style_size))
    start = time.perf_counter()
    for video in videos:
        frames, keyframes, _ = decode(Path(video))
        networks.features(frames)
        for frame in frames:
            pixel_features(frame)
        for earlier, later in pairwise(keyframes):
            camera_step(earlier, later)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
