"""Writing a study, and taking its answers in."""

import json
import shutil
from multiprocessing import active_children

import av
import pytest

from tests import clips
from tests.command import run
from tests.folders import (
    MODELS,
    PROJECT,
    board_of,
    configure,
    contents,
    plant,
    without_videos,
    write_manifest,
    write_table,
)
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.runner.settings import Settings
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.benchmark.studies import read_keys
from worldatlas.site_builder.study.design import Source
from worldatlas.site_builder.study.write import _encode


def study(root, *options):
    """Gives its id, and the first group's trials."""
    shutil.rmtree(root / "studies", ignore_errors=True)
    run("study", root, "--out", root.with_name("pages"), *options)
    ((path, key),) = read_keys(root).items()
    return path.parent.name, key.groups[0]


def save_answers(path, study_id, answers, rater="0" * 12):
    path.write_text(
        json.dumps({"format": 1, "study": study_id, "rater": rater, "name": "Ada", "group": 1, "answers": answers})
    )
    return path


def preferring(model, trials):
    return [["ab"[trial.models.index(model)] if model in trial.models else "tie"] for trial in trials]


def wins(root):
    return board_of(root).whole.raters.votes["preference"].wins


def test_nothing_in_the_folder_names_a_model_and_the_seed_gives_it_again(unscored):
    video = unscored / "outputs/steady/001.mp4"
    with av.open(str(clips.save(unscored / "plain.mp4", clips.pan()))) as plain, av.open(str(video), "w") as tagged:
        tagged.metadata["title"] = "made by steady"
        stream = tagged.add_stream_from_template(plain.streams.video[0])
        for packet in filter(lambda packet: packet.size, plain.demux()):
            packet.stream = stream
            tagged.mux(packet)
    configure(unscored, title="steady against the rest")
    _, trials = study(unscored)
    files = contents(unscored.with_name("pages"))
    assert b"steady" in video.read_bytes() and sum(name.endswith(".mp4") for name in files) == 9
    secrets = [*MODELS, *(sha256[:12] for trial in trials for sha256 in trial.videos)]
    assert not [
        (name, word) for name, content in files.items() for word in secrets if word.encode() in name.encode() + content
    ]
    study(unscored)
    again = contents(unscored.with_name("pages"))
    assert again.keys() == files.keys() and again["assets/pairs.js"] == files["assets/pairs.js"]


def test_vetoed_and_damaged_videos_stay_out_and_withheld_ones_stop_it(unscored):
    vetoes = [{"sample_id": "001"}, {"sample_id": "002", "model": "fading"}, {"sample_id": "002", "metric": "still"}]
    write_manifest(unscored, {"vetoes": vetoes})
    (unscored / "outputs/steady/003.mp4").write_bytes(b"not a video")
    _, trials = study(unscored)
    shown = {(trial.sample_id, model) for trial in trials for model in trial.models}
    assert shown == {("002", "steady"), ("002", "drifting"), ("003", "fading"), ("003", "drifting")}
    assert len(list(unscored.with_name("pages").glob("assets/*"))) == 4 + 2 + 3  # videos, inputs and code
    configure(unscored, media={"withhold_videos": "Licensed."})
    assert "withhold_videos" in run("study", unscored, "--out", unscored / "other", code=2).err


def test_it_replaces_no_folder_but_a_study(scored):
    run("build", scored, mkdocs=False)
    for out in ("site", "inputs", "studies", "."):
        run("study", scored, "--out", scored / out, code=2)
    assert (scored / "site/data").is_dir() and not (scored / "studies").exists()


def test_a_file_counts_once_and_only_for_the_videos_that_were_seen(scored, tmp_path):
    study_id, trials = study(scored)
    file = save_answers(tmp_path / "answers.json", study_id, preferring("steady", trials))
    assert "9 vote(s) by Ada; 0 of 2" in run("collect", scored, file).out
    assert "earlier file" in run("collect", scored, shutil.copy(file, tmp_path / "answers (1).json")).out
    assert wins(scored)["steady"] == {"drifting": 3, "fading": 3} and wins(scored)["fading"]["drifting"] == 1.5
    clips.save(scored / "outputs/fading/001.mp4", clips.pan(3))
    assert "1 video(s) of fading are left out" in run("evaluate", scored).err
    assert wins(scored)["steady"] == {"drifting": 3, "fading": 2}


def test_a_careless_rater_is_pointed_out_and_a_bad_file_stores_nothing(unscored, tmp_path):
    study_id, trials = study(unscored)
    careless = save_answers(tmp_path / "careless.json", study_id, [["a"]] * len(trials))
    for bad, message in [
        (save_answers(tmp_path / "short.json", study_id, [["a"]]), "do not fit"),
        (save_answers(tmp_path / "other.json", "f" * 12, [["a"]]), "no key"),
        (save_answers(tmp_path / "path.json", study_id, [["a"]], rater="../key"), "rater"),
        (unscored / "studies" / study_id / "key.json", "not a file that a study's page saved"),
    ]:
        error = run("collect", unscored, careless, bad, code=2).err
        assert bad.name in error and message in error and not open_benchmark(unscored).votes
    assert "may not have looked" in run("collect", unscored, careless).err


def test_votes_follow_a_renamed_model_and_leave_with_a_removed_one(scored, tmp_path):
    study_id, trials = study(scored)
    run("collect", scored, save_answers(tmp_path / "answers.json", study_id, preferring("steady", trials)))
    pairs = [("steady", "fading"), ("fading", "steady")]
    write_table(
        scored / "votes.csv",
        [{"sample_id": "001", "model_a": a, "model_b": b, "winner": a, "rater": "r"} for a, b in pairs],
    )
    assert "tie" in run("rename", scored, "steady", "tie", code=2).err
    run("rename", scored, "steady", "calm")
    assert wins(scored)["calm"] == {"drifting": 3, "fading": 4} and "steady" not in (scored / "votes.csv").read_text()
    run("remove", scored, "fading", "--yes")
    assert wins(scored) == {"calm": {"drifting": 3}, "drifting": {"calm": 0}}


def test_a_stored_study_still_gives_its_votes(tmp_path):
    root = without_videos(tmp_path, 1)
    shutil.copytree(PROJECT / "tests/stored/study_format_1", root / "studies")
    for model in "ab":
        plant(root, model, [0.5])
    assert wins(root) == {"b": {"a": 1}, "a": {"b": 0}}


def test_a_repeat_of_the_input_clip_is_cut_though_nothing_is_scored(tmp_path):
    root, frames = tmp_path / "benchmark", clips.pan(count=20)
    clips.save(root / "given.mp4", frames[:8])
    clips.save(root / "outputs/repeating/a.mp4", frames)
    clips.save(root / "outputs/continuing/a.mp4", frames[8:])
    write_table(root / "cases.csv", [{"sample_id": "a", "input_video": "given.mp4"}])
    study(root)
    assert sorted(len(clips.decode(path)) for path in tmp_path.glob("pages/assets/*.mp4")) == [8, 12, 12]


def test_a_refused_input_ends_the_encoders_at_once(tmp_path, monkeypatch):
    """An error's traceback keeps their loop alive, and the command would wait for them before it exits."""
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)  # a hidden progress bar would close the loop by itself
    (tmp_path / "input.png").write_text("no picture")
    copies, others = {Source(tmp_path / "input.png", "input_image"): tmp_path / "copy"}, set(active_children())
    with pytest.raises(InputError) as kept:
        _encode(copies, tmp_path, Settings(1))
    assert "input.png" in str(kept.value) and set(active_children()) <= others
