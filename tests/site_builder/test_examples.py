"""Example pairs, and the curated manifest."""

import shutil

import pytest

from tests import clips
from tests.command import run
from tests.folders import (
    BACKGROUND,
    BRIGHTNESS,
    COLOUR,
    board_of,
    configure,
    contents,
    evidence,
    plant,
    published_rows,
    read_json,
    without_videos,
    write_manifest,
    write_table,
)
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.examples import select
from worldatlas.site_builder.resources import MANIFEST
from worldatlas.site_builder.results.describing import spec_of


def selection(root):
    benchmark = open_benchmark(root)
    spec = spec_of(benchmark)
    one_metric = spec.model_copy(update={"columns": [spec.column(BACKGROUND)]})
    return select(one_metric, {"default": board_of(root).scores}, benchmark.manifest)


def pick(sample_id, high, low, metric=BACKGROUND):
    return {"metric": metric, "sample_id": sample_id, "high": {"model": high}, "low": {"model": low}}


@pytest.fixture
def root(tmp_path):
    """c0 to c3 have pairs, widest first. c4 to c6 have wider gaps and no right to be shown; c7 has no gap."""
    without_videos(tmp_path, 8)
    plant(tmp_path, "good", [1] * 8, still=[4])
    first_frames = {5: "inconclusive", 6: "different"}
    plant(tmp_path, "bad", [0.5, 0.6, 0.7, 0.8, 0, 0, 0, 0.99], first_frames=first_frames)
    plant(tmp_path, "self_reported", [0] * 8, reported=True)
    return tmp_path


def test_the_three_widest_valid_pairs_are_proposed(root):
    assert [pair[2:] for pair in selection(root).pairs] == [(case, "good", "bad") for case in ("c0", "c1", "c2")]


def test_the_higher_side_is_the_best_by_overall_that_clears_the_gap(tmp_path):
    without_videos(tmp_path, 3)
    plant(tmp_path, "sound", [0.9, 0.505, 0.8], style=[0] * 3)
    plant(tmp_path, "restyled", [1, 1, 1], style=[1] * 3)
    plant(tmp_path, "cutting", [0.5] * 3)
    pairs = [pair[2:] for pair in selection(tmp_path).pairs]
    assert pairs == [("c0", "sound", "cutting"), ("c2", "sound", "cutting"), ("c1", "restyled", "sound")]


def test_picks_come_first_and_vetoes_are_kept(root):
    write_manifest(root, {"examples": [pick("c3", "good", "bad")], "vetoes": [{"sample_id": "c0"}]})
    assert [pair.sample_id for pair in selection(root).pairs] == ["c3", "c1", "c2"]
    write_manifest(root, {"vetoes": [{"model": "bad"}]})
    assert selection(root).why_none == {BACKGROUND: "vetoed"}


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (pick("c4", "good", "bad"), "good is still"),
        (pick("c5", "good", "bad"), "bad is not verified"),
        (pick("c7", "good", "bad"), "the gap is 0.0100"),
        (pick("c0", "bad", "good"), "the gap is -0.5000"),
        (pick("c0", "good", "gone"), "gone has no current score"),
        (pick("c0", "good", "self_reported"), "is self-reported"),
        (pick("c9", "good", "bad"), "no such case"),
    ],
)
def test_a_pick_that_does_not_hold_is_dropped_with_its_reason(root, entry, reason):
    write_manifest(root, {"examples": [entry]})
    chosen = selection(root)
    assert reason in chosen.dropped[0] and not chosen.picked and len(chosen.pairs) == 3


def test_curate_proposes_and_a_build_verifies_again_without_touching_the_manifest(scored):
    run("curate", scored)
    written = (scored / "docs" / MANIFEST).read_bytes()
    run("curate", scored)
    first = next(entry for entry in read_json(scored / "docs" / MANIFEST)["examples"] if entry["metric"] == COLOUR)
    video = scored / "outputs" / first["low"]["model"] / f"{first['sample_id']}.mp4"
    clips.save(video, clips.frozen(clips.decode(video)))
    said = run("build", scored, "--strict", code=1, mkdocs=False).err
    assert f"dropped example: {COLOUR}, case {first['sample_id']}" in said
    assert (scored / "docs" / MANIFEST).read_bytes() == written
    for example in read_json(scored / "site" / MANIFEST)["examples"]:
        sides = example["high"], example["low"]
        rows = [evidence(scored)[example["metric"], side["model"], example["sample_id"]] for side in sides]
        assert [side["video_sha256"] for side in sides] == [row["video_sha256"] for row in rows]
        assert example["gap"] == pytest.approx(rows[0]["score"] - rows[1]["score"])
        assert all(side["first_frame"]["distinct"] >= 10 and side["motion"] > 0.1 for side in sides)


def test_proposals_give_way_to_the_maintainers_picks_and_vetoes_without_a_word(root):
    run("curate", root)
    document = read_json(root / "docs" / MANIFEST)
    write_manifest(
        root, {"examples": [*document["examples"], pick("c3", "good", "bad")], "vetoes": [{"sample_id": "c0"}]}
    )
    chosen = selection(root)
    assert [pair.sample_id for pair in chosen.pairs] == ["c3", "c1", "c2"]
    assert [message for message in chosen.dropped if message.startswith(BACKGROUND)] == []


def test_a_folder_with_only_the_manifest_and_outputs_builds(unscored):
    shutil.rmtree(unscored / "outputs/drifting")
    (unscored / "cases.csv").unlink()
    cases = [{"sample_id": f"00{number + 1}", "input_image": f"inputs/{number}.png"} for number in range(3)]
    write_manifest(unscored, {"examples": [pick("002", "steady", "fading", BRIGHTNESS) | cases[1], *cases]})
    run("build", unscored, "--strict", mkdocs=False)
    assert [row["rank"] for row in published_rows(unscored / "site").values()] == [1, 2]
    assert read_json(unscored / "site" / MANIFEST)["examples"][0]["sample_id"] == "002"


def test_curate_takes_the_picks_of_a_worldatlas_manifest(scored, tmp_path):
    entry = pick("003", "steady", "fading", BRIGHTNESS) | {"suite": "default", "source_path": "/mnt/someone/094.jpg"}
    entry["high"] |= {"normalized": 0.99, "prediction_path": "/mnt/someone/003.mp4"}
    theirs = write_manifest(tmp_path, {"version": 1, "examples": [entry, entry | {"metric": "met3r_consistency"}]})
    assert "met3r_consistency" in run("curate", scored, "--from", theirs).err
    assert read_json(scored / "docs" / MANIFEST)["examples"][0]["sample_id"] == "003"
    assert "/mnt/" not in (scored / "docs" / MANIFEST).read_text()


def test_another_manifests_pick_is_written_though_ours_has_a_failed_one_on_its_case(root, tmp_path):
    write_manifest(root, {"examples": [pick("c3", "bad", "good")]})
    theirs = write_manifest(tmp_path / "theirs", {"examples": [pick("c3", "good", "bad")]})
    run("curate", root, "--from", theirs)
    assert selection(root).pairs[0][2:] == ("c3", "good", "bad")


def test_names_can_be_hidden_and_videos_withheld(scored):
    notice = {"en": "Held back by licence.", "zh": "因许可原因暂不公开。"}
    configure(scored, examples={"hide_model_names": True}, media={"withhold_videos": notice})
    run("build", scored)
    site = scored / "site"
    assert all(name.endswith((".input.jpg", ".js")) for name in contents(site / "assets/media"))
    for language, words in notice.items():
        page = (site / language / f"metrics/{COLOUR}.html").read_text(encoding="utf-8")
        assert words in page and "<video" not in page
        assert not any("drifting" in text for text in (page, (site / MANIFEST).read_text()))
    run("audit", site)


def rate(root, marks):
    """`marks` are the (static, temporal) ratings of the good and the bad video, by case."""
    rows = [
        {"sample_id": case, "model": model, "rater": "a", "static": static, "temporal": temporal}
        for case, sides in marks.items()
        for model, (static, temporal) in zip(("good", "bad"), sides, strict=True)
    ]
    write_table(root / "ratings.csv", rows)


def test_a_pair_is_not_shown_where_the_raters_prefer_its_lower_video_on_any_question(root):
    rate(root, {"c0": [(5, 2), (1, 3)], "c1": [(3, 3), (3, 3)], "c2": [(4, 4), (2, 2)]})
    write_manifest(root, {"examples": [pick("c0", "good", "bad")]})
    found = selection(root)
    assert [pair.sample_id for pair in found.pairs] == ["c1", "c2", "c3"]
    assert found.dropped == [f"{BACKGROUND}, case c0: the raters put bad above good"]
    rate(root, {f"c{number}": [(1, 1), (2, 2)] for number in range(4)})
    assert selection(root).why_none == {BACKGROUND: "raters"}


def test_a_rating_that_could_mean_either_of_two_suites_bars_no_pair(root):
    rate(root, {"c0": [(1, 1), (5, 5)]})
    assert selection(root).pairs[0].sample_id == "c1"
    cases = [{"suite": suite, "sample_id": "c0", "input_image": "absent.png"} for suite in ("default", "other")]
    write_table(root / "cases.csv", cases)
    shutil.copytree(root / "evidence/default", root / "evidence/other")
    assert [pair.sample_id for pair in selection(root).pairs] == ["c0"]
