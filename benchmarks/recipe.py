"""What worldatlas is timed against, each on all cores: the plain recipe, and the floor that no scorer can beat.

`python -m benchmarks.recipe VGG19 VIDEO...` runs the recipe, and prints the seconds that it took without its start-up.
"""

import sys
import time
from importlib import import_module
from pathlib import Path

import av
import cv2
import numpy as np
import open_clip
import torch
import torchvision
from PIL import Image
from piq.functional import imresize
from safetensors.torch import load_file
from torchvision import transforms

piq_brisque = import_module("piq.brisque")


class Recipe:
    """One decode, batched networks, and the usual library for each step. It has no guards."""

    def __init__(self, vgg19: Path) -> None:
        self.clip, _, self.clip_input = open_clip.create_model_and_transforms("ViT-B-32-quickgelu", pretrained="openai")
        self.clip.eval()
        self.vgg = torchvision.models.vgg19().features[:11].eval()
        self.vgg.load_state_dict({name.removeprefix("features."): value for name, value in load_file(vgg19).items()})
        normalise = transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
        self.vgg_input = transforms.Compose([transforms.Resize((128, 128)), transforms.ToTensor(), normalise])
        self.blank = torch.zeros(12, 3, 224, 224), torch.zeros(4, 3, 128, 128)

    @staticmethod
    def frames(path: Path) -> list[np.ndarray]:
        capture = cv2.VideoCapture(str(path))
        count = int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
        wanted, frames = set(np.linspace(0, count - 1, 12).round().astype(int)), []
        for index in range(count):
            _, frame = capture.read()
            if index in wanted:
                frames.append(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
        return frames

    @staticmethod
    @torch.inference_mode()
    def pixel_features(frames: list[np.ndarray]) -> list[object]:
        found: list[object] = []
        for frame in frames:
            grey, hsv = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), cv2.cvtColor(frame, cv2.COLOR_RGB2HSV)
            found.append(np.histogram(grey, (0, 85, 170, 256)))
            found.append(np.histogram(hsv[..., 0], 7, (0, 180), weights=hsv[..., 1].astype(np.float32)))
            across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
            found.append((np.abs(across).sum(), np.abs(down).sum(), (across**2 + down**2).mean()))
            luma = torch.from_numpy(grey)[None, None].float()
            half = imresize(luma, sizes=(grey.shape[0] // 2, grey.shape[1] // 2))
            found += [piq_brisque._natural_scene_statistics(picture) for picture in (luma, half)]
        return found

    @torch.inference_mode()
    def network_features(self, frames: list[np.ndarray]) -> list[torch.Tensor]:
        images = [Image.fromarray(frame) for frame in frames]
        found = [self.clip.encode_image(torch.stack([self.clip_input(image) for image in images]))]
        x = torch.stack([self.vgg_input(images[position]) for position in (0, 4, 7, 11)])
        for layer in self.vgg:
            x = layer(x)
            if isinstance(layer, torch.nn.Conv2d):
                found.append(x.flatten(2) @ x.flatten(2).mT / x[0].numel())
        return found

    @torch.inference_mode()
    def floor(self, path: Path) -> None:
        with av.open(str(path)) as container:
            container.streams.video[0].thread_type = "AUTO"
            for _ in container.decode(video=0):
                pass
        self.clip.encode_image(self.blank[0])
        self.vgg(self.blank[1])


def main(vgg19: Path, *videos: Path) -> None:
    recipe = Recipe(vgg19)
    start = time.perf_counter()
    for video in videos:
        frames = recipe.frames(video)
        recipe.pixel_features(frames)
        recipe.network_features(frames)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
