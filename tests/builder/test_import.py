"""Other benchmarks' files, in their real layouts and with made-up figures."""

import json

import pytest

from tests.command import run
from tests.folders import BACKGROUND, COLOUR, ENERGY, STYLE, contents, published_rows
from worldatlas.site_builder.benchmark.folder import open_benchmark


def imported(root, name, content, *options):
    text = "\n".join(map(json.dumps, content)) if name.endswith("l") else json.dumps(content)
    (root.parent / name).write_text(text)
    root.mkdir(exist_ok=True)
    run("import", root, root.parent / name, *options)
    return {(row.model, row.metric): row.score for row in open_benchmark(root).summaries}


def test_a_worldatlas_leaderboard_keeps_every_column_as_historical(tmp_path):
    scores = {STYLE: 0.8677, "sharpness_retention": 0.6274, "hpsv3_norm": 0, "psnr": None}
    scores |= {COLOUR: 0.9, "color_temperature_consistency": 0.1}
    entry = {"label": "Some-World · AR", "sample_count": 3372, "overall": None, "scores": scores}
    models = {"a_image_static": entry, "a_image_static_v2": entry}
    content = {"source_generated_at": "2026-07-28T20:47:23+00:00", "suites": {"image_static": {"models": models}}}
    for _ in range(2):  # importing again changes nothing
        imported(tmp_path / "b", "leaderboard-results.json", content)
    assert len(list(tmp_path.glob("b/historical/*"))) == 1
    run("build", tmp_path / "b")
    rows = published_rows(tmp_path / "b/site", "image_static")
    assert sorted(rows) == ["some-world-ar", "some-world-ar-v2"]
    cells = rows["some-world-ar"]["cells"]
    shown = {name: cell["value"] for name, cell in cells.items() if cell["status"] != "missing"}
    assert shown == {STYLE: 86.77, ENERGY: 62.74, "hpsv3_norm": 0, COLOUR: 90}
    assert {cells[name]["status"] for name in shown} == {"historical"}
    run("audit", tmp_path / "b/site")


def test_worldatlas_samples_are_converted_one_by_one_and_lose_their_paths(tmp_path):
    def sample(name, raw, background):
        metrics = {STYLE: {"raw": raw, "normalized": None}, BACKGROUND: background}
        path = f"/mnt/someone/artifacts/predictions/their_model/{name}.mp4"
        return {"suite": "image_static", "sample_id": name, "prediction_path": path, "metrics": metrics}

    samples = [sample("a", 0, {"normalized": 0.9}), sample("b", 0.014, {"normalized": 0, "error": "/mnt/someone: OOM"})]
    found = imported(tmp_path / "b", "per_sample_scores.jsonl", samples, "--source", "/mnt/someone/reports.jsonl")
    assert found == {("their_model", STYLE): 50, ("their_model", BACKGROUND): 90}
    assert not any(b"/mnt" in content for content in contents(tmp_path / "b").values())


def test_vbench_gets_columns_of_its_own(tmp_path):
    videos = [{"video_path": "/mnt/someone/a.mp4", "video_results": 0.95}]
    content = {BACKGROUND: [0.95, videos], "imaging_quality": [0.61, videos]}
    found = imported(tmp_path / "b", "results_eval_results.json", content, "--model", "m")
    assert found == {("m", f"vbench_{BACKGROUND}"): 95, ("m", "vbench_imaging_quality"): 61}


def test_a_worldscore_aspect_that_never_ran_is_no_0(tmp_path):
    content = {"camera_control": 84.6, "motion_accuracy": 0, "WorldScore-Static": 72.7, "WorldScore-Dynamic": 50.9}
    found = imported(tmp_path / "b", "worldscore.json", content, "--model", "m")
    assert found == {("m", "worldscore_camera_control"): 84.6, ("m", "worldscore_static"): 72.7}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"other": 1}, "not WorldAtlas's"),
        ({"suites": {"s": {"models": {"m": {"scores": {STYLE: 86.77}}}}}}, "was not imported"),
        ({"suites": []}, "not laid out as"),
        ({"WorldScore-Static": 72.7}, "give --model"),
    ],
)
def test_a_file_that_cannot_be_imported_writes_nothing(tmp_path, content, message):
    (tmp_path / "results.json").write_text(json.dumps(content))
    said = run("import", tmp_path, tmp_path / "results.json", code=2).err
    assert message in said and "results.json" in said
    assert not (tmp_path / "historical").exists()
