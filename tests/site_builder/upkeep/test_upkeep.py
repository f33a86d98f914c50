"""`rename`, `remove` and `prune`."""

import shutil
from unittest.mock import patch

import pytest
from openpyxl import Workbook

from tests import clips
from tests.command import run
from tests.folders import (
    BACKGROUND,
    COLOUR,
    PROJECT,
    board_of,
    configure,
    contents,
    evidence,
    far_copy,
    plant,
    read_json,
    rows_of,
    without_videos,
    write_manifest,
    write_table,
)
from tests.kills import each_kill, lasting
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.resources import MANIFEST
from worldatlas.site_builder.upkeep.settings_file import edit_entry
from worldatlas.site_builder.validity.responses import Probe, ProbedVideo

CARDS = """\
# The models.
models:
  steady:   # ours
    organisation: Lab
    description: |
      Two
      lines.
  # Theirs.
  fading: {organisation: Other}
"""
RATINGS = "\ufeffsample_id;model;rater;quality\r\n001;steady;steady;4\r\n001;fading;steady;2\r\n"


def numbers(root):
    return {model: row.model_dump(exclude={"model", "name"}) for model, row in rows_of(root).items()}


@pytest.fixture
def mentioned(scored):
    """`steady` is named in every file that can name a model."""
    with (scored / "benchmark.yml").open("a") as file:
        file.write(CARDS)
    (scored / "models").mkdir()
    (scored / "models/steady.json").write_text('{"link": "https://example.org"}')
    (scored / "ratings.csv").write_bytes(RATINGS.encode())
    write_table(scored / "historical/a.csv", [{"suite": "default", "model": "steady", "metric": "fvd", "score": 77}])
    picks = [
        {"sample_id": "001", "metric": COLOUR, "high": {"model": "steady", "note": "kept"}, "low": "drifting"},
        {"sample_id": "002", "metric": COLOUR, "high": "fading", "low": "drifting"},
    ]
    write_manifest(scored, {"examples": picks, "vetoes": [{"model": "steady", "metric": COLOUR}, {"model": "fading"}]})
    probed = {"suite": "default", "sample_id": "001", "video_sha256": "0", "scores": {}}
    videos = [ProbedVideo(model=model, **probed) for model in ("steady", "fading")]
    (scored / "probe.json").write_text(Probe(signatures={}, videos=videos).model_dump_json())
    return scored


def test_rename_reaches_every_file_and_rescores_nothing(mentioned):
    before, settings = numbers(mentioned)["steady"], (mentioned / "benchmark.yml").read_text()
    run("rename", mentioned, "steady", "0012")
    files = lasting(mentioned)
    assert [name for name, content in files.items() if "steady" in name or b"steady" in content] == ["ratings.csv"]
    assert files["ratings.csv"] == RATINGS.replace("001;steady", "001;0012").encode()
    assert files["benchmark.yml"].decode() == settings.replace("steady:", '"0012":')
    assert read_json(mentioned / "docs" / MANIFEST)["examples"][0]["high"] == {"model": "0012", "note": "kept"}
    ran = run("evaluate", mentioned)
    assert "Scored 0 video(s)" in ran.out and not ran.err
    after = numbers(mentioned)["0012"]
    assert (after["rank"], after["overall_cell"]) == (before["rank"], before["overall_cell"])


@pytest.mark.parametrize("built", [False, True], ids=["before a build", "after a build"])
def test_rename_follows_a_folder_that_was_moved_by_hand(scored, small, built):
    (scored / "outputs/steady").rename(scored / "outputs/calm")
    if built:
        run("evaluate", scored)
        assert rows_of(scored)["calm"].unranked == "copy"
    run("rename", scored, "steady", "calm")
    assert "nothing to change" in run("rename", scored, "steady", "calm").out
    renamed = {name.replace("steady", "calm"): content for name, content in lasting(small / "evidence").items()}
    assert lasting(scored / "evidence") == renamed


def test_rename_never_merges_two_models(scored):
    before = lasting(scored)
    assert "another model" in run("rename", scored, "steady", "fading", code=2).err
    assert "another model" in run("rename", far_copy(scored), "steady", "fading", code=2).err
    assert "only by case" in run("rename", scored, "steady", "Fading", code=2).err
    assert "did you mean 'steady'" in run("rename", scored, "stedy", "calm", code=2).err
    assert "cannot be a file name" in run("rename", scored, "steady", "../calm", code=2).err
    run("rename", scored, "steady", "calm", "--dry-run")
    assert lasting(scored) == before
    shutil.copytree(scored / "outputs/steady", scored / "outputs/twin")
    assert "both 'steady' and 'twin' have videos" in run("rename", scored, "steady", "twin", code=2).err


def test_rename_never_pools_the_ratings_of_two_models(scored):
    (scored / "ratings.csv").write_text("sample_id,model,rater,quality\n001,steady,r,4\n001,calm,r,2\n")
    assert "they are two models" in run("rename", scored, "steady", "calm", code=2).err


@pytest.mark.parametrize("new", ["calm", "mod\u00e8le", None])
def test_a_model_is_found_however_the_settings_spell_its_accents(scored, new):
    run("rename", scored, "steady", "mod\u00e8le")
    (scored / "outputs/mod\u00e8le").rename(scored / "runs")
    for path in list(scored.glob("evidence/**/mod\u00e8le.jsonl")):
        path.rename(path.with_stem("mode\u0300le"))
    configure(scored, models={"mode\u0300le": {"videos": "runs"}})
    run("rename" if new else "remove", scored, "mod\u00e8le", *filter(None, [new]))
    assert "Scored 0 video(s)" in run("evaluate", scored).out
    assert set(rows_of(scored)) == {"drifting", "fading", new} - {None}


def test_rename_says_what_to_change_in_a_workbook(scored):
    book = Workbook()
    for row in (["sample_id", "model", "rater", "quality"], ["001", "steady", "a", 4]):
        book.active.append(row)
    book.save(scored / "ratings.xlsx")
    said = run("rename", scored, "steady", "calm").out
    assert "In ratings.xlsx, change the model 'steady' to 'calm' yourself: sheet 'Sheet', row 2." in said


def test_format_1_evidence_is_renamed_pruned_and_removed(tmp_path):
    root = shutil.copytree(PROJECT / "tests/stored/format_1", tmp_path / "benchmark")
    before = numbers(root)
    run("rename", root, "steady", "calm")
    assert numbers(root) == {"calm": before["steady"], "drifting": before["drifting"]}
    run("prune", root)
    assert numbers(root) == {"calm": before["steady"], "drifting": before["drifting"]}
    run("remove", root, "drifting")
    assert list(rows_of(root)) == ["calm"]


def test_a_removed_model_stays_away_and_its_videos_stay(mentioned):
    videos, settings = contents(mentioned / "outputs"), (mentioned / "benchmark.yml").read_text()
    overall, previews = rows_of(mentioned)["steady"].overall, contents(mentioned / "previews")
    said = run("remove", mentioned, "steady").out
    assert "delete its previews: 9 file(s)" in said and "organisation: Lab" in said
    assert len(previews) - len(contents(mentioned / "previews")) == 9
    assert contents(mentioned / "outputs") == videos
    left = [name for name, content in lasting(mentioned).items() if b"steady" in content or "steady.json" in name]
    assert sorted(left) == ["historical/a.csv", "ratings.csv", "removed.txt"]
    entry = CARDS[CARDS.index("  steady") : CARDS.index("  # Theirs")]
    assert (mentioned / "benchmark.yml").read_text() == settings.replace(entry, "")
    ran = run("evaluate", mentioned)
    assert "Scored 0 video(s)" in ran.out and not ran.err
    assert sorted(rows_of(mentioned)) == ["drifting", "fading"]
    (mentioned / "removed.txt").write_text("")
    run("evaluate", mentioned)
    assert rows_of(mentioned)["steady"].overall == overall


def test_remove_asks_on_a_terminal(scored):
    before = lasting(scored)
    run("remove", scored, "steady", "--dry-run")
    with patch("sys.stdin") as stdin:
        stdin.isatty.return_value = True
        stdin.readline.return_value = "n\n"
        assert "Go ahead?" in run("remove", scored, "steady", code=1).out
        assert lasting(scored) == before
        run("remove", scored, "steady", "--yes")
    assert "steady" not in rows_of(scored)


def test_remove_keeps_previews_that_another_model_shares(scored):
    shutil.copytree(scored / "outputs/steady", scored / "outputs/twin")
    run("evaluate", scored)
    previews = contents(scored / "previews")
    run("remove", scored, "twin")
    assert contents(scored / "previews") == previews


def test_remove_keeps_a_case_that_only_a_pick_lists(scored):
    (scored / "cases.csv").unlink()
    pair = {"metric": COLOUR, "high": "steady", "low": "drifting", "prompt": "Pan right."}
    picks = [pair | {"sample_id": f"00{number + 1}", "input_image": f"inputs/{number}.png"} for number in range(3)]
    write_manifest(scored, {"examples": picks})
    before = rows_of(scored)["fading"].overall_cell
    run("remove", scored, "steady")
    assert rows_of(scored)["fading"].overall_cell == before


def test_a_folder_that_a_pattern_points_into_never_becomes_a_model(scored):
    configure(scored, models={"steady": {"videos": "outputs/steady/{sample_id}.mp4"}})
    run("rename", scored, "steady", "calm")
    assert len(open_benchmark(scored).outputs.videos["default", "calm"]) == 3
    assert sorted(rows_of(scored)) == ["calm", "drifting", "fading"]
    run("remove", scored, "calm")
    assert sorted(rows_of(scored)) == ["drifting", "fading"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("models: {a: {name: A}, b: }  # two\n", "models: {b: }  # two\n"),
        ("models: [b, a]\n", "models: [b, ]\n"),
        ("\ufeffmodels:\r\n- a\r\n- b\r\n", "\ufeffmodels:\r\n- b\r\n"),
        ("models:\n  a:\n\n# 标题\ntitle: T", "models:\n\n# 标题\ntitle: T"),
        ("title: 标题\nmodels:\n  'a':\n    videos:\n      - x\n      - y", "title: 标题\nmodels:\n"),
        ("models:\n  a: &lab {name: A}\n  b: *lab\n", None),
    ],
)
def test_an_entry_is_cut_from_any_layout_or_left_alone(text, left):
    edited = edit_entry(text, "a", None)
    assert (edited and edited[0]) == left


@pytest.mark.parametrize(("new", "spelt"), [("b-1.5", "b-1.5"), ("no", '"no"'), ("2025-01-32", '"2025-01-32"')])
def test_a_new_name_is_quoted_where_yaml_could_misread_it(new, spelt):
    assert edit_entry("models: [a]  # ours\n", "a", new)[0] == f"models: [{spelt}]  # ours\n"


def test_renaming_an_entry_changes_no_other_setting():
    assert edit_entry("title: &name a\nmodels: [*name]\n", "a", "b") is None


@pytest.mark.parametrize("command", [("rename", "steady", "calm"), ("remove", "steady")], ids=lambda words: words[0])
def test_a_killed_command_finishes_when_run_again(mentioned, tmp_path, command):
    whole = shutil.copytree(mentioned, tmp_path / "whole")
    run(command[0], whole, *command[1:])
    for killed in each_kill(mentioned, *command):
        run(command[0], killed, *command[1:])
        assert lasting(killed) == lasting(whole)


def test_prune_deletes_what_is_superseded_and_changes_no_number(scored):
    configure(scored, metrics={COLOUR: {"bins": 9}})
    (scored / "cases.csv").write_text("".join((scored / "cases.csv").read_text().splitlines(keepends=True)[:-1]))
    clips.save(scored / "outputs/steady/001.mp4", clips.frozen(clips.pan()))
    shutil.rmtree(scored / "outputs/fading")
    (scored / "previews/notes.txt").write_text("Mine.")
    run("evaluate", scored)
    table, files = board_of(scored).whole, lasting(scored)
    run("prune", scored, "--dry-run")
    assert lasting(scored) == files
    said = run("prune", scored).out
    assert f"delete 6 row(s) under other parameters, weights or revisions: {COLOUR}" in said
    assert "delete unused previews: 13 file(s)" in said  # four videos and an input
    assert "Older scores of fading stay" in said
    assert sorted(path.stem for path in scored.glob(f"evidence/*/{COLOUR}/*/*.jsonl")) == [
        "drifting",
        "fading",
        "steady",
    ]
    assert {key[2] for key in evidence(scored)} == {"001", "002"}
    assert board_of(scored).whole == table == board_of(far_copy(scored)).whole
    assert (scored / "previews/notes.txt").exists()
    assert "nothing to change" in run("prune", scored).out


def test_prune_keeps_an_earlier_revision_and_rows_whose_weights_are_unknown(tmp_path):
    root = without_videos(tmp_path)
    plant(root, "a", [0.9, 0.8, 0.7, 0.6])
    files = lasting(root)
    metric = open_benchmark(root).registry.classes[BACKGROUND]
    with patch.object(metric, "revision", metric.revision + 1):
        run("prune", root)
        assert rows_of(root)["a"].cells[BACKGROUND].status == "earlier_revision"
    (root / "evidence/weights.json").unlink()
    run("prune", root)
    assert files.keys() - lasting(root).keys() == {"evidence/weights.json"}


def test_a_deleted_seed_counts_until_it_is_forgotten(scored):
    videos, before = scored / "outputs/steady", numbers(scored)["steady"]
    (videos / "001.mp4").rename(videos / "001_seed0.mp4")
    clips.save(videos / "001_seed1.mp4", clips.frozen(clips.pan()))
    run("evaluate", scored)
    for name in ("001_seed1.mp4", "002.mp4"):
        (videos / name).unlink()
    assert "1 seed(s) still count" in run("prune", scored).out
    assert rows_of(scored)["steady"].overall < before["overall"]
    assert "forget 1 seed(s) of steady" in run("prune", scored, "--forget-seeds").out
    assert numbers(scored)["steady"] == before
