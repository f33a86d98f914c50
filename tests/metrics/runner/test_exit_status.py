"""A run that could not do its work says so first, and does not pass for a success."""

from importlib.metadata import version

import pytest

from tests import command
from tests.command import run
from tests.folders import COLOUR, evidence, evidence_files
from worldatlas.metrics.formulas.frame_similarity import ColorTemperatureConstraint


def broken(*_, **__):
    raise TypeError("open() got an unexpected keyword argument")


@pytest.mark.parametrize("name", ["evaluate", "build", "curate"])
def test_a_library_that_fails_is_not_held_against_the_videos(unscored, small, monkeypatch, name):
    with monkeypatch.context() as patch:
        patch.setattr("av.open", broken)
        first_line = run(name, unscored, code=1, mkdocs=False).out.splitlines()[0]
    assert first_line.startswith("FAILED: 9 video(s)") and "unexpected keyword" in first_line
    assert not evidence(unscored)
    run("evaluate", unscored)
    assert evidence_files(unscored) == evidence_files(small)


@pytest.mark.parametrize("step", ["watched", "features", "terms"])
def test_one_metric_that_raises_on_one_video_fails_the_run_and_loses_nothing_else(unscored, small, monkeypatch, step):
    def broken_once(*arguments):
        calls.append(arguments)
        return broken() if len(calls) == 1 else sound(*arguments)

    calls, sound = [], getattr(ColorTemperatureConstraint, step)
    monkeypatch.setattr(ColorTemperatureConstraint, step, broken_once)
    assert run("evaluate", unscored, code=1).out.startswith("FAILED: 1 video(s)")
    ((metric, _, _),) = evidence(small).keys() - evidence(unscored).keys()
    assert metric == COLOUR


def test_a_run_fails_when_every_video_is_damaged_and_not_when_some_are(unscored):
    sound, *others = sorted(unscored.glob("outputs/*/*.mp4"))
    for number, path in enumerate(others):
        path.write_text(f"not a video {number}")
    assert run("evaluate", unscored).out.startswith("Scored 9 video(s)")
    sound.write_text("nor this")
    for _ in range(2):  # the second run scores nothing
        assert run("evaluate", unscored, code=1).out.startswith("FAILED: every video failed: not a readable video")


@pytest.mark.parametrize(("change", "left"), [(["rename", "steady", "calm"], {"calm"}), (["remove", "steady"], set())])
def test_a_model_that_is_renamed_or_removed_during_a_run_leaves_no_row(unscored, monkeypatch, change, left):
    def interrupted(job, run_job=command.run_job):
        jobs.append(job)
        if len(jobs) == 5:
            run(change[0], unscored, *change[1:])
        return run_job(job)

    jobs = []
    monkeypatch.setattr(command, "run_job", interrupted)
    run("evaluate", unscored)
    assert not list(unscored.glob("evidence/**/steady*"))
    run("evaluate", unscored)
    assert {model for _, model, _ in evidence(unscored)} == {"drifting", "fading", *left}
    assert {row["status"] for row in evidence(unscored).values()} == {"ok"}


def test_version():
    assert run("--version").out == f"worldatlas {version('worldatlas')}\n"
