"""One small benchmark with every kind of case, and reading the evidence page's data without a browser."""

import json
import shlex
import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from tests import clips, paths
from tests.command import run
from tests.folders import NO_NETWORKS, configure, data_files, write_manifest, write_table
from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.site_builder.publish.views import unpack_view
from worldatlas.site_builder.validity import faults

PLUGIN = """
from worldatlas import FrameFeature, Metric, Score


class Contrast(FrameFeature):
    def measure(self, frame):
        return float(frame.grey.std())


class Vivid(Metric):
    id = "vivid"
    reads = ("mood",)
    full: float = 100

    def applies(self, case):
        return bool(case.column("mood"))

    def features(self, case):
        return {"contrast": Contrast()}

    def terms(self, found, case):
        return {"contrast": [value / len(case.mood) for value in found["contrast"]]}

    def reduce(self, terms):
        return Score(min(terms["contrast"]), min(1, min(terms["contrast"]) / self.full))
"""
CARD = {
    "name": "Steady One",
    "paper": "https://example.org/paper",
    "code": "https://example.org/code",
    "released": "2026-03",
}
GIVEN_FRAMES = 8


def write_plugin(root):
    (root / "own code").mkdir(parents=True)
    (root / "own code/vivid.py").write_text(PLUGIN)
    return "own code/vivid.py"


def tilt_up():
    return np.array([clips.photograph(0)[top : top + clips.HEIGHT, : clips.WIDTH] for top in range(60, 8, -4)])


def there_and_back():
    """Poses, and the clip that follows them."""
    poses = paths.along((0, 30, 0), (0.4, 0, 0.4), progress=np.interp(range(17), (0, 8, 16), (0, 1, 0)))
    return poses, paths.filmed(poses)


def ten_seconds(path, decays):
    frames = clips.pan(2, 40)
    if decays:
        frames[20:] = frames[20:] // 4 + np.array([150, 0, 150], np.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_h264(frames, 4, 20))


def _from_images(root):
    """Two seeds are needed. `shaky` lacks one, froze one, began one elsewhere, and lost one to a full disk."""
    truths = {"tilt": tilt_up(), "pan": clips.pan(1), "private": clips.pan(2), "late": clips.pan(3)}
    for name, frames in truths.items():
        Image.fromarray(frames[0]).save(root / f"inputs/{name}.png")
        for seed in (1, 2):
            clips.save(root / f"outputs/steady/{name}_seed{seed}.mp4", frames, 14 + seed)
    wrong = {
        "tilt_seed1": clips.frozen(truths["tilt"]),
        "tilt_seed2": np.array([clips.photograph(0)[60:188, left : left + clips.WIDTH] for left in range(0, 52, 4)]),
        "pan_seed1": clips.with_fault(truths["pan"], faults.hue_drift),
        "pan_seed2": clips.pan(5),
        "private_seed1": truths["private"],
        "private_seed2": clips.with_fault(truths["private"], faults.fade),
    }
    for name, frames in wrong.items():
        clips.save(root / f"outputs/shaky/{name}.mp4", frames)
    (root / "outputs/shaky/late_seed1.mp4").write_bytes(b"")
    columns = {
        "tilt": {"prompt": "The camera tilts up.", "level": "hard"},
        "pan": {"prompt": "Pan right.", "level": "easy"},
        "private": {"prompt": "Pan right.", "level": "easy"},
        "late": {"prompt": "Pan right.", "level": "hard", "since": "v2"},
    }
    return [
        {"suite": "images", "sample_id": name, "input_image": f"inputs/{name}.png"} | columns[name] for name in truths
    ]


def _from_a_clip(root):
    """`steady` repeats the given frames before it goes on."""
    whole = clips.pan(1, 24)
    clips.save(root / "inputs/given.mp4", whole[:GIVEN_FRAMES])
    clips.save(root / "inputs/truth.mp4", whole[GIVEN_FRAMES:])
    clips.save(root / "outputs/steady/next.mp4", whole)
    clips.save(root / "outputs/shaky/next.mp4", clips.with_fault(whole[GIVEN_FRAMES:], faults.fade))
    files = {"input_video": "inputs/given.mp4", "reference_video": "inputs/truth.mp4"}
    return [{"suite": "clips", "sample_id": "next", "mood": "-it's calm"} | files]


def _from_text(root):
    poses, frames = there_and_back()
    np.save(root / "inputs/path.npy", np.linalg.inv(poses))
    clips.save(root / "outputs/steady/walk.mp4", frames)
    clips.save(root / "outputs/shaky/walk.mp4", paths.filmed(paths.along((0, 10, 0), (-0.4, 0, 0.2), count=17)))
    for model in ("steady", "shaky"):
        ten_seconds(root / f"outputs/{model}/long.mp4", decays=model == "shaky")
    return [
        {"suite": "text", "sample_id": "walk", "prompt": "A room.", "camera_poses": "inputs/path.npy"},
        {"suite": "text", "sample_id": "long", "prompt": "A motorcycle.", "duration": 10},
    ]


def build_varied(root):
    (root / "inputs").mkdir(parents=True)
    write_table(root / "cases.csv", [*_from_images(root), *_from_a_clip(root), *_from_text(root)])
    write_manifest(root, {"examples": [], "vetoes": [{"sample_id": "private"}]})
    shutil.move(root / "outputs/shaky", root / "runs")
    configure(
        root,
        metrics=NO_NETWORKS | {"psnr": {}, "revisit_consistency": {}, "vivid": {"full": 7}},
        plugins=[write_plugin(root)],
        filters=["level"],
        models={"steady": CARD, "shaky": {"videos": ["runs/{sample_id}_seed{seed}.mp4", "runs/{sample_id}.mp4"]}},
        suites={
            "images": {"title": {"en": "From images", "zh": "图生视频"}, "seeds": 2, "versions": ["v1", "v2"]},
            "clips": {"overall": ["ssim", "vivid", "length_credit"], "allow_stills": True},
            "text": {"pose_convention": "w2c_opencv"},
        },
    )
    run("build", root, code=None)


class Views:
    """A benchmark's view files, by name."""

    def __init__(self, root):
        files = data_files(root)[0].items()
        self._given = {Path(path).stem: content for path, content in files if path.startswith("data/views/")}

    def __getitem__(self, name):
        return json.loads(unpack_view(self._given[name]))

    @property
    def names(self):
        return sorted(self._given)

    def suite(self, name):
        return next(suite for suite in self["index"]["suites"] if suite["name"] == name)

    def name_of(self, suite, model):
        return next(found["view"] for found in self.suite(suite)["boards"][0]["models"] if found["id"] == model)

    def commands(self, suite, model, sample_id):
        """For each number that the case's first video has: the command's words, and the number."""
        about, name = self.suite(suite), self.name_of(suite, model)
        cases, results = self[f"{about['view']}-cases"]["cases"], self[name]
        position = [case["sample_id"] for case in cases].index(sample_id)
        slot, options = results["first_slots"][position], cases[position]["options"]
        commands = {}
        for metric in (name for name in results["scores"] if name not in about["parts"]):  # those use Overall's
            scores, piece = results["scores"][metric], about["commands"][metric]
            of_case = [options[column] for column in piece["columns"] if column in options]
            if scores[slot] is not None:
                text = " ".join([self[f"{name}-videos"]["commands"][slot], *of_case, piece["options"]])
                commands[metric] = shlex.split(text), scores[slot]
        return commands


def printed_by(command, metric):
    """The score on the metric's line, as a reader sees it."""
    assert command[:2] == ["worldatlas", "score"]
    label = "Overall" if metric == "overall" else metric
    lines = (line.split() for line in run(*command[1:]).out.splitlines())
    return next(words[1] for words in lines if words[0] == label)
