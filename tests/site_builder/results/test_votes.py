"""From votes.csv and ratings.csv to the leaderboard, the exports, the Validity page and the audit."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest

from tests.command import run
from tests.folders import (
    BACKGROUND,
    board_of,
    configure,
    contents,
    data_files,
    plant,
    read_json,
    without_videos,
    write_table,
)
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.publish.exports.document import as_text
from worldatlas.site_builder.publish.exports.records import json_document
from worldatlas.site_builder.publish.sheet import ExportOptions
from worldatlas.site_builder.publish.views import unpack_view


def vote(case, winner, rater="Ada Lovelace", pair="ab", **columns):
    return {"sample_id": f"c{case}", "model_a": pair[0], "model_b": pair[1], "winner": winner, "rater": rater} | columns


@pytest.fixture
def root(tmp_path):
    root = without_videos(tmp_path / "benchmark", [{"style": "day"}] * 4 + [{"style": "night"}] * 2)
    plant(root, "a", [0.9, 0.9, 0.9, 0.9, 0.5, 0.9])
    plant(root, "b", [0.5] * 6)
    return root


def built(root):
    run("build", root, mkdocs=False)
    return root / "site"


def exported(site, *options):
    return pd.read_csv(io.StringIO(run("export", site, *options).out), index_col="model")


def test_votes_and_marks_reach_the_page_and_every_export_without_the_raters_names(root):
    votes = [vote(case, winner) for case, winner in enumerate(["a", "a", "a", "b", "TIE", "b"])]
    write_table(root / "votes.csv", [*votes, vote(0, "a", pair=("a", "private-model"))])
    marks = [(0, "Ada Lovelace", 5), (0, "Grace Hopper", 4), (0, "x", 3), (1, "x", 2), (4, "x", 3)]
    rows = [{"sample_id": f"c{case}", "model": "a", "rater": rater, "look": mark} for case, rater, mark in marks]
    write_table(root / "ratings.csv", rows)
    assert "a against private-model on c0" in run("build", root, mkdocs=False).err
    assert read_json(root / "site/data/benchmark.json")["ratings"][0]["marks"] == {"look": 5}
    site, lead = root / "site", 200 * np.log10(3.5 / 2.5)

    ratings = exported(site, "--votes")
    assert ratings["rating"].tolist() == pytest.approx([lead, -lead]) and ratings.loc["a", "wins_over_b"] == 3.5
    assert (ratings["low"] < ratings["rating"]).all() and (ratings["rating"] < ratings["high"]).all()
    assert exported(site, "--votes", "--filter", "style=day").loc["a", "rating"] == pytest.approx(200 * np.log10(3))
    whole = exported(site).loc["a", ["rating_preference", "wins_preference_over_b", "mos_look"]]
    assert whole.tolist() == pytest.approx([lead, 3.5, 3])  # each case counts once, however many marks it has
    assert exported(site, "--filter", "style=night").loc["a", "mos_look"] == 3
    for options in ([], ["--votes"]):
        found = json.loads(run("export", site, "--format", "json", *options).out)["suites"]["default"]
        assert found.get("raters", found)["votes"]["preference"]["wins"]["b"] == {"a": 2.5}
        texts = [run("export", site, "--format", form, *options).out for form in ("markdown", "latex")]
        for text in (*texts, (site / "en/leaderboard.html").read_text()):
            raters = text[text.index("Ratings from human votes") :]
            assert all(shown in raters for shown in ("29", "Wins in human votes", "3.5", "Mean opinion", "3.00"))
        assert ("Overall" in texts[0]) != bool(options)
    download = as_text(json_document("default", board_of(root).whole, ExportOptions()))
    assert json.loads(download) == json.loads(run("export", site, "--format", "json").out)
    assert not re.search(r"<section[^>]*data-search-exclude", (site / "en/metrics/validity.html").read_text())
    assert "human votes" not in run("export", site, "--format", "markdown", "--columns", "parts").out
    everything = b"".join(contents(site).values())
    assert not any(secret in everything for secret in (b"Lovelace", b"Hopper", b"private-model"))

    run("audit", site)
    for path, old, new in [
        ("data/benchmark.json", '"winner":"b"', '"winner":"a"'),
        ("zh/leaderboard.html", "\n3.5\n", "\n4.5\n"),
        ("en/metrics/validity.html", "\n60%\n", "\n90%\n"),
    ]:
        honest = (site / path).read_text()
        (site / path).write_text(honest.replace(old, new, 1))
        assert "evidence gives" in run("audit", site, code=1).out
        (site / path).write_text(honest)


def test_agreement_is_with_the_majority_and_each_rater_goes_against_the_rest(root):
    ballots = ["aaa", "aab", "bbb", ["a", "b", "tie"], "aaa"]
    votes = [
        vote(case, won, f"r{rater}", "ba" if rater else "ab")
        for case, of in enumerate(ballots)
        for rater, won in enumerate(of)
    ]
    write_table(root / "votes.csv", votes)
    found = json.loads(data_files(root)[0]["data/vote_agreement.json"])["suites"]["default"]["preference"]
    for name in ("overall", BACKGROUND):  # right, right, wrong, no winner, and equal scores
        assert (found["scores"][name]["value"], found["scores"][name]["pairs"]) == (2.5 / 4, 4)
    assert (found["raters"]["value"], found["raters"]["pairs"]) == (3 / 5, 5)


def test_unconnected_and_unbeaten_models_get_a_message(root):
    for model in "cde":
        plant(root, model, [0.7] * 6)
    write_table(
        root / "votes.csv", [vote(case, pair[0], pair=pair) for case in range(3) for pair in ("ab", "bc", "de")]
    )
    site = built(root)
    printed = run("export", site, "--votes")
    ratings = pd.read_csv(io.StringIO(printed.out), index_col="model")["rating"]
    assert ratings[["d", "e"]].isna().all() and 1000 > ratings["a"] > ratings["b"] > ratings["c"]
    for text in (printed.err, (site / "en/leaderboard.html").read_text(), (site / "data/leaderboard.tex").read_text()):
        assert "No chain of votes connects d, e" in text and "never lost" in text


def test_a_benchmark_without_votes_has_no_trace_of_them(root):
    site = built(root)
    assert "votes" not in read_json(site / "data/benchmark.json") and not (site / "data/vote_agreement.json").exists()
    assert "raters" not in read_json(site / "data/leaderboard.json")["suites"]["default"]
    assert "no votes here" in run("export", site, "--votes", code=2).err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (vote(0, "left"), "line 2: winner: 'left' should be 'a', 'b' or 'tie'"),
        (vote(0, ""), "line 2: no winner"),
        (vote(0, "a", pair="aa"), "both 'a'"),
        (vote(0, "tie", pair=("a", "tie")), "could be the model or a tie"),
        (vote(0, "a", seed="first"), "line 2: seed"),
        (vote(0, "a", questoin="look"), "did you mean 'question'"),
    ],
)
def test_a_bad_vote_is_named(tmp_path, row, message):
    write_table(tmp_path / "cases.csv", [{"sample_id": "c0"}])
    write_table(tmp_path / "votes.csv", [row])
    (problem,) = Benchmark(tmp_path).problems
    assert "votes.csv" in problem and message in problem


def test_a_case_of_two_suites_needs_its_suite(tmp_path):
    write_table(tmp_path / "cases.csv", [{"sample_id": "c0", "suite": suite} for suite in "xy"])
    write_table(tmp_path / "votes.csv", [vote(0, "a", suite="y"), vote(0, "a")])
    benchmark = Benchmark(tmp_path)
    assert [found.suite for found in benchmark.votes] == ["y"] and "line 3: x, y each have" in benchmark.problems[0]


def test_a_download_gives_each_note_of_the_raters_tables_once(root):
    configure(root, models={"a": {"name": "万相"}})
    write_table(root / "historical/paper.csv", [{"suite": "default", "model": "a", "metric": "fvd", "score": 30}])
    write_table(root / "votes.csv", [vote(0, "a"), vote(1, "b")])
    by_columns = json.loads(unpack_view(data_files(root)[0]["data/views/b0-downloads.js"]))["every"]
    assert len(by_columns) > 1
    for documents in by_columns.values():
        assert "Latin letters" not in str(documents["md"])
        assert [str(table).count("Latin letters") for table in documents["tex"][1:]] == [1, 1, 1]


def test_the_raters_tables_tell_apart_models_of_one_name_and_round_as_asked_without_an_interval(root):
    configure(root, models={"a": {"name": "Same"}, "b": {"name": "Same"}})
    write_table(root / "votes.csv", [vote(0, "a")])
    write_table(root / "ratings.csv", [{"sample_id": "c0", "model": "a", "rater": "x", "look": 3}])
    text = run("export", built(root), "--votes", "--format", "markdown", "--decimals", "1").out
    assert "| Model | Same (a) | Same (b) |" in text and "| Same (a) | 3.0 | 1 |" in text


def test_votes_on_a_model_that_has_only_a_summary_count_in_a_slice_too(root):
    write_table(root / "historical/paper.csv", [{"suite": "default", "model": "old", "metric": "fvd", "score": 30}])
    write_table(root / "votes.csv", [vote(0, "a", pair=("a", "old")), vote(1, "old", pair=("a", "old"))])
    text = run("export", built(root), "--votes", "--format", "markdown", "--filter", "style=day").out
    assert "| Model | a | old |" in text
