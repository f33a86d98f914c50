"""Distances in a benchmark, on a V-JEPA 2 of one narrow block with seeded weights."""

import json
import shutil
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from tests import clips
from tests.command import run
from tests.folders import MODELS, PROJECT, board_of, configure, evidence, published_rows, rows_of, with_videos
from tests.metrics.formulas.test_distances import distance
from tests.site_builder.test_manual import blocks, section
from worldatlas import ClipEmbedding, FrechetDistance, KernelDistance, load_results, score_frames

KERNEL, FRECHET = "kernel_distance", "frechet_distance"
SETTINGS = {"weights": "tiny.safetensors", "frames": 2}
CASES = ["001", "002", "003", "004"]


def save_tiny_vjepa2(path):
    torch.manual_seed(0)
    block = "encoder.layer.0"
    linear = [f"attention.{name}" for name in ("query", "key", "value", "proj")] + ["mlp.fc1", "mlp.fc2"]
    weights = {f"{block}.{name}": torch.randn(64, 64) / 8 for name in linear}
    weights |= {name: torch.ones(64) for name in (f"{block}.norm1", f"{block}.norm2", "encoder.layernorm")}
    weights["encoder.embeddings.patch_embeddings.proj"] = torch.randn(64, 3, 2, 16, 16) / 40
    biases = {f"{name}.bias": torch.zeros(64) for name in weights}
    save_file({f"{name}.weight": weight for name, weight in weights.items()} | biases, path)


@pytest.fixture(scope="session")
def built(once):
    def build(root):
        tags = zip(CASES, ("town", "town", "town", "sea"), strict=True)
        cases = [{"reference_video": f"truth/{case}.mp4", "scene": scene, "style": "plain"} for case, scene in tags]
        with_videos(root, cases, {name: MODELS[name] for name in ("steady", "fading")})
        shutil.copytree(root / "outputs/steady", root / "truth")
        save_tiny_vjepa2(root / "tiny.safetensors")
        configure(root, metrics={KERNEL: SETTINGS, FRECHET: SETTINGS})
        run("build", root, "--strict", mkdocs=False)

    return once("distances", build)


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / "benchmark")


@pytest.fixture
def passes(monkeypatch):
    made, compute = [], ClipEmbedding.compute
    monkeypatch.setattr(ClipEmbedding, "compute", lambda *arguments: made.append(1) or compute(*arguments))
    return made


def embeddings(root, model, cases=CASES):
    rows = evidence(root)
    return np.array([rows[KERNEL, model, case]["terms"]["embedding"] for case in cases])


@pytest.mark.parametrize("metric", [KernelDistance, FrechetDistance])
def test_a_cell_is_the_distance_to_the_references_and_follows_filters(built, metric):
    def expected(cases):
        sets = embeddings(built, "fading", cases), embeddings(built, "steady", cases)
        return pytest.approx(distance(metric, *sets, real_cases=range(len(cases))), abs=1e-6)

    rows = published_rows(built / "site")
    cell = rows["fading"]["cells"][metric.id]
    assert (cell["raw"], cell["set_sizes"], cell["status"]) == (expected(CASES), [4, 4], "verified")
    assert cell["raw_interval"][0] < cell["raw"] < cell["raw_interval"][1]
    assert rows["steady"]["cells"][metric.id]["raw"] == 0
    town = next(row for row in board_of(built).slices["scene", "town"].rows if row.model == "fading").cells[metric.id]
    assert (town.raw, town.set_sizes) == (expected(CASES[:3]), (3, 3))
    filters = "--filter", "scene=town", "--filter", "style=plain"
    exported = json.loads(run("export", built / "site", *filters, "--format", "json").out)["suites"]["default"]["rows"]
    assert next(row for row in exported if row["model"] == "fading")["cells"][metric.id]["raw"] == town.raw


def test_a_table_names_the_network_and_the_counts_and_no_video_has_a_score(built, tmp_path):
    latex = run("export", built / "site", "--format", "latex").out
    page = (built / "site/en/leaderboard.html").read_text(encoding="utf-8")
    assert "On V-JEPA 2, the distance from 4 videos of this model to 4 real ones is" in page
    assert "V-JEPA 2" in latex and "compares 4 videos of each model with 4 real ones" in " ".join(latex.split())
    figure = "--cases", "001", "--scores", KERNEL, "--out", tmp_path / "figure.png"
    assert "the videos have no score" in run("figure", built, *figure, code=2).err
    assert KERNEL not in load_results(built).columns
    assert score_frames(clips.pan(), [KERNEL]).metrics[KERNEL].status == "not_applicable"


def test_an_audit_needs_no_videos_and_finds_an_edited_real_embedding(root):
    assert "UNVERIFIABLE" not in run("audit", root / "site").out
    (path,) = root.glob(f"site/data/evidence/default/{KERNEL}/*/real/embeddings.jsonl")
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    lines[0]["embedding"][0] += 5
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert f"fading / cells / {KERNEL} / raw" in run("audit", root / "site", code=1).out


def test_a_new_model_costs_one_pass_a_video_and_the_table_stands_without_any_files(root, passes):
    shutil.copytree(root / "outputs/fading", root / "outputs/new")
    run("evaluate", root)
    assert len(passes) == 4
    cells = {name: row.cells[KERNEL] for name, row in rows_of(root).items()}
    for folder in ("outputs", "truth"):
        shutil.rmtree(root / folder)
    (root / "tiny.safetensors").unlink()
    assert "lacks its real videos" not in run("evaluate", root).out
    assert cells["new"].raw and cells == {name: row.cells[KERNEL] for name, row in rows_of(root).items()}


def test_a_folder_is_embedded_once_stays_private_and_is_remembered(root, tmp_path, passes):
    folder = tmp_path / "secret" / "footage"
    for number in range(5):
        clips.save(folder / "day" / f"holiday{number}.mp4", clips.pan(number, 5))
    (folder / "notes.txt").write_text("no video")
    configure(root, metrics={name: SETTINGS | {"real": str(folder)} for name in (KERNEL, FRECHET)})
    run("build", root, "--strict", mkdocs=False)
    cell = rows_of(root)["fading"].cells[KERNEL]
    assert len(passes) == 5 and cell.set_sizes == (4, 5)
    (path,) = root.glob(f"evidence/default/{KERNEL}/*/real/embeddings.jsonl")
    real = np.array([json.loads(line)["embedding"] for line in path.read_text().splitlines()])
    assert cell.raw == pytest.approx(distance(KernelDistance, embeddings(root, "fading"), real), abs=1e-6)
    run("audit", root / "site")
    run("kit", root, "--out", tmp_path / "kit.zip")
    published = b"".join(path.read_bytes() for path in (root / "site/data").rglob("*.json*"))
    published += zipfile.ZipFile(tmp_path / "kit.zip").read("benchmark.yml")
    assert b"footage" in published and b"secret" not in published and b"holiday" not in published

    (folder / "cut.mp4").write_bytes(b"not a video")
    assert "cut.mp4" in run("build", root, "--strict", mkdocs=False, code=1).out
    assert rows_of(root)["fading"].cells[KERNEL].why == "no_real_set"
    (folder / "cut.mp4").unlink()
    run("evaluate", root)
    shutil.rmtree(folder)
    assert rows_of(root)["fading"].cells[KERNEL] == cell and len(passes) == 5


def test_one_distance_may_take_the_references_as_a_folder(root, passes):
    for real in root.glob("evidence/default/*/*/real"):
        shutil.rmtree(real)
    configure(root, metrics={FRECHET: SETTINGS | {"real": "truth"}})
    run("evaluate", root)
    cells = rows_of(root)["fading"].cells
    assert cells[KERNEL].set_sizes == cells[FRECHET].set_sizes == (4, 4) and len(passes) == 4


def test_a_model_that_lacks_a_case_has_no_frechet_distance(root):
    shutil.copytree(root / "outputs/fading", root / "outputs/short", ignore=shutil.ignore_patterns("004*"))
    run("evaluate", root)
    cells = rows_of(root)["short"].cells
    assert (cells[FRECHET].raw, cells[FRECHET].why) == (None, "unequal_counts")
    assert (cells[KERNEL].status, cells[KERNEL].set_sizes) == ("partial", (3, 3))


def test_an_audit_of_the_videos_finds_an_embedding_that_is_not_theirs(root):
    (path,) = root.glob(f"evidence/default/{KERNEL}/*/fading.jsonl")
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    rows[0]["terms"]["embedding"].reverse()
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    run("build", root, mkdocs=False)
    assert f"fading / {KERNEL} / 001" in run("audit", root / "site", "--videos", root, code=1).out


def test_a_merge_brings_the_real_set_and_a_prune_drops_an_unused_one(built, root):
    shutil.rmtree(root / "evidence")
    run("merge", root, built)
    assert rows_of(root)["fading"].cells[KERNEL] == rows_of(built)["fading"].cells[KERNEL]
    configure(root, metrics={KERNEL: False})
    run("prune", root, "--yes")
    assert [path.parts[-4] for path in root.glob("evidence/**/embeddings.jsonl")] == [FRECHET]


@pytest.mark.parametrize("real", ["mistyped", "~no-such-user/mistyped"])
def test_settings_that_cannot_work_are_named(root, real):
    configure(root, metrics={KERNEL: SETTINGS | {"real": real}})
    assert f"the folder {real} holds no videos" in run("evaluate", root).out
    configure(root, overall=[KERNEL])
    assert "compares sets" in run("evaluate", root, code=2).err


def test_the_manuals_fvd_runs_on_a_stand_in(root, monkeypatch):
    def stand_in(classes):
        return torch.nn.Sequential(torch.nn.AdaptiveAvgPool3d((2, 1, 1)), torch.nn.Conv3d(3, classes, 1))

    monkeypatch.setitem(sys.modules, "pytorch_i3d", SimpleNamespace(InceptionI3d=stand_in))
    torch.save(stand_in(400).state_dict(), root / "i3d_pretrained_400.pt")
    (root / "fvd.py").write_text(blocks(section("sets", "FVD as a plugin"), "python")[0], encoding="utf-8")
    configure(root, plugins=["fvd.py"])
    run("build", root, "--strict", mkdocs=False)
    rows = published_rows(root / "site")
    assert rows["fading"]["cells"]["fvd"]["raw"] > rows["steady"]["cells"]["fvd"]["raw"] == 0
    assert "UNVERIFIABLE" not in run("audit", root / "site", "--plugin", root / "fvd.py").out


def test_real_sets_stored_in_format_2_open_whole(tmp_path):
    root = shutil.copytree(PROJECT / "tests/stored/real_sets_format_2", tmp_path / "benchmark")
    cells = rows_of(root)["fading"].cells
    assert [cells[KERNEL].raw, cells[FRECHET].raw] == pytest.approx([0.675301, 69.691658], abs=2e-6)


COLOUR_GAP = """
import numpy as np
from worldatlas import FrameFeature, Metric, Score

class MeanColour(FrameFeature):
    def measure(self, frame):
        return frame.rgb.mean(axis=(0, 1)) / 255

class ColourGap(Metric):
    id = "colour_gap"
    arrays = ("colour",)
    real_array = "colour"
    real: str = ""

    def features(self, case):
        return {"colours": MeanColour()}

    def terms(self, found, case):
        return {"colour": np.mean(found["colours"], axis=0).tolist()}

    def reduce(self, terms):
        return Score(0, 1)

    def aggregate(self, videos):
        gap = float(np.abs(videos.arrays["colour"].mean(axis=0) - videos.real.mean(axis=0)).max())
        return Score(gap, 1 - gap)
"""


def test_a_plugin_that_is_no_distance_of_ours_gets_a_real_set(root, tmp_path):
    (root / "gap.py").write_text(COLOUR_GAP)
    folder = shutil.copytree(root / "outputs/fading", tmp_path / "secret" / "footage")
    for real, nearest, farther in [("", "steady", "fading"), (str(folder), "fading", "steady")]:
        configure(root, plugins=["gap.py"], metrics={KERNEL: False, FRECHET: False, "colour_gap": {"real": real}})
        run("build", root, "--strict", mkdocs=False)
        gaps = {model: row["cells"]["colour_gap"]["raw"] for model, row in published_rows(root / "site").items()}
        assert gaps[nearest] == pytest.approx(0, abs=1e-9) and gaps[farther] > 0.01
    assert "UNVERIFIABLE" not in run("audit", root / "site", "--plugin", root / "gap.py").out
    assert not any(b"secret" in path.read_bytes() for path in (root / "site").rglob("*") if path.is_file())
