import os
import shutil
import socket

import pytest
import torch
from safetensors.torch import load_file, save_file

from tests import clips
from tests.command import run, spawn
from tests.folders import BRIGHTNESS, RESNET, STYLE, configure, evidence, published_rows, rows_of
from worldatlas import score_frames
from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.evidence.weight_files import WeightFiles
from worldatlas.metrics.networks.catalogue import NETWORKS, RESNET18, Weights
from worldatlas.metrics.networks.weights import read_tensors, tensor_digest
from worldatlas.metrics.registry import builtin


def style_with(path):
    return score_frames(clips.pan(), [STYLE], {STYLE: {"weights": str(path), "size": 32}}).metrics[STYLE]


def test_the_same_tensors_have_one_signature_in_any_file(vgg19, tmp_path):
    tensors = load_file(vgg19)
    torch.save(tensors | {"classifier.0.weight": torch.ones(3)}, tmp_path / "whole.pth")
    assert style_with(tmp_path / "whole.pth") == style_with(vgg19)
    tensors["features.0.bias"][0] += 1
    save_file(tensors, tmp_path / "other.safetensors")
    assert style_with(tmp_path / "other.safetensors").signature != style_with(vgg19).signature


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (None, "cut off"),
        (lambda tensors: tensors.pop("features.10.bias"), "does not hold vgg19"),
        (lambda tensors: tensors.update({"features.17.weight": torch.ones(1)}), "does not hold vgg19"),  # VGG16
        (lambda tensors: tensors["features.0.weight"].fill_(torch.nan), "not finite"),
    ],
)
def test_bad_weights_stop_their_metric_and_no_other(unscored, vgg19, change, cause):
    path = unscored / "bad.safetensors"
    if change:
        change(tensors := load_file(vgg19))
        save_file(tensors, path)
    else:
        path.write_bytes(vgg19.read_bytes()[:-1000])
    configure(unscored, metrics={STYLE: {"weights": path.name}})
    said = run("evaluate", unscored).out
    assert cause in said and path.name in said
    measured = {metric for metric, _, _ in evidence(unscored)}
    assert BRIGHTNESS in measured and STYLE not in measured


def test_a_damaged_download_is_not_taken_for_the_published_weights(weights_of, tmp_path):
    tensors = load_file(weights_of("resnet18"))
    tensors["conv1.weight"][0, 0, 0, 0] += 1
    save_file(tensors, tmp_path / "model.safetensors")
    with pytest.raises(WeightsError, match="is not the published"):
        tensor_digest(Weights("resnet18", RESNET18), tmp_path / "model.safetensors")


@pytest.mark.parametrize("in_hub_cache", [True, False])
def test_only_a_file_in_the_hubs_cache_is_mapped(vgg19, tmp_path, monkeypatch, in_hub_cache):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path if in_hub_cache else tmp_path / "hub"))
    path = shutil.copy(vgg19, tmp_path / "model.safetensors")
    tensors = read_tensors(NETWORKS["vgg19"], path)
    assert all((tensors[name] == tensor.numpy()).all() for name, tensor in load_file(vgg19).items())
    with path.open("r+b") as file:
        file.write(bytes(path.stat().st_size))
    assert tensors["features.10.weight"].any() != in_hub_cache


def test_a_second_benchmark_does_not_read_the_weights_again_for_their_digest(weights_of, tmp_path, monkeypatch):
    def signature():
        return WeightFiles([metric], tmp_path, Hashes(), {}).signature(metric)

    weights_of("resnet18")
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    monkeypatch.setattr("worldatlas.metrics.evidence.hashes._RACY_NANOSECONDS", 0)  # it may be a fresh download
    metric = builtin()[RESNET]()
    first = signature()
    monkeypatch.setattr("worldatlas.metrics.evidence.weight_files.tensor_digest", lambda *_: pytest.fail("read again"))
    assert first and signature() == first


@pytest.mark.parametrize("edited", ["config.json", "model-2.safetensors"])
def test_a_remembered_digest_follows_every_file_of_a_models_folder(tmp_path, monkeypatch, edited):
    def signature():
        return WeightFiles([metric], tmp_path, Hashes(), {}).signature(metric)

    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("worldatlas.metrics.evidence.hashes._RACY_NANOSECONDS", -1)
    for name in ("config.json", "model-1.safetensors", "model-2.safetensors"):
        save_file({"head": torch.ones(1)}, tmp_path / name)
    metric = builtin()["vqa_score"](weights=str(tmp_path))
    first = signature()
    save_file({"head": torch.ones(2)}, tmp_path / edited)
    assert signature() not in (first, None)


def test_weights_in_the_home_of_an_unknown_user_are_unavailable():
    found = style_with("~no-such-user/vgg.pth")
    assert found.status == "unavailable" and "there is no file '~no-such-user/vgg.pth'" in found.detail


def test_loading_weights_runs_no_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    torch.save({"features.0.weight": Trap()}, tmp_path / "trap.pth")
    assert style_with(tmp_path / "trap.pth").status == "unavailable"
    assert not (tmp_path / "sprung").exists()


def test_without_the_hub_the_build_finishes_and_says_why(scored, tmp_path):
    configure(scored, metrics={STYLE: {}})
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{refusing.getsockname()[1]}", "HF_HOME": str(tmp_path / "hub")}
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        said = spawn("build", scored, "--strict", code=1, env=inherited | hub | {"NO_PROXY": "127.0.0.1"}).out
    assert "timm/vgg19.tv_in1k could not be fetched" in said and f"metrics.{STYLE}.weights" in said
    row = published_rows(scored / "site")["steady"]
    assert (row["cells"][STYLE]["status"], row["cells"][STYLE]["value"], row["rank"]) == ("missing", None, 1)
    page = (scored / "site/en/leaderboard.html").read_text(encoding="utf-8")
    assert "could not be fetched" in page and "leaves out what no row has a score on: Style Consistency" in page


def test_fetch_lists_what_is_here_and_what_is_not(unscored, vgg19):
    configure(unscored, metrics={STYLE: {"weights": str(vgg19)}})
    assert str(vgg19) in run("fetch", unscored).out
    configure(unscored, metrics={STYLE: {"weights": "absent.pth"}})
    assert "absent.pth" in run("fetch", unscored, code=1).out


def test_evidence_stands_without_its_weights_and_falls_with_other_ones(scored, vgg19):
    path, tensors = scored / "vgg.safetensors", load_file(vgg19)
    save_file(tensors, path)
    configure(scored, metrics={STYLE: {"weights": path.name, "size": 32}})
    run("evaluate", scored)
    path.unlink()
    assert rows_of(scored)["steady"].cells[STYLE].status == "verified"
    save_file({name: 2 * tensor for name, tensor in tensors.items()}, path)
    assert rows_of(scored)["steady"].cells[STYLE].status == "missing"


def test_a_bfloat16_file_is_the_float32_file_of_the_same_numbers(vgg19, tmp_path):
    narrow = {name: tensor.bfloat16() for name, tensor in load_file(vgg19).items()}
    save_file(narrow, tmp_path / "narrow.safetensors")
    save_file({name: tensor.float() for name, tensor in narrow.items()}, tmp_path / "wide.safetensors")
    found = style_with(tmp_path / "narrow.safetensors")
    assert found.status == "ok" and found == style_with(tmp_path / "wide.safetensors")


def test_a_devices_error_is_not_blamed_on_the_file(vgg19, tmp_path, monkeypatch):
    def build(tensors, device):
        raise RuntimeError("CUDA driver version is insufficient")

    monkeypatch.setattr("worldatlas.metrics.networks.architectures.vgg19", build)
    found = style_with(shutil.copy(vgg19, tmp_path))
    assert (found.status, found.detail) == ("failed", "RuntimeError: CUDA driver version is insufficient")


@pytest.mark.parametrize("config", [None, '{"model_cfg": {"embed_dim": 512}}', '{"model_cfg": {"quick_gelu": true}}'])
def test_another_clip_checkpoint_runs_only_if_it_was_trained_with_quick_gelu(tmp_path, monkeypatch, config):
    monkeypatch.setattr("worldatlas.metrics.evidence.weight_files.tensor_digest", lambda *_: "not OpenAI's")
    (tmp_path / "clip.safetensors").touch()
    if config:
        (tmp_path / "open_clip_config.json").write_text(config)
    metric = builtin()["background_consistency"](weights="clip.safetensors")
    files = WeightFiles([metric], tmp_path, Hashes(), {})
    if config and "quick_gelu" in config:
        assert files.fetch(metric)
    else:
        assert not files.fetch(metric) and "QuickGELU" in files.problem(metric)
