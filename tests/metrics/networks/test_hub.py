"""Fetching weights, from a mock hub on this machine."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import constants

from tests import clips
from tests.folders import STYLE
from worldatlas import score_frames
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.evidence.weight_files import WeightFiles
from worldatlas.metrics.networks import weights as client
from worldatlas.metrics.networks.loading import load
from worldatlas.metrics.registry import builtin


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        if "/resolve/" not in self.path:
            return self.send_error(404)
        hub.requests.append(self.command)
        status = hub.replies.pop(0) if hub.replies else 200
        if status == "slow":
            return self.rfile.read()  # until the client gives up
        self.send_response(status)
        self.send_header("Content-Length", len(hub.content))
        self.send_header("ETag", f'"{hashlib.sha256(hub.content).hexdigest()}"')
        self.send_header("X-Repo-Commit", "a" * 40)
        if status == 429:
            self.send_header("Retry-After", 7)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(hub.content)

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(vgg19, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.replies, server.requests, server.pauses = vgg19.read_bytes(), [], [], []
        endpoint = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", endpoint + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(client, "time", SimpleNamespace(sleep=server.pauses.append))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fetch():
    """As a new run would: the file, or the problem."""
    metric = builtin()[STYLE](weights="mock/vgg")
    files = WeightFiles([metric], Path(), Hashes(), {})
    return files.files[metric.networks()[0]] if files.fetch(metric) else files.problem(metric)


@pytest.mark.parametrize(("replies", "pauses"), [([429], [7]), ([503, 502], [1, 4])])
def test_a_busy_hub_is_asked_again(hub, replies, pauses):
    hub.replies += replies
    assert fetch().read_bytes() == hub.content and hub.pauses == pauses


def test_the_users_timeout_holds_and_a_slow_reply_is_not_final(hub, monkeypatch):
    import huggingface_hub

    timeouts, ask = [], huggingface_hub.get_hf_file_metadata
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 2)
    monkeypatch.setattr(
        huggingface_hub,
        "get_hf_file_metadata",
        lambda url, timeout: timeouts.append(timeout) or ask(url, timeout=timeout),
    )
    hub.replies.append("slow")
    assert fetch().read_bytes() == hub.content and set(timeouts) == {2}


@pytest.mark.parametrize(("status", "attempts"), [(403, 1), (404, 1), (503, 3)])
def test_a_hub_that_will_not_serve_is_given_up_with_its_status(hub, status, attempts):
    hub.replies += [status] * 9
    assert fetch() == f"mock/vgg could not be fetched (HTTP {status})" and len(hub.requests) == attempts


@pytest.mark.parametrize("link_deleted", [False, True])
def test_a_damaged_blob_is_downloaded_again(hub, link_deleted):
    link = fetch()
    link.resolve().chmod(0o644)
    link.resolve().write_bytes(hub.content[:-9])
    if link_deleted:
        link.unlink()
    assert fetch().read_bytes() == hub.content


def test_a_file_that_is_wrong_on_the_hub_too_is_downloaded_once(hub):
    hub.content = b"no weights"
    assert "damaged" in fetch() and "damaged" in fetch()
    assert hub.requests.count("GET") == 1


def test_a_training_loop_asks_once_for_weights_that_are_refused(hub):
    hub.replies += [403] * 9
    for size in (32, 32, 64):
        found = score_frames(clips.pan(count=3), [STYLE], {STYLE: {"weights": "mock/refused", "size": size}})
        assert "HTTP 403" in found.metrics[STYLE].detail
    assert hub.requests == ["HEAD"]


def test_a_repeated_call_neither_asks_nor_hashes_nor_loads(hub, monkeypatch):
    def style():
        return score_frames(clips.pan(count=3), [STYLE], {STYLE: {"weights": "mock/served", "size": 32}}).metrics[STYLE]

    first, requests, loads = style(), list(hub.requests), load.cache_info().misses
    monkeypatch.setattr(Hashes, "of", lambda *_: pytest.fail("the file's digest was asked for again"))
    assert style() == first and first.status == "ok"
    assert hub.requests == requests and "GET" in requests and load.cache_info().misses == loads


def test_weights_are_not_fetched_for_a_metric_that_does_not_apply(hub):
    found = score_frames(clips.pan(count=3), ["prompt_alignment"]).metrics["prompt_alignment"]
    assert found.status == "not_applicable" and not hub.requests
