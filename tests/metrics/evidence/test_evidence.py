"""What makes a row outdated, and what must not."""

import os
import shutil

import pytest
from PIL import Image

from tests import clips
from tests.command import run
from tests.folders import BRIGHTNESS, COLOUR, configure, evidence, evidence_files, rows_of
from worldatlas.metrics.evidence.hashes import Hashes

VIDEO = "outputs/steady/001.mp4"


@pytest.fixture
def rescored(monkeypatch):
    """Runs `evaluate`, and gives the rows that it measured."""
    from tests import command

    def evaluate(root, *options):
        jobs, run_job = [], command.run_job
        with monkeypatch.context() as patch:
            patch.setattr(command, "run_job", lambda job: jobs.append(job) or run_job(job))
            run("evaluate", root, *options)
        return {(metric, job.label[0], job.case.sample_id) for job in jobs for metric in job.metric_ids}

    return evaluate


def test_a_moved_touched_or_retitled_benchmark_needs_no_work(scored, rescored):
    before = evidence_files(scored)
    os.utime(scored / VIDEO)
    configure(scored, title="Another title", metrics={COLOUR: {"bins": 7}})
    (scored / "cases.csv").write_text((scored / "cases.csv").read_text().replace("Pan right.", "Unread here."))
    assert rescored(scored) == set()
    assert evidence_files(scored) == before


def test_a_new_video_rescores_itself_alone(scored, rescored):
    before = evidence(scored)
    clips.save(scored / VIDEO, clips.pan(count=20))
    expected = {key for key in before if key[1:] == ("steady", "001")}
    assert rescored(scored) == expected == {key for key, row in evidence(scored).items() if row != before[key]}


def test_a_parameter_rescores_its_metric_alone_and_the_old_rows_stay(scored, rescored):
    expected = {key for key in evidence(scored) if key[0] == COLOUR}
    configure(scored, metrics={COLOUR: {"bins": 9}})
    assert rescored(scored) == expected
    configure(scored, metrics={COLOUR: {}})
    assert rescored(scored) == set()


def test_a_case_field_rescores_only_the_metrics_that_read_it(scored, rescored):
    configure(scored, metrics={"camera_following": {}})
    run("evaluate", scored)
    (scored / "cases.csv").write_text((scored / "cases.csv").read_text().replace("Pan right.", "Pan left.", 1))
    Image.fromarray(clips.pan(0)[0]).save(scored / "inputs/1.png")
    changed = {(metric, case) for metric, _, case in rescored(scored)}
    assert changed == {("camera_following", "001"), ("first_frame", "002")}


def test_evaluating_one_metric_leaves_the_others_for_later(unscored, rescored):
    assert {key[0] for key in rescored(unscored, "--metrics", COLOUR)} == {COLOUR, "still", "first_frame"}
    assert {key[0] for key in rescored(unscored)} == {BRIGHTNESS}
    assert "would reach no column" in run("evaluate", unscored, "--metrics", "psnr", code=2).err


def test_evidence_stands_far_from_its_videos(scored):
    before = rows_of(scored)
    shutil.rmtree(scored / "outputs")
    shutil.rmtree(scored / "inputs")
    assert rows_of(scored) == before


def test_an_outdated_row_never_reaches_a_cell(scored):
    clips.save(scored / VIDEO, clips.pan(count=20))
    cell = rows_of(scored)["steady"].cells[COLOUR]
    assert (cell.status, cell.scored) == ("partial", 2)


def test_a_failure_is_recorded_once_and_the_rest_go_on(unscored, rescored):
    (unscored / VIDEO).write_bytes((unscored / VIDEO).read_bytes()[:-500])
    assert "001.mp4: the file ends before" in run("evaluate", unscored).err
    failed = {key: row for key, row in evidence(unscored).items() if row["status"] == "failed"}
    assert {(*key[1:], row["reason"], "score" in row) for key, row in failed.items()} == {
        ("steady", "001", "truncated", False)
    }
    assert len(evidence(unscored)) == 9 * 4
    assert rescored(unscored) == set()


def test_a_missing_input_is_rescored_once_it_is_back(unscored, rescored):
    (unscored / "inputs/0.png").rename(unscored / "away.png")
    assert "0.png is missing" in run("evaluate", unscored).err
    assert rows_of(unscored)["steady"].rank is None
    (unscored / "away.png").rename(unscored / "inputs/0.png")
    assert {(metric, case) for metric, _, case in rescored(unscored)} == {("first_frame", "001")}


def test_a_remembered_hash_notices_a_swap_that_keeps_size_and_time(tmp_path, monkeypatch):
    monkeypatch.setattr("worldatlas.metrics.evidence.hashes._RACY_NANOSECONDS", -(10**9))
    (path := tmp_path / "video").write_text("one")
    times = path.stat().st_atime_ns, path.stat().st_mtime_ns
    first = (hashes := Hashes(tmp_path / "cache")).of(path)
    hashes.save()
    assert Hashes(tmp_path / "cache").of(path, compute=lambda _: "read again") == first
    (other := tmp_path / "other").write_text("two")
    os.utime(other, ns=times)
    other.replace(path)
    assert Hashes(tmp_path / "cache").of(path) != first


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-40], "line 3: Invalid JSON"),
        (lambda text: text.replace('"format":2', '"format":3'), "upgrade worldatlas"),
        (lambda text: text.replace('{"format":2', '{"camera":1,"format":3'), "upgrade worldatlas"),
        (lambda text: text.replace('"raw":', '"raw":NaN,"raw":'), "line 1: a number is NaN or infinite"),
        (lambda text: "<<<<<<< HEAD\n" + text, "line 1"),
        (lambda text: text.replace('"score":', '"score":-', 1), "line 1: Expected `float` >= 0.0 - at `$.score`"),
        (lambda text: text.replace('"raw":', '"row":'), "line 1: Object contains unknown field `row`"),
        (lambda text: text.replace('_sha256":"', '_sha256":"/'), "line 1: video_sha256: should be 64"),
    ],
)
def test_damaged_evidence_is_named_and_left_as_it_is(scored, damage, message):
    (path,) = scored.glob(f"evidence/*/{COLOUR}/*/steady.jsonl")
    path.write_text(damaged := damage(path.read_text()))
    said = run("evaluate", scored, code=2).err
    assert str(path) in said and message in said
    assert path.read_text() == damaged
