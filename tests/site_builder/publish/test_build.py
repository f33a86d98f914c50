"""Building: what is replaced, what is kept, and what is published."""

import hashlib
import shutil
import subprocess
import urllib.request

import psutil
import pytest

from tests.command import run
from tests.folders import COMMAND, configure, contents
from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.publish.destination import replacing


def test_a_build_far_from_the_videos_gives_byte_identical_data(scored, small):
    for name in ("outputs", "inputs", ".cache"):
        shutil.rmtree(scored / name, ignore_errors=True)
    header, *rows = (scored / "cases.csv").read_text().splitlines()
    (scored / "cases.csv").write_text("\n".join([header, *reversed(rows)]))
    said = run("build", scored, mkdocs=False).out
    for folder in ("data", "assets"):
        assert contents(scored / "site" / folder) == contents(small / "site" / folder)
    digest = hashlib.sha256((small / "site/data/SHA256SUMS").read_bytes()).hexdigest()
    assert digest in said and digest in (small / "site/zh/leaderboard.html").read_text(encoding="utf-8")


def test_previews_stay_within_their_budget(scored, small):
    def size(site):
        return sum(len(content) for name, content in contents(site / "assets/media").items() if name != "index.js")

    budget = size(small / "site") / 2
    configure(scored, media={"budget_mb": budget / 1e6})
    run("build", scored, mkdocs=False)
    assert budget / 2 < size(scored / "site") <= budget


def test_a_failed_build_leaves_the_previous_site_whole(scored, small, monkeypatch):
    def fail(*_):
        raise InputError("the pages could not be built")

    shutil.copytree(small / "site", scored / "site")
    configure(scored, title="Another title")
    monkeypatch.setattr("worldatlas.site_builder.publish.site.generating_pages", fail)
    run("build", scored, code=2)
    assert contents(scored / "site") == contents(small / "site")
    assert not list(scored.glob(".site*"))


def test_a_rebuild_keeps_what_the_user_put_beside_the_site(tmp_path):
    out = tmp_path / "site"
    for text in ("old", "new"):
        with replacing(out) as draft:
            (draft / "index.html").write_text(text)
        if text == "old":
            (out / "CNAME").write_text("example.org")
    assert [(out / name).read_text() for name in ("index.html", "CNAME")] == ["new", "example.org"]


@pytest.mark.parametrize("out", [".", "..", "inputs", "outputs/site", "cases.csv", "../theirs"])
def test_out_never_replaces_what_is_not_our_site(scored, out):
    (scored / "../theirs").mkdir()
    (scored / "../theirs/index.html").write_text("someone's site")
    before = contents(scored.parent)
    run("build", scored, "--out", scored / out, code=2)
    assert contents(scored.parent) == before


def test_serve_binds_to_loopback(small):
    with subprocess.Popen(
        [*COMMAND, "serve", small / "site", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            assert {socket.laddr.ip for socket in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"steady" in direct.open(f"{address}en/leaderboard.html").read()
        finally:
            server.kill()
