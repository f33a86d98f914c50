"""What users stored under each format must open whole for ever. Never edit tests/stored; add to it."""

import shutil

from tests.command import run
from tests.folders import PROJECT, published_rows, read_json
from worldatlas.site_builder.resources import MANIFEST


def test_format_1(tmp_path):
    root = shutil.copytree(PROJECT / "tests/stored/format_1", tmp_path / "benchmark")
    run("add", root, root / "fading.bundle")
    run("build", root, "--strict")
    rows = published_rows(root / "site")
    assert {model: (row["overall"], row["rank"], row["self_reported"]) for model, row in rows.items()} == {
        "steady": (99.999865, 1, False),
        "fading": (99.986437, 2, True),
        "drifting": (5.985238, None, False),
    }
    assert [example["low"]["model"] for example in read_json(root / "site" / MANIFEST)["examples"]] == ["drifting"]
    run("audit", root / "site")
