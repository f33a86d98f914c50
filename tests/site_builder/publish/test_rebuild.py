"""A build reads only the models that changed, and gives the files that a first build would."""

import gzip
import shutil
import subprocess
from collections import Counter
from unittest.mock import Mock

import numpy as np
import pytest

import worldatlas
from tests import clips
from tests.command import run
from tests.folders import (
    BACKGROUND,
    COLOUR,
    STYLE,
    configure,
    contents,
    edit_cases,
    plant,
    read_json,
    without_videos,
)
from tests.quick import build, generate
from tests.varied import write_plugin
from worldatlas.metrics.evidence import rows
from worldatlas.metrics.evidence.store import Store
from worldatlas.site_builder.results.loading import folder_results


@pytest.fixture
def rows_read(monkeypatch):
    """How often each stored file of rows was read."""
    counts, read = Counter(), Store.rows

    def counted(store, key):
        counts[key] += 1
        return read(store, key)

    monkeypatch.setattr(Store, "rows", counted)
    return counts


@pytest.fixture
def built(scored):
    build(scored, scored / "site")
    return scored


def assert_as_a_first_build(root):
    again = contents(build(root, root / "site"))
    shutil.rmtree(root / ".cache")
    assert again == contents(build(root, root.with_name("first")))


def test_a_new_model_is_the_only_one_whose_rows_are_read(built, rows_read):
    generate(built / "outputs/a-new-one", range(3), 0.5)
    views = contents(built / "site/data/views", "*-color_*")
    build(built, built / "site")
    assert {key.model for key in rows_read} == {"a-new-one"}
    assert views and views.items() < contents(built / "site/data/views").items()
    assert_as_a_first_build(built)


def test_a_first_build_far_from_the_videos_reads_each_file_once(scored, rows_read):
    for name in ("outputs", ".cache"):
        shutil.rmtree(scored / name)
    build(scored, scored / "site")
    assert set(rows_read.values()) == {1}


def drop_a_row(root):
    (path,) = root.glob(f"evidence/default/{COLOUR}/*/steady.jsonl")
    path.write_text("".join(path.read_text().splitlines(keepends=True)[1:]))


def drop_a_row_for_good(root):
    shutil.rmtree(root / "outputs/steady")
    drop_a_row(root)


def damage_the_cache(root):
    entries = sorted(root.glob(".cache/*/*.entry"))
    assert entries
    for number, path in enumerate(entries):
        content = path.read_bytes()
        path.write_bytes(content[:-30] if number % 2 else content.replace(b":", b";"))


CHANGES = {
    "a video": lambda root: clips.save(root / "outputs/steady/001.mp4", clips.pan(2)),
    "a video's name": lambda root: (root / "outputs/steady/001.mp4").rename(root / "outputs/steady/001.mov"),
    "an input": lambda root: shutil.copy(root / "inputs/1.png", root / "inputs/0.png"),
    "a prompt": lambda root: edit_cases(root, "Pan right.", "Pan left."),
    "a case": lambda root: edit_cases(root, "001", "004"),
    "a parameter": lambda root: configure(root, metrics={COLOUR: {"frames": 6}}),
    "the seeds": lambda root: configure(root, suites={"default": {"seeds": 2}}),
    "a row that can be scored again": drop_a_row,
    "a row that cannot": drop_a_row_for_good,
    "the cache": damage_the_cache,
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_no_change_leaves_anything_stale(built, change):
    change(built)
    assert_as_a_first_build(built)


def test_failures_are_reported_again_from_the_cache(built, rows_read):
    (built / "outputs/steady/001.mp4").write_bytes(b"no video")
    said = [run("evaluate", built, code=None) for _ in range(2)][-1]
    rows_read.clear()
    assert run("evaluate", built, code=None) == said
    assert "1 with failures" in said.out and "001.mp4" in said.err and not rows_read


def test_a_removed_model_leaves_the_cache(built):
    def is_cached():
        return any(b"fading" in content for content in contents(built / ".cache/models").values())

    assert is_cached()
    shutil.rmtree(built / "outputs/fading")
    run("remove", built, "fading", "--yes")
    build(built, built / "site")
    assert not is_cached()


@pytest.fixture
def planted(tmp_path):
    root = without_videos(tmp_path / "planted")
    plant(root, "good", [0.9, 0.95, "failed", 0.9], seed=1, still=[0])
    plant(root, "good", [0.9, 0.9, None, None], seed=2)
    plant(root, "poor", [0.3, 0.2, 0.4, 0.3])
    plant(root, "sent", [0.5, 0.6, 0.5, 0.5], reported=True)
    return root


def test_gaps_seeds_and_reported_rows_come_whole_from_the_cache(planted):
    build(planted, planted / "site")
    assert_as_a_first_build(planted)


@pytest.mark.parametrize("has_links", [True, False])
def test_a_rebuild_keeps_unchanged_files_and_replaces_edited_ones(planted, monkeypatch, has_links):
    site = build(planted, planted / "site")
    kept, edited, linked, *_ = sorted(site.glob("data/evidence/*/*/*/*.jsonl"))
    before, inode = [path.read_bytes() for path in (kept, edited, linked)], kept.stat().st_ino
    edited.write_bytes(before[1].replace(b"0", b"1"))
    linked.symlink_to(linked.rename(planted.with_name("elsewhere.jsonl")))
    if not has_links:
        monkeypatch.setattr("pathlib.Path.hardlink_to", Mock(side_effect=PermissionError))
    build(planted, site)
    assert [path.read_bytes() for path in (kept, edited, linked)] == before and not linked.is_symlink()
    assert (kept.stat().st_ino == inode) == has_links and kept.stat().st_nlink == 1


@pytest.mark.parametrize(("parsed", "viewed"), [(1, 128), (2, 1)])
def test_the_size_of_a_batch_changes_no_view(planted, monkeypatch, parsed, viewed):
    site = build(planted, planted / "site")
    monkeypatch.setattr(rows, "BATCH", parsed)
    monkeypatch.setattr("worldatlas.site_builder.publish.model_files.BATCH", viewed)
    assert "No differences" in run("audit", site).out


def test_an_audit_parses_each_file_once(planted, monkeypatch):
    site, counts, parse = build(planted, planted / "site"), Counter(), rows.parse_lines

    def counted(kind, text, place):
        counts.update((place.partition("data/evidence")[2], line) for line in text.decode().splitlines() if line)
        return parse(kind, text, place)

    monkeypatch.setattr(rows, "parse_lines", counted)
    run("audit", site)
    shown = read_json(site / "assets/metric_examples/curated_same_case_manifest.json")["examples"]
    in_examples = {example[side]["video_sha256"] for example in shown for side in ("high", "low")}
    others = [count for (_, line), count in counts.items() if not any(sha256 in line for sha256 in in_examples)]
    assert in_examples and set(others) == {1}


@pytest.fixture
def plain_and_gzipped(planted, monkeypatch):
    plain = build(planted, planted.with_name("plain"))
    monkeypatch.setattr("worldatlas.site_builder.results.describing.MOST_PLAIN_VIDEOS", 13)
    return plain, build(planted, planted.with_name("gzipped"))


def test_a_large_site_holds_the_same_evidence_gzipped(plain_and_gzipped):
    plain, gzipped = plain_and_gzipped
    packed = contents(gzipped / "data/evidence")
    assert {name: gzip.decompress(content) for name, content in packed.items()} == {
        f"{name}.gz": content for name, content in contents(plain / "data/evidence").items()
    }
    assert "example pairs" in run("audit", gzipped).out
    assert run("diff", plain, gzipped).out == run("diff", plain, plain).out
    exported = [run("export", site, "--per-video", "--format", "csv").out for site in (plain, gzipped)]
    assert exported[0] == exported[1] and STYLE in exported[0]
    tables = [worldatlas.load_results(site) for site in (plain, gzipped)]
    assert np.isfinite(tables[1][BACKGROUND]).sum() == 13 and tables[0].equals(tables[1])
    subprocess.run("gunzip -r data/evidence && sha256sum -c data/SHA256SUMS", shell=True, cwd=gzipped, check=True)


@pytest.mark.parametrize("damage", [lambda packed: packed[:-20], lambda packed: packed + gzip.compress(b"{}")])
def test_a_damaged_gzip_file_is_named(plain_and_gzipped, damage):
    _, gzipped = plain_and_gzipped
    (path,) = gzipped.glob(f"data/evidence/default/{BACKGROUND}/*/poor.jsonl.gz")
    path.write_bytes(damage(path.read_bytes()))
    audit, export = run("audit", gzipped, code=1), run("export", gzipped, "--per-video", "--format", "csv", code=2)
    assert all("poor.jsonl.gz: cannot be unpacked" in said.out + said.err for said in (audit, export))


def test_worker_processes_give_the_same_site_and_the_same_findings(built, monkeypatch):
    configure(built, plugins=[plugin := write_plugin(built)])
    in_series = contents(build(built, built / "site"))
    shutil.rmtree(built / ".cache")
    monkeypatch.setattr("worldatlas.metrics.runner.readers._LEAST_FOR_WORKERS", 1)
    monkeypatch.setattr(Store, "rows", None)  # here, and not in the workers
    run("build", built, "--workers", 2, mkdocs=False)
    assert contents(built / "site") == in_series
    (path,) = built.glob(f"site/data/evidence/default/{COLOUR}/*/steady.jsonl")
    path.write_text(path.read_text().replace('"raw":', '"raw":-', 1))
    audit = ["audit", built / "site", "--plugin", built / plugin, "--workers"]
    said = run(*audit, 2, code=1).out
    assert "steady.jsonl: row 001: raw is -" in said and said == run(*audit, 1, code=1).out


def test_evidence_that_git_gave_other_line_ends_or_merged_twice_gives_the_same_site(built):
    before = contents(built / "site")
    for path in built.glob("evidence/default/*/*/*.jsonl"):
        lines = path.read_bytes().splitlines()
        path.write_bytes(b"\r\n".join([*reversed(lines), lines[0], b""]))
    assert contents(build(built, built / "site")) == before


def test_evidence_that_changes_during_a_build_leaves_the_previous_site(built, monkeypatch):
    def then_another_run(*arguments):
        results = folder_results(*arguments)
        drop_a_row(built)
        return results

    before = contents(built / "site")
    monkeypatch.setattr("worldatlas.site_builder.publish.site.folder_results", then_another_run)
    assert "another run changed it" in run("build", built, mkdocs=False, code=2).err
    assert contents(built / "site") == before


def test_an_audit_finds_an_edited_view_of_the_leaderboard_in_a_worker(planted, monkeypatch):
    site = build(planted, planted / "site")
    shutil.copyfile(site / "data/views/b0-downloads.js", site / "data/views/b0-charts.js")
    monkeypatch.setattr("worldatlas.metrics.runner.readers._LEAST_FOR_WORKERS", 1)
    monkeypatch.setattr("worldatlas.site_builder.audit.recompute.board_views", None)  # here, and not in the workers
    assert "DIFFERS data/views/b0-charts.js" in run("audit", site, "--workers", 2, code=1).out
