"""Forty real model outputs, against figures from a separate implementation."""

import csv
import json
import re

import numpy as np
import pytest

from tests.command import run
from tests.folders import BACKGROUND, BRIGHTNESS, COLOUR, ENERGY, SHARPNESS, evidence, published_rows, read_json
from worldatlas import score_frames, score_video
from worldatlas.metrics.formulas.camera_following import CameraFollowing
from worldatlas.metrics.guards.first_frame import FirstFrame
from worldatlas.metrics.media.images import read_image, with_long_side
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.prompts.camera_moves import opposite
from worldatlas.metrics.prompts.moves import MOVES, side_of
from worldatlas.site_builder.resources import MANIFEST

TOLERANCES = {BACKGROUND: 0.0005, COLOUR: 0.0005, BRIGHTNESS: 0.0005, SHARPNESS: 0.003, ENERGY: 0.003}


def test_scores_agree_with_the_expected_ones(real):
    stored = evidence(real)
    expected = list(csv.DictReader((real / "expected.csv").read_text().splitlines()))
    frames = {
        (path.stem, record["sample_id"]): record["facts"]["frames"]
        for path in real.glob("evidence/default/videos/*.jsonl")
        for record in map(json.loads, path.read_text().splitlines())
    }
    assert len(expected) == 40
    for row in expected:
        video = row["model"], row["sample_id"]
        assert frames[video] == int(row["frames"])
        brisque = [float(value) for value in row["brisque"].split()]
        assert stored[SHARPNESS, *video]["terms"]["brisque"] == pytest.approx(brisque, abs=0.2), video
        for metric, tolerance in TOLERANCES.items():
            if metric != SHARPNESS or row["near_threshold"] == "0":
                assert stored[metric, *video]["score"] == pytest.approx(float(row[metric]), abs=tolerance), video


def test_first_frame_verdicts(real):
    verdicts = {key[1:]: row["verdict"] for key, row in evidence(real).items() if key[0] == "first_frame"}
    assert [verdict for (model, _), verdict in verdicts.items() if model != "voyager"] == ["verified"] * 32
    assert verdicts["voyager", "00000001"] == "verified"
    assert [verdicts["voyager", case] for case in ("00000000", "00000003", "00012300")] == ["different"] * 3


def test_no_video_verifies_against_another_input(shared):
    aligner = FirstFrame()._aligner()
    inputs = {path.stem: aligner.view(read_image(path)) for path in (shared("real") / "inputs").iterdir()}
    most = 0
    for path in sorted(shared("real").glob("outputs/*/*.mp4")):
        first = aligner.view(next(open_video(path).decode())())
        others = (view for name, view in sorted(inputs.items()) if name != path.stem)
        most = max(most, *(aligner._fit(view, first, view.fine, first.fine).distinct for view in others))
    assert most < FirstFrame().least_distinct


def test_the_site_ranks_the_models_shows_pairs_and_passes_its_audit(real):
    assert all(row["rank"] for row in published_rows(real / "site").values())
    assert {example["metric"] for example in read_json(real / "site" / MANIFEST)["examples"]} >= set(TOLERANCES)
    assert "No differences." in run("audit", real / "site", "--videos", real, "--sample", 2).out


def test_mirroring_swaps_left_and_right_and_reversing_swaps_in_and_out(shared):
    def follow(frames):
        return score_frames(frames, ["camera_following"], camera_path="fixed").metrics["camera_following"]

    def named(found):
        return set(re.findall(r"\w+", found.verdict))

    def sides(names):
        return {name.split("_")[-1] for name in names} & {"left", "right"}

    sideways = forward = 0
    for path in sorted(shared("real").glob("outputs/*/*.mp4")):
        frames = np.array([with_long_side(get(), 384) for get in open_video(path).decode()])
        seen, mirrored = named(follow(frames)), named(follow(frames[:, :, ::-1]))
        assert (sides(mirrored), "lost" in mirrored) == (sides(map(opposite, seen)), "lost" in seen), path
        sideways += bool(sides(seen))
        if seen in ({"push_in"}, {"pull_out"}):
            assert named(follow(frames[::-1])) == {"push_in", "pull_out"} - seen, path
            forward += 1
    assert sideways and forward


def test_each_steered_move_earns_its_credit_and_the_opposite_side_none(shared):
    root = shared("steered")
    for row in csv.DictReader((root / "cases.csv").read_text(encoding="utf-8").splitlines()):
        # The source's "clockwise" is the picture's, so its camera rolls the other way.
        move = row["true_move"].replace("roll", "roll_right" if "anti" in row["sample_id"] else "roll_left")
        video = root / f"outputs/realcam/{row['sample_id']}.mp4"
        terms = score_video(video, ["camera_following"], camera_path=move).metrics["camera_following"].terms
        scores = {name: CameraFollowing().reduce(terms | {"asked": [code]}).score for code, name in enumerate(MOVES)}
        wrong = [name for name in MOVES if name == "fixed" or side_of(name) == side_of(opposite(move))]
        assert scores[move] >= 0.5 and max(scores[name] for name in wrong) <= 0.1, video


@pytest.mark.slow
def test_no_filmed_clip_is_said_to_warp(shared):
    videos = sorted(shared("filmed").glob("outputs/filmed/*.mp4"))
    assert {score_video(video, ["scene_rigidity"]).metrics["scene_rigidity"].verdict for video in videos} == {None}
