"""Metrics that installed packages bring."""

import pytest

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.registry import Registry


@pytest.mark.parametrize(
    ("target", "cause"),
    [("gone_module:Contrast", "ModuleNotFoundError"), ("json:loads", "is no subclass of worldatlas.Metric")],
)
def test_a_faulty_entry_point_is_named(tmp_path, monkeypatch, target, cause):
    (installed := tmp_path / "contrast-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: contrast\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[worldatlas.metrics]\ncontrast = {target}\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=rf"entry point contrast \({target}\): {cause}"):
        Registry()
