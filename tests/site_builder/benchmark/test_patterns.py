"""`videos:` in benchmark.yml. Matching goes by names alone, so most of these files are empty."""

import gzip
import os
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image

from tests import clips
from tests.command import run
from tests.folders import MODELS, configure, contents, evidence, published_rows, write_table
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.records import save_records
from worldatlas.site_builder.benchmark.check import scoring_warnings
from worldatlas.site_builder.benchmark.config import Card
from worldatlas.site_builder.benchmark.folder import Benchmark, open_benchmark
from worldatlas.site_builder.publish.views import unpack_view

CASES = [
    {"sample_id": "cat", "prompt": "A cat", "scene": "home", "input_image": "in/first.png"},
    {"sample_id": "cat_2", "prompt": "A cat, in 24/7 snow. 4K", "scene": "park", "input_image": "in/second.png"},
    {"sample_id": "007", "prompt": "Café by a long and winding river at dusk", "scene": "park", "input_image": ""},
]


def touch(root, *names):
    for name in names:
        for file in [f"{name}0.png", f"{name}1.png"] if name.endswith("/") else [name]:
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).touch()


def lay_out(root, pattern, names, cases=CASES):
    write_table(root / "cases.csv", cases)
    configure(root, models={"m": {"videos": pattern}})
    touch(root, *names)
    return root


def matched(benchmark):
    videos = [item for found in benchmark.outputs.videos.values() for item in found.items()]
    return {path.relative_to(benchmark.root).as_posix() + "/" * path.is_dir(): str(video) for video, path in videos}


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("r/{sample_id}_seed{seed}.mp4", {"r/cat_seed0.mp4": "cat (seed 0)", "r/cat_2_seed41.MP4": "cat_2 (seed 41)"}),
        ("r/seed{seed}/{sample_id}/video.mp4", {"r/seed3/007/video.mp4": "007 (seed 3)", "r/seed3/007/x.mp4": None}),
        ("r/**/{sample_id}.mp4", {"r/cat.mp4": "cat", "r/a/b/cat_2.mp4": "cat_2", "r/a/dog.mp4": None}),
        ("r/*/{sample_id}.mp4", {"r/cat.mp4": None, "r/a/cat_2.mp4": "cat_2", "r/a/b/007.mp4": None}),
        ("r/{sample_id}_*.mp4", {"r/cat_20250101_1200.mp4": "cat", "r/cat_2_20250101_1201.mp4": "cat_2"}),
        ("r/{sample_id}_{seed}_.webp", {"r/cat_00001_.webp": "cat (seed 1)", "r/cat_2_00002_.webp": "cat_2 (seed 2)"}),
        ("r/{sample_id}.*", {"r/7.gif": "007", "r/cat.npz": "cat", "r/cat_2.mov": "cat_2", "r/cat_2.npy": None}),
        ("r/{sample_id}", {"r/cat/": "cat", "r/007.npy": "007"}),
        ("r/{sample_id}/**/*.jpg", {"r/cat/": "cat"}),
        ("r/{sample_id}/**/**/*.jpg", {"r/cat/": "cat"}),
        ("r/{sample_id}/{{rgb}}*.png", {"r/cat/": "cat"}),
        ("r/{sample_id}/frames/*.png", {"r/cat/frames/": "cat", "r/cat/depth/": None}),
        ("r/{Scene}/{sample_id}.mp4", {"r/park/007.mp4": "007", "r/park/cat.mp4": None}),
        ("r/{input_image}.mp4", {"r/first.png.mp4": "cat", "r/second.mp4": "cat_2"}),
        ("r/*{index:04d}.mp4", {"r/sample0000.mp4": "cat", "r/sample0002.mp4": "007", "r/sample12.mp4": None}),
        ("r/{index+1}.mp4", {"r/1.mp4": "cat", "r/3.mp4": "007"}),
        ("r/x{sample_id}.mp4", {"r/xcat_002.mp4": "cat_2", "r/xcat_20.mp4": None}),
        ("r/v{id_number}.mp4", {"r/v02.mp4": "cat_2", "r/v7.mp4": "007", "r/v0.mp4": None}),
        ("r/{dimension}/{sample_id}.mp4", {"r/a/cat.mp4": "cat", "r/b/cat.mp4": None, "r/b/007.mp4": "007"}),
        (
            "r/{prompt}-{seed}.mp4",
            {"r/A cat-0.mp4": "cat (seed 0)", "r/A cat, in 24/7 snow. 4K-4.mp4": "cat_2 (seed 4)"},
        ),
        ("r/{prompt}.mp4", {"r/a_cat_in_24_7_snow_4k.mp4": "cat_2", "r/Cafe-by-a-long-and-windin.mp4": "007"}),
        ("r/{prompt}.mp4", {"r/A cat, in 247 snow. 4K.mp4": "cat_2", "r/Café by a long.mp4": None}),
        ("r/{prompt}.mp4", {"r/Cafe\u0301 by a long and winding river at dusk.mp4": "007"}),
        ("r[1]{{a}}{*}/{sample_id}.mp4", {"r[1]{a}*/cat.mp4": "cat", "r[1]{a}b/007.mp4": None}),
        (["a/{sample_id}.mp4", "b/x{sample_id}.mp4"], {"a/cat.mp4": "cat", "b/x007.mp4": "007"}),
        ("r", {"r/cat_seed0.mp4": "cat (seed 0)", "r/cat-1.mp4": "cat (seed 1)", "r/default/007.mp4": "007"}),
        ([], {"outputs/m/007_seed0.mp4": "007 (seed 0)"}),
        ("outputs/run 1/v{sample_id}.mp4", {"outputs/run 1/v007.mp4": "007", "outputs/run 1/cat.mp4": None}),
    ],
)
def test_a_pattern_finds_each_video_and_no_other(tmp_path, pattern, expected):
    benchmark = open_benchmark(lay_out(tmp_path, pattern, expected))
    assert matched(benchmark) == {name: video for name, video in expected.items() if video}
    assert list(benchmark.outputs.strays) == ["m"]


def test_a_pattern_may_be_absolute_or_start_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    lay_out(tmp_path, ["~/a/{sample_id}.mp4", f"{tmp_path}/b/{{sample_id}}.mp4"], ["a/cat.mp4", "b/007.mp4"])
    (tmp_path / "a/loop").symlink_to(tmp_path / "a")
    configure(tmp_path, models={"n": {"videos": "a/**/{sample_id}.mp4"}})
    assert [len(videos) for videos in open_benchmark(tmp_path).outputs.videos.values()] == [2, 1]


def test_suites_are_told_apart_by_their_field(tmp_path):
    cases = [{"suite": suite, "sample_id": "1"} for suite in "ab"]
    lay_out(tmp_path, "r/{sample_id}_{suite}.mp4", ["r/1_a.mp4", "r/1_b.mp4"], cases)
    assert list(open_benchmark(tmp_path).outputs.videos) == [("a", "m"), ("b", "m")]
    configure(tmp_path, models={"m": {"videos": "r/{sample_id}_*.mp4"}})
    with pytest.raises(InputError, match=r"1_a.mp4: .* a/1 and b/1; add \{suite\}"):
        open_benchmark(tmp_path)


@pytest.mark.parametrize(
    ("pattern", "names", "message"),
    [
        ("r/{sample_id}_*.mp4", ["r/007_a.mp4", "r/007_b.mp4"], "007_a.mp4 and .*007_b.mp4: two files for one case"),
        ("r/*_{index}_*.mp4", ["r/x_1_00002_y.mp4"], "x_1_00002_y.mp4: .* such as cat_2 and 007"),
        ("r/{index}.mp4", ["r/1.mp4", "r/2.mp4", "r/3.mp4"], r"3.mp4 fits no case.* use \{index\+1\}"),
        ("r/{index+1}.mp4", ["r/0.mp4", "r/1.mp4"], r"0.mp4 fits no case.* use \{index\}"),
        ("r/{promt}.mp4", [], "no column 'promt'; did you mean 'prompt'"),
        ("r/*.mp4", [], "does not say which case"),
        ("r/{sample_id.mp4", [], "a brace without its partner"),
        ("r/{}.mp4", [], "should name a column"),
        ("r/*/../{sample_id}.mp4", [], "only before the first field"),
    ],
)
def test_ambiguity_and_slips_are_errors_that_name_the_cause(tmp_path, pattern, names, message):
    with pytest.raises(InputError, match=message):
        open_benchmark(lay_out(tmp_path, pattern, names))


def test_prompts_that_are_alike_as_far_as_they_are_cut_need_a_number(tmp_path):
    cases = [{"sample_id": style, "prompt": f"A boat sails down the river, {style}"} for style in ("oil", "ink")]
    lay_out(tmp_path, "r/*_{prompt}.mp4", ["r/1_A boat sails down the.mp4"], cases)
    assert "such as oil and ink" in Benchmark(tmp_path).problems[0]
    configure(tmp_path, models={"m": {"videos": "r/{index}_{prompt}.mp4"}})
    assert list(matched(open_benchmark(tmp_path)).values()) == ["ink"]


@pytest.mark.parametrize("line", ["videos: {sample_id}.mp4", "videos: {sample_id}", "videos: */{sample_id}.mp4"])
def test_a_pattern_that_yaml_misreads_is_told_to_be_quoted(tmp_path, line):
    write_table(tmp_path / "cases.csv", CASES)
    (tmp_path / "benchmark.yml").write_text(f"models:\n  m:\n    {line}\n")
    with pytest.raises(InputError, match="quotes"):
        open_benchmark(tmp_path)


def test_what_a_pattern_passes_over_is_said(tmp_path):
    lay_out(tmp_path, "r/v_{sample_id}.mp4", ["r/cat.mp4", "outputs/m/cat.mp4"])
    said = "\n".join(scoring_warnings(open_benchmark(tmp_path)))
    assert "expected a name like r/v_{sample_id}.mp4, found r/cat.mp4" in said and "outputs/m: not read" in said
    touch(tmp_path, "r/v_cat.mp4", "r/v_dog.mp4")
    assert "m: 1 stray video(s) match no case: v_dog.mp4" in scoring_warnings(open_benchmark(tmp_path))


def test_hidden_files_in_a_folder_that_a_pattern_replaces_are_no_videos_passed_over(tmp_path):
    lay_out(tmp_path, "r/{sample_id}.mp4", ["r/cat.mp4", "outputs/m/.DS_Store", "outputs/m/.gitkeep"])
    assert open_benchmark(tmp_path).outputs.warnings == []


def test_a_forbidden_subfolder_costs_a_model_none_of_its_videos(tmp_path, monkeypatch):
    lay_out(tmp_path, [], ["outputs/m/cat.mp4", "outputs/m/lost+found/"])

    def forbidding(list_folder):
        def listing(path):
            if str(path).endswith("lost+found"):
                raise PermissionError(13, "Permission denied")
            return list_folder(path)

        return listing

    for name in ("listdir", "scandir"):  # a mode forbids nothing to root
        monkeypatch.setattr(os, name, forbidding(getattr(os, name)))
    benchmark = open_benchmark(tmp_path)
    assert matched(benchmark) == {"outputs/m/cat.mp4": "cat"}
    (warning,) = benchmark.outputs.warnings
    assert "lost+found: Permission denied" in warning


def test_a_link_that_cannot_be_followed_is_one_unreadable_video(tmp_path):
    lay_out(tmp_path, [], ["outputs/m/cat.mp4"])
    (tmp_path / "outputs/m/007.mp4").symlink_to("007.mp4")
    assert any("007.mp4: cannot be read" in warning for warning in scoring_warnings(open_benchmark(tmp_path)))


def test_sorting_the_table_never_gives_a_video_to_another_case(tmp_path):
    lay_out(tmp_path, "r/{index}.mp4", [], CASES)
    (tmp_path / "r").mkdir()
    for number in range(3):
        (tmp_path / f"r/{number}.mp4").write_text(f"video {number}")
    before = open_benchmark(tmp_path)
    save_records(before.evidence)
    write_table(tmp_path / "cases.csv", CASES[::-1])
    with pytest.raises(InputError, match=r"order of the cases has changed.* 2 video"):
        open_benchmark(tmp_path)
    write_table(tmp_path / "cases.csv", [case | {"index": number} for number, case in enumerate(CASES)][::-1])
    assert matched(open_benchmark(tmp_path)) == matched(before)


def test_videos_elsewhere_are_scored_in_place_stay_private_and_may_be_away(unscored):
    private = unscored.parent / "hush-lab" / "hush-run"
    shutil.move(unscored / "outputs", private)
    shutil.move(unscored / "inputs", private)
    table = unscored / "cases.csv"
    table.write_text(table.read_text().replace("inputs/", "../hush-lab/hush-run/inputs/"))
    touch(private, "broken/001.mp4", "broken/002/", "broken/003.npy")
    for number in range(3):
        np.save(private / f"steady/{number + 1:03}_seed5.npy", clips.pan(number))
        (private / f"fading/{number + 1}_frames").mkdir()
        for index, frame in enumerate(clips.pan(number)[::3]):
            Image.fromarray(frame).save(private / f"fading/{number + 1}_frames/{index}.png")
    (unscored / "outputs/drifting").mkdir(parents=True)
    patterns = {
        "broken": f"{private}/broken/{{sample_id}}",
        "steady": f"{private}/steady/{{sample_id}}_seed{{seed}}.npy",
        "fading": "../hush-lab/hush-*/fading/{index+1}_frames/",
        "drifting": "outputs/drifting/../../../hush-lab/hush-run/drifting",
    }
    configure(unscored, models={model: {"name": model.title(), "videos": text} for model, text in patterns.items()})
    run("build", unscored, mkdocs=False)
    run(
        "pack",
        unscored,
        private / "drifting/{index+1}.mp4",
        "--model",
        "drifting",
        "--out",
        unscored / "site/data/m.bundle",
    )
    assert all(published_rows(unscored / "site")[model]["rank"] for model in MODELS)
    assert {type(card) for card in open_benchmark(unscored).cards().values()} == {Card}
    assert not list((unscored / "outputs").rglob("*.*"))
    for folder in ("evidence", "previews", "site"):
        for name, content in contents(unscored / folder).items():
            assert b"hush-" not in name.encode() + _unpacked(unscored / folder / name, content), name

    scored = evidence(unscored)
    private.parent.rename(private.parent.with_name("unmounted"))
    assert "any evidence for the videos there stands" in run("evaluate", unscored).err
    assert evidence(unscored) == scored


def _unpacked(path, content):
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else unpack_view(content) or content
