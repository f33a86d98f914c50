"""Whatever a reader is given, it answers with a result or an InputError."""

import gzip
import io
import json
import shutil
from contextlib import suppress
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from tests.command import run
from tests.folders import COLOUR, PROJECT, board_of
from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.benchmark.ratings import read_ratings
from worldatlas.site_builder.benchmark.summaries import read_summaries
from worldatlas.site_builder.exchange.add import add_bundle
from worldatlas.site_builder.exchange.importers import import_file
from worldatlas.site_builder.resources import MANIFEST

AWKWARD = [
    '"',
    ",",
    ";",
    "\n",
    "\r",
    "\0",
    "\ufeff",
    "..",
    "/",
    "-1",
    "1e999",
    "NaN",
    "²",
    "%",
    ": ",
    "- ",
    "{",
    "*a",
    "é",
]
TEXT = st.sampled_from(AWKWARD) | st.text(max_size=8) | st.just("x" * 300)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
CASE = {"sample_id": "001", "suite": "default", "input_image": "inputs/0.png", "camera_path": "pan_left", "prompt": "p"}
RESCALED_ROW = {"scores": {COLOUR: 0.5}, "score_details": {COLOUR: {"raw_mean": 0.9, "numeric_count": 3}}}
HISTORY = f"suite,model,metric,score,error_ref,samples,date,source\ns,m,{COLOUR},86.7,0.1,12,2026-01-02,a\n"


def spliced(draw, text):
    content = text.encode()
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        insert = draw(TEXT.map(str.encode) | st.binary(max_size=2))
        content = content[:start] + insert + content[start + draw(st.integers(0, 8)) :]
    return content


def mutated(draw, value, depth=0):
    """One value somewhere inside is replaced or removed."""
    if not isinstance(value, dict | list) or not value or (depth and draw(st.integers(0, 4)) == 0):
        return draw(JSON)
    copy, key = value.copy(), draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if draw(st.integers(0, 7)):
        copy[key] = mutated(draw, value[key], depth + 1)
    else:
        del copy[key]
    return copy


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def survives(read, path, content):
    """A refusal names a file; the benchmark is left as it was."""
    before = path.read_bytes() if path.exists() else None
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    try:
        read()
    except InputError as error:
        assert error.problems and all("/" in problem for problem in error.problems)
    finally:
        path.unlink() if before is None else path.write_bytes(before)


@pytest.fixture(scope="module")
def root(small, tmp_path_factory):
    return shutil.copytree(small, tmp_path_factory.mktemp("fuzz") / "b", ignore=shutil.ignore_patterns("site"))


@pytest.fixture(scope="module")
def bundle(root):
    run("pack", root, root / "outputs/steady", "--model", "new", "--out", root / "new.bundle")
    return [json.loads(line) for line in gzip.decompress((root / "new.bundle").read_bytes()).splitlines()]


@pytest.mark.parametrize("name", ["cases.csv", "historical/a.csv", "benchmark.yml"])
@settings(max_examples=200)
@given(data=st.data())
def test_tables_and_config(root, name, data):
    text = HISTORY if "historical" in name else (PROJECT / "data" / name).read_text(encoding="utf-8")
    survives(lambda: open_benchmark(root), root / name, spliced(data.draw, text.replace("demo: true", "")))


@given(data=st.data())
def test_cases_as_json(tmp_path_factory, data):
    root = tmp_path_factory.mktemp("cases")
    survives(lambda: open_benchmark(root), root / "cases.jsonl", lines(mutated(data.draw, [CASE])))
    entry = CASE | {"metric": COLOUR, "high": {"model": "a"}, "source_path": "/a.jpg", "input_asset": "a.jpg"}
    manifest = mutated(data.draw, {"format": 1, "examples": [entry], "vetoes": [{"model": "a"}]})
    survives(lambda: open_benchmark(root), root / "docs" / MANIFEST, lines([manifest]))


@settings(max_examples=40)
@given(data=st.data())
def test_workbooks_and_ratings(tmp_path_factory, data):
    root = tmp_path_factory.mktemp("tables")
    book = Workbook()
    book.active.append(["suite", "model", "metric", "score"])
    book.active.append(["s", 7, COLOUR, 86.7])
    book.save(saved := io.BytesIO())
    damaged = data.draw(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"]))
    with ZipFile(saved) as whole, ZipFile(root / "a.xlsx", "w") as copy:
        for name in whole.namelist():
            copy.writestr(name, spliced(data.draw, whole.read(name).decode()) if name == damaged else whole.read(name))
    (root / "ratings.csv").write_bytes(spliced(data.draw, "sample_id,model,rater,seed,quality\n1,m,a,0,4\n1,m,b,0,3\n"))
    problems = []
    read_summaries(root, problems)
    read_ratings(root, problems)
    assert all(str(root) in problem for problem in problems)


@given(data=st.data())
def test_evidence(root, data):
    path = data.draw(st.sampled_from(sorted(root.glob("evidence/*/*/*/steady.jsonl"))))
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    content = spliced(data.draw, path.read_text()) if data.draw(st.booleans()) else lines(mutated(data.draw, rows))
    survives(lambda: board_of(root), path, content)


@settings(max_examples=150)
@given(data=st.data())
def test_bundles(root, bundle, data):
    def add():
        add_bundle(open_benchmark(root), root / "fuzzed.bundle", replace=True)
        board_of(root)

    header, *rows = bundle
    records = [mutated(data.draw, header), *rows] if data.draw(st.booleans()) else [header, *mutated(data.draw, rows)]
    survives(add, root / "fuzzed.bundle", gzip.compress(lines(records)))


@given(data=st.data())
def test_imports_leave_the_benchmark_readable(tmp_path_factory, data):
    samples = [
        {"suites": {"s": {"models": {"m": {"label": "m", "sample_count": 3, "scores": {COLOUR: 0.9}}}}}},
        {"score_calibration": {"a": 1}, "suites": {"s": {"models": {"m": RESCALED_ROW}}}},
        {"aesthetic_quality": [0.6, [{"video_path": "a.mp4"}]]},
        {"camera_control": 80.0, "WorldScore-Static": 70.0},
    ]
    root = tmp_path_factory.mktemp("import")
    (root / "results.json").write_bytes(lines([mutated(data.draw, data.draw(st.sampled_from(samples)))]))
    with suppress(InputError):
        import_file(root, root / "results.json", {"model": "m", "suite": "", "source": "", "date": ""})
    assert not (root / "historical").exists() or open_benchmark(root).summaries
