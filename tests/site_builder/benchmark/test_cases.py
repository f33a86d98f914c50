"""What a table of cases may leave out, and what it may add."""

import json

import pytest

from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.benchmark.cases import case_table, case_warnings, manifest_cases, read_cases


def read(folder, text, name="cases.csv"):
    (folder / name).write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
    problems = []
    try:
        cases = read_cases(case_table(folder), problems)
    except InputError as error:
        return [], "\n".join(error.problems)
    return cases, "\n".join(problems)


def accepted(*arguments):
    cases, problems = read(*arguments)
    assert not problems
    return cases


@pytest.mark.parametrize("text", ["sample_id\n1\n", "sample_id;prompt\n1;A cat, asleep\n"])
def test_only_the_id_is_required(text, tmp_path):
    assert [(case.sample_id, case.input_image) for case in accepted(tmp_path, text)] == [("1", "")]


def test_every_other_column_is_kept_as_text(tmp_path):
    first, second = accepted(tmp_path, "sample_id,Difficulty,,notes,notes,tags\na,007,x,one,two,t\nb\n")
    assert (first.difficulty, first.notes, first.notes_2, first.column("tags")) == ("007", "one", "two", "t")
    assert second.difficulty == ""


def test_json_values_become_text(tmp_path):
    record = {"sample_id": 1, "level": 2.5, "night": True, "objects": ["cup", 3], "box": {"x": 1}, "gap": float("nan")}
    first, second = accepted(tmp_path, [record, {"sample_id": "b", "duration": 5}], "cases.json")
    assert (first.sample_id, first.level, first.night, first.objects, first.gap) == ("1", "2.5", "true", "cup, 3", "")
    assert (second.level, second.duration) == ("", 5)
    assert (
        "item 1: prompt: should be text" in read(tmp_path, [{"sample_id": 1, "prompt": {"en": "a"}}], "cases.json")[1]
    )


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        ("5", 5),
        ("5.0", 5),
        ("5,0", 5),
        ("2,5 s", 2.5),
        ("5s", 5),
        ("2.5E+00", 2.5),
        ("\uff15", 5),
        ("5 秒", 5),
        ("1:05", 65),
        ("", None),
        ("-", None),
    ],
)
def test_a_duration_as_people_type_it(typed, seconds, tmp_path):
    assert accepted(tmp_path, f'sample_id,duration\na,"{typed}"\n')[0].duration == seconds


@pytest.mark.parametrize("typed", ["long", "0", "-5", "81 frames", "5-10", "inf", "1,500", "5 min"])
def test_a_duration_that_is_not_seconds_is_named(typed, tmp_path):
    assert "line 2: duration" in read(tmp_path, f'sample_id,duration\na,"{typed}"\n')[1]


@pytest.mark.parametrize("column", ["input_imag", "image", "first_frame", "input", "Image Path", "首帧"])
def test_images_under_another_name_do_not_make_text_to_video(column, tmp_path):
    assert "did you mean 'input_image'" in read(tmp_path, f"sample_id,{column},prompt\na,in/a.JPG,p\n")[1]
    assert accepted(tmp_path, f"sample_id,input_image,{column}\na,,in/a.JPG\n")[0].input_image == ""


def test_a_misnamed_input_video_does_not_either(tmp_path):
    assert "did you mean 'input_video'" in read(tmp_path, "sample_id,input_vidoe\na,a.mp4\n")[1]


@pytest.mark.parametrize("column", ["input_videos", "camera_pose", "durations"])
def test_a_column_that_resembles_ours_is_kept_with_a_warning(column, tmp_path):
    cases = accepted(tmp_path, f"sample_id,input_image,{column}\na,a.png,x\n")
    (warning,) = case_warnings(cases)
    assert cases[0].column(column) == "x" and column in warning


def test_a_blank_image_among_others_is_mentioned(tmp_path):
    cases = accepted(tmp_path, "suite,sample_id,input_image\ns,a,a.png\ns,b,\ntext,c,\n")
    (warning,) = case_warnings(cases)
    assert "'b'" in warning
    assert not case_warnings(accepted(tmp_path, "sample_id,input_image,conditioning_strategy\na,a.png,\nb,,text\n"))


@pytest.mark.parametrize("text", ["", "a,a.png\nb,b.png\n", "id,prompt\n1,a cat\n"])
def test_a_file_without_a_header_is_refused(text, tmp_path):
    assert "line 1: the header lacks sample_id" in read(tmp_path, text)[1]


def test_a_row_of_totals_is_no_case(tmp_path):
    assert "line 3: 'Total' has no input" in read(tmp_path, "sample_id,prompt,duration\na,A cat,5\nTotal,,5\n")[1]


def test_a_manifest_gives_cases_and_keeps_its_own_keys():
    pick = {"sample_id": "a", "metric": "psnr", "high": {"model": "m"}, "low": "n", "low_asset": "n.mp4", "why": "blur"}
    entries = [pick, pick | {"metric": "ssim", "why": "drift", "input_image": "a.png", "difficulty": "hard"}]
    problems = []
    (case,) = manifest_cases([("here", entry) for entry in entries], problems)
    assert (problems, case.input_image, case.model_extra) == ([], "a.png", {"difficulty": "hard"})
    manifest_cases([("one", entries[1]), ("two", entries[1] | {"input_image": "b.png"})], problems)
    manifest_cases([("bare", pick)], problems)
    assert "with another input_image" in problems[0] and "bare: no input_image or prompt" in problems[1]


def test_worldatlas_manifests_with_video_cases_and_moves_that_are_not_scored(tmp_path):
    common = {"prompt_target": "Go.", "duration_seconds": 9.5, "prediction_binding": {"path": "x.mp4"}, "fps": None}
    video = {"modality": "video", "path": "whole.mp4"}
    records = [
        {"sample_id": "a", "modality": "image", "path": "a.jpg", "camera_path": ["pan_left", "push_in"]},
        {"sample_id": "b", "modality": "image", "path": "b.jpg", "camera_path": ["pan_left", "roll_cw"]},
        {"sample_id": "c", **video, "conditioning_strategy": "first_frame", "conditioning_path": "c.png"},
        {"sample_id": "d", **video, "conditioning_strategy": "reference_video", "conditioning_path": "d.mp4"},
    ]
    a, b, c, d = accepted(tmp_path, "\n".join(json.dumps(common | record) for record in records), "cases.jsonl")
    assert (a.input_image, a.camera_path, a.prompt, a.duration) == ("a.jpg", "pan_left, push_in", "Go.", None)
    assert "pan_left, roll_cw" in (b.camera_path, b.column("worldatlas_camera_path"))
    assert (c.input_image, c.reference_video) == ("c.png", "whole.mp4")
    assert (d.input_image, d.input_video, d.reference_video) == ("", "d.mp4", "")
