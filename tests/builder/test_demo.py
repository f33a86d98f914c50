"""The demo, whole."""

import shutil

from tests.command import run
from tests.folders import PROJECT, STYLE, board_of, configure, evidence, published_rows, read_json
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.resources import MANIFEST


def test_the_published_rows_are_all_historical_and_unranked(demo):
    rows = published_rows(demo / "site", "image_static").values()
    assert len(rows) == 23 and {row["rank"] for row in rows} == {None}
    assert {row["cells"][name]["status"] for row in rows for name in (STYLE, "temporal_flickering")} == {"historical"}


def test_every_measured_metric_shows_pairs_in_both_languages_and_the_audit_passes(demo):
    measured = {metric for metric, _, _ in evidence(demo)} - {"still", "first_frame"}
    assert len(measured) >= 20
    assert {example["metric"] for example in read_json(demo / "site" / MANIFEST)["examples"]} == measured
    for page in (demo / f"site/{language}/metrics/{name}.html" for language in ("en", "zh") for name in measured):
        assert page.read_text(encoding="utf-8").count("<video") in (2, 4, 6), page
    run("audit", demo / "site")


def test_the_controls_that_cheat_are_unranked(demo):
    rows = published_rows(demo / "site", "controls")
    assert {model for model, row in rows.items() if row["rank"] is None} == {"frozen", "black", "wrong_scene"}
    assert (rows["steady"]["cells"]["camera_following"]["value"], rows["frozen"]["overall"]) == (100, 0)


def test_with_control_in_overall_doing_nothing_loses_even_without_the_guards(demo, tmp_path, monkeypatch):
    root = shutil.copytree(demo, tmp_path / "demo", ignore=shutil.ignore_patterns("site", "previews"))
    configure(root, overall=[*open_benchmark(root).overall, "control"])
    monkeypatch.setattr(
        "worldatlas.site_builder.results.scores.SuiteScores.zeroed", lambda _, run: (run.reported, run.reported)
    )
    overall = {row.model: row.overall for row in board_of(root, "controls").whole.rows}
    print(overall)
    assert (
        overall["black"] > 0 and max(overall[name] for name in ("frozen", "black", "wrong_scene")) < overall["steady"]
    )


def test_the_picks_in_the_projects_manifest_hold(demo, tmp_path):
    root = shutil.copytree(demo, tmp_path / "demo", ignore=shutil.ignore_patterns("site", "previews"))
    assert "does not hold" not in run("curate", root, "--from", PROJECT / "docs" / MANIFEST).err
