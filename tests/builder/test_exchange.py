"""An author packs; the maintainer adds, and trusts nothing."""

import gzip
import json
import re
import shlex
import shutil

import pytest
from PIL import Image

from tests import clips
from tests.command import run
from tests.folders import COLOUR, PROJECT, configure, contents, published_rows, rows_of
from worldatlas.site_builder.validity import faults


@pytest.fixture(scope="session")
def author(once, small):
    def pack(root):
        shutil.copytree(small, root / "benchmark", ignore=shutil.ignore_patterns("site", "outputs", "evidence"))
        for number in range(3):
            clips.save(root / f"videos/00{number + 1}.mp4", clips.with_fault(clips.pan(number), faults.flicker))
        run("pack", root / "benchmark", root / "videos", "--model", "new", "--out", root / "new.bundle")

    return once("author", pack)


def refusal(root, bundle):
    before = contents(root / "evidence", "[!.]*/**/*")
    said = run("add", root, bundle, code=2).err
    assert contents(root / "evidence", "[!.]*/**/*") == before and not (root / "models").exists()
    return said


def tampered(author, folder, change):
    records = [json.loads(line) for line in gzip.decompress((author / "new.bundle").read_bytes()).splitlines()]
    change(records)
    (folder / "bad.bundle").write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    return folder / "bad.bundle"


def test_the_submission_page_leads_from_videos_to_a_row_in_three_commands(scored, author, tmp_path, monkeypatch):
    pages = [(PROJECT / f"docs/{language}/submit.md").read_text(encoding="utf-8") for language in ("en", "zh")]
    english, chinese = (re.findall(r"(?m)^worldatlas .*", page)[:3] for page in pages)
    assert english == chinese
    monkeypatch.chdir(tmp_path)
    scored.rename("benchmark")
    shutil.copytree(author / "videos", "my-videos")
    for command in english:
        run(*shlex.split(command)[1:])
    row = published_rows(tmp_path / "benchmark/site")["my-model"]
    assert row["rank"] and row["self_reported"]
    assert "My lab · Self-reported" in (tmp_path / "benchmark/site/en/leaderboard.html").read_text(encoding="utf-8")
    assert "my-model: self-reported" in run("audit", "benchmark/site").out


def test_a_row_is_self_reported_until_it_is_rescored(scored, author):
    run("add", scored, author / "new.bundle")
    reported = rows_of(scored)["new"]
    assert "--replace" in run("add", scored, author / "new.bundle", code=2).err
    run("add", scored, author / "new.bundle", "--replace")
    shutil.copytree(author / "videos", scored / "outputs/new")
    assert rows_of(scored)["new"].self_reported
    run("evaluate", scored)
    rescored = rows_of(scored)["new"]
    assert (reported.self_reported, rescored.self_reported, rescored.overall) == (True, False, reported.overall)


def test_pack_stops_at_a_missing_video_unless_told(scored, author, tmp_path):
    videos = shutil.copytree(author / "videos", tmp_path / "videos", ignore=shutil.ignore_patterns("002.mp4"))
    arguments = ["pack", scored, videos, "--model", "new", "--out", tmp_path / "new.bundle"]
    assert "missing in suite default: 002" in run(*arguments, code=1).out
    assert not (tmp_path / "new.bundle").exists()
    run(*arguments, "--partial")
    run("add", scored, tmp_path / "new.bundle")
    assert rows_of(scored)["new"].unranked == "partial"


def test_another_case_set_or_signature_is_refused_with_what_differs(scored, author):
    configure(scored, metrics={COLOUR: {"bins": 9}, "temporal_flickering": {}})
    cases = (scored / "cases.csv").read_text().replace("003", "004").replace("Pan right.", "Pan left.", 1)
    (scored / "cases.csv").write_text(cases)
    Image.fromarray(clips.pan(5)[0]).save(scored / "inputs/1.png")
    said = refusal(scored, author / "new.bundle")
    for difference in (
        "the bundle lacks 004",
        "only the bundle has 003",
        "camera path differs for 001",
        "input image differs for 002",
        "the bundle has bins:7, this benchmark bins:9",
        "scored without temporal_flickering",
    ):
        assert difference in said


def colour_row(records):
    return next(record["row"] for record in records[1:] if record["metric"] == COLOUR)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda records: colour_row(records).update(score=0.5), "its per-frame terms give"),
        (lambda records: colour_row(records).update(frames=list(range(12))), "its frames are not those"),
        (lambda records: colour_row(records).update(video_sha256="a" * 64), "another video"),
        (lambda records: colour_row(records).update(sample_id="../x"), "../x"),
        (lambda records: records.append(records[-1]), "given twice"),
        (lambda records: records[0].update(model="../../escape"), "cannot be a file name"),
        (lambda records: records[0].update(model="Steady"), "a model scored here"),
        (lambda records: records[0]["card"].update(link="javascript:alert(1)"), "https://"),
        (lambda records: records[0].update(format=3), "upgrade worldatlas"),
    ],
)
def test_a_tampered_bundle_is_refused_and_changes_nothing(scored, author, tmp_path, change, message):
    assert message in refusal(scored, tampered(author, tmp_path, change))


def test_a_cut_off_bundle_is_refused(scored, author, tmp_path):
    (tmp_path / "cut.bundle").write_bytes((author / "new.bundle").read_bytes()[:-30])
    assert "cut.bundle: not a whole bundle" in refusal(scored, tmp_path / "cut.bundle")
