"""Files from the Hugging Face hub. A hub that is busy is asked again; one that refuses or is not there is not."""

import hashlib
import time
from pathlib import Path

from worldatlas.metrics.errors import WeightsError

_PAUSES = (1, 4)
"""Seconds before each further attempt, where the hub does not say."""
_LONGEST_PAUSE = 60
_BUSY_STATUSES = (408, 429, 500, 502, 503, 504)
# By name, as the client's HTTP library differs between its versions.
_BROKEN_REPLIES = ("ReadTimeout", "ReadError", "RemoteProtocolError")


def cached(repository: str, filename: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(repository, filename)
    except ValueError:  # not a possible repository name; downloading says so
        return None
    return Path(found) if isinstance(found, str) else None


def download(repository: str, filename: str, suspect: Path | None = None) -> Path:
    """`suspect` is the cached copy, if there is reason to doubt it."""
    pauses = list(_PAUSES)
    while True:
        try:
            return _download_once(repository, filename, suspect)
        except Exception as error:  # the client lets its HTTP library's errors through
            response = getattr(error, "response", None)
            status = getattr(response, "status_code", None)
            may_pass = status in _BUSY_STATUSES or type(error).__name__ in _BROKEN_REPLIES
            if not (may_pass and pauses):
                cause = f"HTTP {status}" if status else getattr(error, "strerror", None) or type(error).__name__
                raise WeightsError(f"{repository} could not be fetched ({cause})") from None
            asked = response.headers.get("Retry-After", "") if response is not None else ""
        pause = pauses.pop(0)
        time.sleep(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause)


def download_folder(repository: str) -> None:
    """Downloads what transformers loads a model from, without the copies of its weights in other formats."""
    from huggingface_hub import snapshot_download

    download(repository, "config.json")  # this says why, if the hub cannot be reached
    try:
        snapshot_download(repository, allow_patterns=["*.json", "*.jinja", "*.txt", "*.model", "model*.safetensors"])
    except Exception as error:
        raise WeightsError(f"{repository} could not be fetched ({type(error).__name__})") from None


def _download_once(repository: str, filename: str, suspect: Path | None) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    # One question first: without a hub, the download itself retries for minutes and hides the cause.
    published = get_hf_file_metadata(hf_hub_url(repository, filename), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    damaged = False
    if suspect:
        with suspect.open("rb") as file:  # a large file's tag is its SHA-256
            damaged = hashlib.file_digest(file, "sha256").hexdigest() != published.etag
    return Path(hf_hub_download(repository, filename, force_download=damaged))
