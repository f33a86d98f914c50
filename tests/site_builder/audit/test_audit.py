"""Every edit to a published site is found, and named."""

import hashlib
import json
import re
import shutil

import pytest

from tests.command import run
from tests.folders import COLOUR, read_json, write_table
from worldatlas.metrics.evidence.store import short_digest
from worldatlas.site_builder.publish.views import pack_view, unpack_view
from worldatlas.site_builder.resources import MANIFEST

ROWS = f"data/evidence/default/{COLOUR}/*/{{model}}.jsonl"


@pytest.fixture(scope="session")
def with_history(once, small):
    def build(root):
        shutil.copytree(small, root)
        write_table(root / "historical/a.csv", [{"suite": "default", "model": "old", "metric": COLOUR, "score": 77}])
        run("build", root)

    return once("with_history", build)


@pytest.fixture(params=["with_history", pytest.param("real", marks=pytest.mark.slow)])
def benchmark(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def site(benchmark, tmp_path):
    return shutil.copytree(benchmark / "site", tmp_path / "site")


@pytest.fixture
def model(benchmark):
    return min(path.name for path in (benchmark / "outputs").iterdir())


def edit(site, pattern, change):
    """Also mends the checksums, as a forger would."""
    (path,) = site.glob(pattern)
    before = path.read_bytes()
    path.write_text(change(before.decode()), encoding="utf-8")
    assert path.read_bytes() != before
    digests = (hashlib.sha256(content).hexdigest() for content in (before, path.read_bytes()))
    (site / "data/SHA256SUMS").write_text((site / "data/SHA256SUMS").read_text().replace(*digests))


def first_row(change):
    def changed(text):
        first, *rest = text.splitlines(keepends=True)
        change(row := json.loads(first))
        return "".join([json.dumps(row) + "\n", *rest])

    return changed


def in_leaderboard(model, **fields):
    def changed(text):
        document = json.loads(text)
        next(row for row in document["suites"]["default"]["rows"] if row["model"] == model)["cells"][COLOUR] |= fields
        return json.dumps(document)

    return changed


def assert_found(site, *words, options=()):
    findings = [line for line in run("audit", site, *options, code=1).out.splitlines() if line.startswith("DIFFERS")]
    assert any(all(word in line for word in words) for line in findings), findings


def test_an_honest_site_passes_and_the_audit_states_its_limits(with_history):
    said = run("audit", with_history / "site").out
    assert f"UNVERIFIABLE default / old: historical: {COLOUR}" in said and "It cannot show" in said
    assert "Rescored 9 video(s)" in run("audit", with_history / "site", "--videos", with_history, "--all").out


def test_an_edited_score(site, model):
    edit(site, ROWS.format(model=model), first_row(lambda row: row.update(score=row["score"] - 1e-6)))
    assert_found(site, COLOUR, f"{model}.jsonl: row 00", "score is")


def test_an_edited_term(site, model):
    edit(site, ROWS.format(model=model), first_row(lambda row: row["terms"]["to_first"].reverse()))
    assert_found(site, COLOUR, f"{model}.jsonl: row 00", "its per-frame terms give")


def test_a_term_taken_from_every_row(site, model):
    edit(site, ROWS.format(model=model), lambda text: text.replace('"to_first"', '"other"').replace(":0.9", ":0.8"))
    assert_found(site, COLOUR, f"{model}.jsonl: row 00", "its terms give no score")


def test_a_second_and_different_row_in_a_later_batch(site, model, monkeypatch):
    monkeypatch.setattr("worldatlas.metrics.evidence.rows.BATCH", 2)
    better = first_row(lambda row: row.update(score=1))
    edit(site, ROWS.format(model=model), lambda text: text + better(text).replace('"raw": ', '"raw": -', 1))
    assert_found(site, f"{model}.jsonl: two different rows for 00")


def test_rows_in_another_order_cannot_drop_out_of_the_views(site, model):
    edit(site, ROWS.format(model=model), lambda text: "".join(reversed(text.splitlines(keepends=True))))
    assert_found(site, f"{model}.jsonl: its rows do not follow the order")


def test_a_deleted_row(site, model):
    edit(site, ROWS.format(model=model), lambda text: text.split("\n", 1)[1])
    assert_found(site, f"{model} / cells / {COLOUR}")


@pytest.mark.parametrize("fields", [{"value": 99.5}, {"interval": [98.0, 99.0]}])
def test_an_edited_cell_in_the_json(site, model, fields):
    edit(site, "data/leaderboard.json", in_leaderboard(model, **fields))
    assert_found(site, "leaderboard.json", f"{model} / cells / {COLOUR} / {next(iter(fields))}")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_edited_cell_in_the_html(site, model, language):
    cell = rf'(data-audit="default / {model} / {COLOUR}".*?<button[^>]*>)[\d.]+'
    edit(site, f"{language}/leaderboard.html", lambda text: re.sub(cell, r"\g<1>99.99", text))
    assert_found(site, f"{language}/leaderboard.html", f"{model} / {COLOUR}", "99.99")


def test_an_edited_gap(site):
    gap = read_json(site / MANIFEST)["examples"][0]["gap"]
    edit(site, MANIFEST, lambda text: text.replace(f'"gap": {gap}', '"gap": 0.99'))
    assert_found(site, MANIFEST, "gap")


def test_an_edited_export_shard_or_script(site, model):
    edit(site, "data/leaderboard.csv", lambda text: text.replace("verified", "partial", 1))
    edit(site, "assets/board.js", lambda text: text + "document.title = 'x'")
    shard = site / f"data/views/s0-{short_digest(model)}.js"
    shard.write_bytes(pack_view(shard.stem, unpack_view(shard.read_bytes()).replace(b'"scored":', b'"scored":1', 1)))
    for place in ("leaderboard.csv", "board.js", shard.name):
        assert_found(site, place)


@pytest.mark.parametrize("where", ["data/leaderboard.json", "en/leaderboard.html"])
def test_a_historical_cell_relabelled_verified(with_history, tmp_path, where):
    site = shutil.copytree(with_history / "site", tmp_path / "site")
    label = f'data-metric="{COLOUR}" data-status="{{}}"'.format
    in_html = lambda text: text.replace(label("historical"), label("verified"))  # noqa: E731
    edit(site, where, in_leaderboard("old", status="verified") if where.endswith("json") else in_html)
    assert_found(site, where, "old", COLOUR, "verified")


def test_a_swapped_video(benchmark, model, tmp_path):
    copy = shutil.copytree(benchmark, tmp_path / "copy", ignore=shutil.ignore_patterns("site"))
    first, second, *_ = sorted((copy / "outputs" / model).iterdir())
    shutil.copyfile(second, first)
    assert_found(benchmark / "site", model, first.name, "not the published", options=["--videos", copy, "--sample", 0])


def test_invented_terms_pass_alone_and_fail_against_the_videos(scored):
    (path,) = scored.glob(f"evidence/default/{COLOUR}/*/drifting.jsonl")
    perfect = {"raw": 1, "score": 1, "terms": dict.fromkeys(("to_first", "to_previous"), [1] * 11)}
    path.write_text(first_row(lambda row: row.update(perfect))(path.read_text()))
    run("build", scored, mkdocs=False)
    run("audit", scored / "site")
    assert_found(
        scored / "site", f"drifting / {COLOUR} / 001", "the video gives", options=["--videos", scored, "--all"]
    )


def test_a_folder_that_is_no_site_is_bad_input(tmp_path):
    assert "not a worldatlas site" in run("audit", tmp_path, code=2).err
