"""The demo, whole."""

import pytest

from tests.command import run
from tests.folders import STYLE, evidence, published_rows, read_json
from worldatlas.site_builder.resources import MANIFEST
from worldatlas.site_builder.validity.idle import IDLE


@pytest.fixture(scope="module")
def controls(demo):
    return published_rows(demo / "site", "controls")


def test_the_published_rows_are_all_historical_and_unranked(demo):
    rows = published_rows(demo / "site", "image_static").values()
    assert len(rows) == 23 and {row["rank"] for row in rows} == {None}
    assert {row["cells"][name]["status"] for row in rows for name in (STYLE, "temporal_flickering")} == {"historical"}


def test_every_measured_metric_shows_pairs_in_both_languages_and_the_audit_passes(demo):
    measured = {metric for metric, _, _ in evidence(demo)} - {"still", "first_frame"}
    assert len(measured) >= 20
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


def test_steady_is_first_and_the_wrong_way_and_idling_lose(controls):
    assert [model for model, row in controls.items() if row["rank"] == 1] == ["steady"]
    idling = controls.keys() & IDLE.keys()
    assert len(idling) >= 5 and controls["steady"]["overall"] > 70
    assert all(controls[name]["overall"] <= controls["steady"]["overall"] - 10 for name in ("wrong_way", *idling))


def test_the_controls_that_fail_a_guard_count_0_and_are_unranked(controls):
    for name in ("frozen", "black", "wrong_scene"):
        assert (controls[name]["overall"], controls[name]["rank"]) == (0, None)
