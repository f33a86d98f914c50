"""The kit: what a site gives authors, and what it must not."""

import json
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image

from tests import clips
from tests.command import run
from tests.folders import (
    COLOUR,
    MODELS,
    PROJECT,
    STYLE,
    configure,
    contents,
    evidence,
    rows_of,
    with_videos,
    without_videos,
    write_manifest,
)
from tests.paths import along, as_realestate
from tests.quick import build, generate
from worldatlas.metrics.poses.paths import read_poses
from worldatlas.site_builder.benchmark.folder import open_benchmark

PLUGIN = """
from worldatlas.metrics.formulas.frame_difference import TemporalFlickering

class Mine(TemporalFlickering):
    id = "mine"
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def private(tmp_path):
    """A benchmark with a column, a reference, a plugin and a model's videos that say where they are kept."""
    secret = tmp_path / "secret"
    clips.save(secret / "truth.mp4", clips.pan(0))
    (secret / "mine.py").write_text(PLUGIN)
    cases = [
        {"sample_id": "002", "owner": "secret", "prompt": "=1+1, 向右", "reference_video": str(secret / "truth.mp4")},
        {"sample_id": "001", "owner": "secret"},
    ]
    root = with_videos(tmp_path / "benchmark", cases, {"steady": MODELS["steady"]})
    (root / "outputs/steady").rename(secret / "run")
    models = {"steady": {"videos": "../secret/run/{sample_id}.mp4"}}
    configure(root, models=models, plugins=["../secret/mine.py"], metrics={COLOUR: {"bins": 9}, "psnr": {}})
    return root


def members(kit):
    with zipfile.ZipFile(kit) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def media(kit):
    return sorted(name.rpartition("/")[2] for name in members(kit) if name.endswith((".png", ".mp4", ".py")))


def test_a_site_has_no_kit_unless_asked_and_says_whom_to_ask(small):
    assert not list((small / "site").rglob("*.zip"))
    assert "Ask the maintainer for the kit" in (small / "site/en/submit.html").read_text(encoding="utf-8")
    assert "请向维护者索取" in (small / "site/zh/submit.html").read_text(encoding="utf-8")


def test_pack_takes_a_sites_kit_as_it_is_and_nothing_private_is_in_it(private, tmp_path):
    configure(private, kit={"publish": True, "inputs": True, "plugins": True, "contact": "a@example.org"})
    kit = build(private, tmp_path / "site") / "kit.zip"
    assert b"secret" not in kit.read_bytes() and str(tmp_path).encode() not in kit.read_bytes()
    page = (tmp_path / "site/en/submit.html").read_text(encoding="utf-8")
    assert 'href="../kit.zip"' in page and 'href="mailto:a@example.org"' in page and "scoring runs that code" in page
    # Numbered by row, and the rows are not in the order of their ids.
    for number in range(2):
        clips.save(tmp_path / f"videos/{number}.mp4", MODELS["fading"](clips.pan(number)))
    run("pack", kit, tmp_path / "videos/{index}.mp4", "--model", "new", "--out", tmp_path / "new.bundle")
    assert not run("add", private, tmp_path / "new.bundle").err
    row = rows_of(private)["new"]
    assert row.rank == 2 and not row.overall_cell.zeroed and row.cells["psnr"].complete and row.cells["mine"].complete

    moved = shutil.copytree(tmp_path / "secret", tmp_path / "elsewhere/secret", copy_function=shutil.copyfile).parent
    run("kit", shutil.copytree(private, moved / "copy", copy_function=shutil.copyfile), "--out", moved / "again.zip")
    assert (moved / "again.zip").read_bytes() == kit.read_bytes()


def test_without_inputs_an_author_is_told_what_to_fetch_and_where_it_goes(private, tmp_path):
    assert "4 file(s)" in run("kit", private, "--out", tmp_path / "kit.zip").out
    assert media(tmp_path / "kit.zip") == []
    shutil.unpack_archive(tmp_path / "kit.zip", kit := tmp_path / "kit")
    places = {
        file["path"].rpartition("/")[2]: file["path"] for file in json.loads((kit / "kit.json").read_text())["files"]
    }
    assert all(path in (kit / "README.txt").read_text(encoding="utf-8") for path in places.values())

    def fetch(name, source):
        (kit / places[name]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, kit / places[name])

    arguments = [generate(tmp_path / "videos", (0, 1), 0.5), "--model", "new", "--out", tmp_path / "new.bundle"]
    assert "unpack the zip" in run("pack", tmp_path / "kit.zip", *arguments, code=2).err
    assert f"{places['mine.py']} (plugin)" in run("pack", kit, *arguments, code=2).err
    fetch("mine.py", tmp_path / "secret/mine.py")
    said = run("pack", kit, *arguments, code=2).err
    assert "inputs/0.png (input image)" in said and f"{places['truth.mp4']} (reference video)" in said
    fetch("truth.mp4", tmp_path / "secret/truth.mp4")
    for name in ("0.png", "1.png"):
        fetch(name, private / "inputs/0.png")
    assert "1.png: is not the benchmark's file" in run("pack", kit, *arguments, code=2).err
    fetch("1.png", private / "inputs/1.png")
    run("pack", kit, *arguments)
    run("add", private, tmp_path / "new.bundle")


def test_vetoed_pictures_and_withheld_videos_stay_out(private, tmp_path):
    def kit():
        run("kit", private, "--inputs", "--out", tmp_path / "kit.zip")
        return media(tmp_path / "kit.zip")

    assert kit() == ["0.png", "1.png", "truth.mp4"]
    configure(private, media={"withhold_videos": "Licensed."})
    assert kit() == ["0.png", "1.png"]
    write_manifest(private, {"vetoes": [{"sample_id": "001"}]})
    assert kit() == ["0.png"]
    shutil.copyfile(private / "inputs/1.png", private / "inputs/0.png")
    assert kit() == []


def test_a_kit_has_the_benchmarks_signatures_and_poses_but_no_path_to_weights(tmp_path):
    root = without_videos(tmp_path / "benchmark", [{"camera_poses": "poses.txt"}])
    as_realestate(root / "poses.txt", along((0, 20, 0)))
    configure(root, metrics={STYLE: {"weights": "/secret/absent.safetensors"}}, suites={"default": {"duration": 2}})
    assert "not on this machine: absent.png" in run("kit", root, "--inputs", "--out", tmp_path / "kit.zip").err
    assert b"secret" not in (tmp_path / "kit.zip").read_bytes()
    shutil.unpack_archive(tmp_path / "kit.zip", tmp_path / "kit")
    assert read_poses(tmp_path / "kit/poses.txt").turns.tolist() == read_poses(root / "poses.txt").turns.tolist()
    ours, theirs = open_benchmark(root), open_benchmark(tmp_path / "kit")
    signatures = [list(map(one.evidence.weight_files.signature, one.metrics)) for one in (ours, theirs)]
    assert signatures[0] == signatures[1] and all(signatures[0])
    assert [dict(case) for case in ours.cases] == [dict(case) for case in theirs.cases]


def test_files_are_written_anew_and_an_authors_scores_are_the_maintainers(tmp_path):
    files = {"input_image": "inputs/0.jpg", "reference_video": "truth.gif", "camera_poses": "droid.npz"}
    root = with_videos(tmp_path / "benchmark", [files], {"steady": MODELS["steady"]})
    first, *rest = map(Image.fromarray, clips.pan(0))
    first.save(root / "inputs/0.jpg", comment="secret")
    first.save(root / "truth.gif", save_all=True, append_images=rest, duration=80, comment="secret")
    frames = np.frombuffer(b"secret" * 100, np.uint8).reshape(2, 10, 10, 3)
    np.savez(root / "droid.npz", images=frames, cam_c2w=along((0, 15, 0)), intrinsic=[200, 200, 96, 64])
    configure(root, metrics={"psnr": {}, "rotation_error": {}}, suites={"default": {"pose_convention": "c2w_opencv"}})
    run("kit", root, "--inputs", "--out", tmp_path / "kit.zip")
    assert b"secret" not in (tmp_path / "kit.zip").read_bytes()
    assert {"inputs/0.jpg", "truth.gif.mp4", "droid.npz"} <= members(tmp_path / "kit.zip").keys()

    run("pack", tmp_path / "kit.zip", root / "outputs/steady", "--model", "again", "--out", tmp_path / "again.bundle")
    run("evaluate", root)
    run("add", root, tmp_path / "again.bundle")
    rows = evidence(root)
    for metric in "psnr", "rotation_error", "first_frame":
        ours, theirs = rows[metric, "steady", "001"], rows[metric, "again", "001"]
        assert (ours["terms"], ours["files_digest"]) == (theirs["terms"], theirs["files_digest"])


def test_a_file_that_cannot_be_read_stays_out(tmp_path):
    root = without_videos(tmp_path / "benchmark", [{"camera_poses": "poses.txt"}])
    (root / "poses.txt").write_text("secret")
    assert "poses.txt: holds no poses" in run("kit", root, "--out", tmp_path / "kit.zip").err
    assert b"secret" not in (tmp_path / "kit.zip").read_bytes()


def test_a_kit_of_format_1_still_packs(tmp_path):
    stored = PROJECT / "tests/stored/kit_format_1"
    root = shutil.copytree(stored / "benchmark", tmp_path / "benchmark")
    run("pack", stored / "kit.zip", generate(tmp_path / "videos", (0,), 0.5), "--model", "new", "--out", root / "new")
    run("add", root, root / "new")
    assert rows_of(root)["new"].cells[COLOUR].complete


def test_a_file_that_is_no_kit_is_neither_read_nor_overwritten(private, tmp_path):
    before = contents(private)
    assert "only an earlier kit" in run("kit", private, "--out", private / "cases.csv", code=2).err
    assert "not a whole kit" in run("pack", private / "cases.csv", tmp_path, "--model", "new", code=2).err
    assert before.items() <= contents(private).items()


@pytest.mark.parametrize("zipped_again", [{"flag_bits": 1}, {"compress_type": 9}], ids=["password", "deflate64"])
def test_a_kit_that_python_cannot_unpack_is_refused_with_what_to_do(zipped_again, tmp_path):
    with zipfile.ZipFile(tmp_path / "kit.zip", "w") as archive:
        archive.writestr("kit.json", "{}")
        for field, value in zipped_again.items():
            setattr(archive.getinfo("kit.json"), field, value)
    assert "unpack it and pass the folder" in run("pack", tmp_path / "kit.zip", tmp_path, "--model", "new", code=2).err
