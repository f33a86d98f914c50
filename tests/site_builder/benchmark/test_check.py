import shutil
import sys

import numpy as np
import pytest

from tests import clips
from tests.command import run, spawn
from tests.folders import STYLE, configure, write_manifest, write_table
from worldatlas.site_builder.benchmark.check import scoring_warnings
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.benchmark.manifest import Vetoes

# Runs the command, and fails if it imported torch.
WITHOUT_TORCH = [
    sys.executable,
    "-c",
    "import sys; sys.modules['torch'] = None; import worldatlas.site_builder.cli as c; c.main()",
]


def test_clutter_is_no_problem(unscored):
    for name in (".DS_Store", "steady/.DS_Store", "steady/._001.mp4", "steady/001.log", "steady/logs/generation.json"):
        (unscored / "outputs" / name).parent.mkdir(exist_ok=True)
        (unscored / "outputs" / name).write_text("clutter")
    assert run("check", unscored).out.endswith("\n3 case(s), 9 video(s), 0 summaries: 0 problem(s).\n")


def test_every_problem_is_reported_at_once_and_no_model_loads(unscored):
    outputs = unscored / "outputs"
    configure(unscored, metrics={STYLE: {}})
    (outputs / "renamed").mkdir()
    (outputs / "renamed/video_001.mp4").write_text("a")
    (outputs / "steady/002.mp4").rename(outputs / "steady/stray.mp4")
    (outputs / "fading/001.mov").write_text("b")
    shutil.copy(outputs / "drifting/003.mp4", outputs / "steady/003.mp4")
    (unscored / "inputs/1.png").write_text("no picture")
    with (unscored / "cases.csv").open("a") as cases:
        cases.write("001,inputs/0.png,\nLake,inputs/0.png,\nlake,inputs/absent.png,\n")
    said = spawn("check", unscored, code=1, command=WITHOUT_TORCH).out
    for finding in (
        "renamed: no file matches any case; expected a name like 001.mp4, found renamed/video_001.mp4",
        "steady: 3 of 5 videos missing in suite default: 002",
        "steady: 1 stray video(s) match no case: stray.mp4",
        "001.mp4: two files for one case",
        "line 5: duplicate id '001'",
        "ids differ only by case: Lake, lake",
        "the same video is copied to outputs/drifting/003.mp4, outputs/steady/003.mp4",
        "1.png: not a readable image",
        "absent.png: the input_image of case lake is missing",
    ):
        assert finding in said


def test_building_from_finished_evidence_and_auditing_import_no_torch(scored):
    assert "Scored 0 video(s)" in spawn("build", scored, command=WITHOUT_TORCH).out
    assert "No differences." in spawn("audit", scored / "site", command=WITHOUT_TORCH).out


def test_a_run_with_nothing_to_score_says_why(unscored):
    shutil.rmtree(unscored / "outputs")
    assert "put videos at outputs/<model>/" in run("evaluate", unscored).err
    (unscored / "outputs/m").mkdir(parents=True)
    (unscored / "outputs/m/1.mp4").touch()
    assert "no file matches any case" in run("evaluate", unscored, code=2).err


def test_help_imports_nothing_heavy():
    imported = spawn("--help", command=[sys.executable, "-X", "importtime", "-m", "worldatlas"]).err.split()
    assert "typer" in imported and not {"numpy", "pydantic", "cv2", "torch"} & set(imported)


def test_a_suite_folder_tells_two_cases_of_one_name_apart(unscored):
    (unscored / "cases.csv").write_text("suite,sample_id,input_image\na,001,inputs/0.png\nb,001,inputs/1.png\n")
    assert "put it in its suite's folder" in run("evaluate", unscored, code=2).err
    for model in (unscored / "outputs").iterdir():
        (model / "003.mp4").unlink()
        for suite, name in (("a", "001.mp4"), ("b", "002.mp4")):
            (model / suite).mkdir()
            (model / name).rename(model / suite / "001.MP4")
    assert "2 case(s), 6 video(s)" in run("check", unscored).out


def test_how_prompts_were_read_is_shown_and_is_no_problem(unscored):
    prompts = ["The camera pans left.", "Pan left", "The car zooms away", "A dog runs", "The camera pans right."]
    rows = [{"sample_id": f"{number:03}", "prompt": prompt} for number, prompt in enumerate(prompts, 1)]
    rows[-1]["camera_path"] = "tilt_up, push_in"
    write_table(unscored / "cases.csv", rows)
    for number, path in enumerate(unscored.glob("outputs/*")):
        (path / "004.mp4").write_text(f"{number}a")
        (path / "005.mp4").write_text(f"{number}b")
    assert run("check", unscored).out.splitlines()[1:] == [
        "  pan_left: 2 case(s)",
        '    001: "The camera pans left."',
        '    002: "Pan left"',
        "  tilt_up > push_in, from camera_path: 1 case(s)",
        '    005: "The camera pans right."',
        "  no move, though the prompt speaks of the camera: 1 case(s)",
        '    003: "The car zooms away"',
        "  no move: 1 case(s)",
        '    004: "A dog runs"',
        "5 case(s), 15 video(s), 0 summaries: 0 problem(s).",
    ]


def test_many_prompts_are_listed_in_full_only_on_request(tmp_path):
    prompts = [f"Tower {number}. The camera cranes up while panning left." for number in range(60)]
    write_table(tmp_path / "cases.csv", [{"sample_id": n, "prompt": prompt} for n, prompt in enumerate(prompts)])
    brief, full = (run("check", tmp_path, *options, code=None).out for options in ([], ["--prompts"]))
    assert "move_up + pan_left: 60 case(s)" in brief
    assert "check --prompts" in brief
    assert [sum(prompt in said for prompt in prompts) for said in (brief, full)] == [2, 60]


def test_a_case_of_an_unknown_version_is_named(tmp_path):
    write_table(tmp_path / "cases.csv", [{"sample_id": "a", "since": ""}, {"sample_id": "b", "since": "v3"}])
    configure(tmp_path, suites={"default": {"versions": ["v1", "v2"]}})
    assert "suite default has no version 'v3'" in run("check", tmp_path, code=1).out


def test_logs_of_actions_are_read(tmp_path):
    (tmp_path / "sound.json").write_text('{"frame_actions": ["forward", "idle"]}')
    (tmp_path / "slip.json").write_text('{"frame_actions": ["forward", "forwrad"]}')
    logs = ["sound.json", "slip.json", "absent.csv", ", ".join(["forward 2s, left 1s"] * 30)]
    write_table(tmp_path / "cases.csv", [{"sample_id": n, "actions": log} for n, log in enumerate(logs)])
    said = run("check", tmp_path, code=1).out
    assert "slip.json: action 2: unknown action 'forwrad'; did you mean 'forward'?" in said
    assert "absent.csv: the actions of case 2 is missing" in said
    assert "sound.json" not in said and "case 3" not in said


def test_given_clips_references_and_poses_are_opened(tmp_path):
    sound = clips.save(tmp_path / "sound.mp4", clips.pan()).read_bytes()
    (tmp_path / "cut.mp4").write_bytes(sound[: len(sound) // 2])
    (tmp_path / "text.mp4").write_text("no video")
    np.save(tmp_path / "bare.npy", np.tile(np.eye(4), (3, 1, 1)))
    rows = [
        {"sample_id": "a", "input_video": "cut.mp4", "reference_video": "sound.mp4"},
        {"sample_id": "b", "input_video": "sound.mp4", "reference_video": "text.mp4", "camera_poses": "bare.npy"},
    ]
    write_table(tmp_path / "cases.csv", rows)
    said = run("check", tmp_path, code=1).out
    assert "cut.mp4: " in said and "text.mp4: not a readable video" in said and "sound.mp4" not in said
    assert "bare.npy: bare matrices" in said


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("a,1,m,r,,4", None),
        (",2,m,r,7,4", None),
        ("A,1,m,r,,4", "match no video, and are left out, such as m on A/1"),
        ("a,1,m,r,42,4", "match no video, and are left out, such as m on a/1 (seed 42)"),
        (",1,n,r,,4", "match no video, and are left out, such as n on 1"),
        (",1,m,r,,4", "need a column named suite, and are left out, such as m on 1"),
    ],
)
def test_ratings_that_do_not_count_are_named(tmp_path, row, warning):
    (tmp_path / "cases.csv").write_text("suite,sample_id\na,1\nb,1\nb,2\n")
    for name in ("a/1.mp4", "b/1.mp4", "b/2_seed7.mp4"):
        (path := tmp_path / "outputs/m" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    table = f"suite,sample_id,model,rater,seed,quality\n{row}\n"
    (tmp_path / "ratings.csv").write_text(table if row[0] != "," else table.replace("suite", ""))
    assert scoring_warnings(open_benchmark(tmp_path)) == ([f"ratings: 1 row(s) {warning}"] if warning else [])


def test_a_model_card_that_would_stop_a_build_is_named(unscored):
    (unscored / "models").mkdir()
    (unscored / "models/steady.json").write_text('{"organization": "Lab"}')
    assert "steady.json: unknown key 'organization'" in run("check", unscored, code=1).out


def test_a_veto_holds_however_its_accents_are_spelt(tmp_path):
    write_table(tmp_path / "cases.csv", [{"suite": "\u00e9t\u00e9", "sample_id": "caf\u00e9"}])
    write_manifest(tmp_path, {"vetoes": [{"suite": "e\u0301te\u0301", "sample_id": "cafe\u0301"}]})
    benchmark = open_benchmark(tmp_path)
    assert Vetoes(benchmark.manifest, benchmark.evidence).hide_case(benchmark.cases[0], ())
