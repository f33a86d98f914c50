"""A network that a user's file defines is fetched, signed and run as ours are."""

from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from tests import clips
from worldatlas import InputError, NetworkFeature, score_frames
from worldatlas.metrics.features.extraction import Extraction
from worldatlas.metrics.media.video import ArrayVideo
from worldatlas.metrics.networks.catalogue import Network
from worldatlas.metrics.runner.execute import score_jobs
from worldatlas.metrics.sampling import Timeline
from worldatlas.metrics.standalone.scorer import Scorer

PLUGIN = """
from dataclasses import dataclass

import numpy as np

from worldatlas import Feature, Metric, Score
from worldatlas.metrics.networks.catalogue import Network, Weights


def build(tensors, device):
    import torch

    def forward(pairs):
        colours = torch.tensor(pairs, device=device).float().mean(dim=(2, 3)) / 255
        return (colours[:, 1] - colours[:, 0]).abs() @ tensors["mix"]

    return forward


TINT = Network("tint", build, "someone/tint", tensors="mix")


@dataclass(frozen=True)
class Tints(Feature):
    weights: Weights

    def update(self, frames, frame):
        frames.append(frame.rgb)

    def compute(self, frames, context):
        return context.infer(self.weights, np.stack([frames[:-1], frames[1:]], axis=1)).tolist()


class Tint(Metric):
    id = "tint"
    weights: str = TINT.repository

    def networks(self):
        return (TINT.weights(self.weights),)

    def features(self, case):
        return {"change": Tints(*self.networks())}

    def reduce(self, terms):
        return Score(max(terms["change"]), 1 - max(terms["change"]))
"""
REDDENING = np.uint8([[0, 0, 0], [51, 0, 0], [153, 0, 0]])[:, None, None].repeat(16, 1).repeat(16, 2)


def tint(folder, mix, **unread):
    (folder / "tint.py").write_text(PLUGIN)
    file = folder / f"{mix[0]}-{len(unread)}.safetensors"
    save_file({"mix": np.float32(mix), **unread}, file)
    return {"metrics": ["tint"], "parameters": {"tint": {"weights": str(file)}}, "plugins": [folder / "tint.py"]}


def test_its_signature_follows_the_tensors_that_it_reads(tmp_path):
    plain, padded, other = (
        score_frames(REDDENING, **settings).metrics["tint"]
        for settings in (tint(tmp_path, [1, 0, 0]), tint(tmp_path, [1, 0, 0], x=np.ones(1)), tint(tmp_path, [0.5] * 3))
    )
    assert plain.terms["change"] == pytest.approx([0.2, 0.4]) and other.raw == pytest.approx(0.2)
    assert "|tint:" in plain.signature and plain == padded and other.signature != plain.signature


def test_a_spawned_worker_sends_its_pairs_to_the_batcher(tmp_path):
    from PIL import Image

    for index, frame in enumerate(REDDENING):
        Image.fromarray(frame).save(tmp_path / f"{index}.png")
    job = Scorer(**tint(tmp_path, [1, 0, 0])).job(tmp_path)
    [(_, outcome)] = score_jobs([job], 1, 300, gpus=["cpu"])
    assert outcome.measurements["tint"].raw == pytest.approx(0.4)


def test_two_networks_cannot_share_a_name(tmp_path):
    settings = tint(tmp_path, [1, 0, 0])
    (tmp_path / "twin.py").write_text(PLUGIN.replace('id = "tint"', 'id = "twin"'))
    with pytest.raises(InputError, match="another network is named 'tint'"):
        score_frames(clips.pan(), ["tint", "twin"], plugins=[*settings["plugins"], tmp_path / "twin.py"])


def test_a_function_that_workers_could_not_find_is_refused():
    with pytest.raises(ValueError, match="top of its file"):
        Network("tint", lambda tensors, device: None)


@pytest.mark.parametrize(
    ("indices", "expected"),
    [((2, 0, 1), [1, 52, 154]), ((0, 1, 2, 3), [1, 52, 154]), ((0, 1.5, 2), [1, 52, 154]), ((0, 0, 2), [1, 1, 154])],
    ids=["out of order", "past the end", "fractional", "twice"],
)
def test_every_frame_that_is_shown_gets_its_row(indices, expected):
    class Red(NetworkFeature):
        def prepare(self, frame):
            return frame.rgb[0, 0, :1]

    extraction = Extraction(Timeline(3), Path(), lambda _, batch: batch + 1)
    reds = extraction.request(Red(None), indices)
    extraction.run(ArrayVideo(REDDENING))
    assert reds.result().tolist() == [[red] for red in expected]
