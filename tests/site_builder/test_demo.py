"""The demo, whole."""

import pytest

from tests.command import run
from tests.folders import STYLE, evidence, published_rows, read_json
from worldatlas.site_builder.resources import MANIFEST


@pytest.fixture(scope="module")
def controls(demo):
    return published_rows(demo / "site", "controls")


def test_the_published_rows_are_all_historical_and_unranked(demo):
    rows = published_rows(demo / "site", "image_static").values()
    assert len(rows) == 23 and {row["rank"] for row in rows} == {None}
    assert {row["cells"][name]["status"] for row in rows for name in (STYLE, "temporal_flickering")} == {"historical"}


def test_every_measured_metric_shows_pairs_in_both_languages_and_the_audit_passes(demo):
    measured = {metric for metric, _, _ in evidence(demo)} - {"still", "first_frame"}
    assert len(measured) >= 30
    assert {example["metric"] for example in read_json(demo / "site" / MANIFEST)["examples"]} == measured
    for page in (demo / f"site/{language}/metrics/{name}.html" for language in ("en", "zh") for name in measured):
        assert page.read_text(encoding="utf-8").count("<video") in (2, 4, 6, 9), page  # some show the reference too
    run("audit", demo / "site")


def test_every_pair_is_a_pick_that_sets_steady_against_a_fault(demo):
    picks = read_json(demo / "docs" / MANIFEST)["examples"]
    shown = [example for example in read_json(demo / "site" / MANIFEST)["examples"] if example["metric"] != STYLE]
    assert {example["high"]["model"] for example in shown} == {"steady"}
    assert {(example["metric"], example["sample_id"], example["low"]["model"]) for example in shown} == {
        (pick["metric"], pick["sample_id"], pick["low"]) for pick in picks
    }


def test_steady_is_clearly_first_and_most_rows_are_told_apart(controls):
    assert [model for model, row in controls.items() if row["rank"] == 1] == ["steady"]
    assert controls["steady"]["rank_range"] == [1, 1] and controls["steady"]["overall"] > 90
    assert all(row["rank_range"][1] - row["rank_range"][0] <= 2 for row in controls.values())
    losing = ("wrong_way", "lagging", "frozen_after_30", "half_length")
    assert all(controls[name]["overall"] <= controls["steady"]["overall"] - 10 for name in losing)


@pytest.mark.parametrize(
    ("metric", "fault"),
    [
        ("rotation_error", "wrong_way"),
        ("translation_error", "wrong_way"),
        ("action_accuracy", "wrong_way"),
        ("action_latency", "lagging"),
        ("rollout_drift", "colour_drift"),
        ("prompt_credit", "scene_cut"),
    ],
)
def test_poses_actions_a_rollout_and_a_text_prompt_have_cells(controls, metric, fault):
    steady, faulty = (controls[name]["cells"][metric] for name in ("steady", fault))
    assert steady["status"] == faulty["status"] == "verified"
    assert steady["value"] > 90 and faulty["value"] < 70


def test_check_finds_no_problem(demo):
    assert "0 problem(s)" in run("check", demo).out
