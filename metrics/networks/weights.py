"""Finding, fetching, reading and checking weights. Nothing in a weights file is ever executed."""

import hashlib
import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.networks.catalogue import CLIP, Network, Weights, network_of

_CLIP_CONFIG = "open_clip_config.json"
_FOLDER_FILES = ["*.json", "*.jinja", "*.txt", "*.model", "model*.safetensors"]
_Stored = tuple[list[str], Callable[[str], Any]]
"""The names in a file, and a function that reads one tensor, as NumPy's or as torch's."""

_PAUSES = (1, 4)
"""Seconds before each further attempt, where the hub does not say."""
_LONGEST_PAUSE = 60
_BUSY_STATUSES = (408, 429, 500, 502, 503, 504)
# By name, as the client's HTTP library differs between its versions.
_BROKEN_REPLIES = ("ReadTimeout", "ReadError", "RemoteProtocolError")


def find(weights: Weights, root: Path) -> Path | None:
    """The file, if it is on this machine already. For a whole folder, that is the first file of its weights."""
    path = root / os.path.expanduser(weights.source)  # noqa: PTH111 (pathlib's raises for an unknown user)
    if network_of(weights).whole_folder:
        is_local = weights.is_file or path.is_dir()
        config = path / "config.json" if is_local else _in_hub_cache(weights.source, "config.json")
        return min(_shards(config.parent), default=None) if config else None
    if weights.is_file:
        return path if path.is_file() else None
    return _in_hub_cache(weights.source, network_of(weights).filename)


def fetch(weights: Weights, suspect: Path | None = None) -> Path:
    """`suspect` is a cached copy that was refused. It is downloaded again if it differs from the hub's."""
    network = network_of(weights)
    if network.whole_folder:
        return _fetch_folder(weights)
    if weights.is_file:
        raise WeightsError(f"there is no file {weights.source!r}")
    if network.repository == CLIP and weights.source != CLIP:
        with suppress(WeightsError):  # check_activation says so, if the file is needed
            _download(weights.source, _CLIP_CONFIG)
    return _download(weights.source, network.filename, suspect)


def _fetch_folder(weights: Weights) -> Path:
    """Downloads what transformers loads a model from, without the copies of its weights in other formats."""
    if not weights.is_file:
        from huggingface_hub import snapshot_download

        if not find_spec("transformers"):  # said before gigabytes are downloaded
            raise WeightsError(f"{weights.source} needs transformers, which the extra `judge` installs")
        _download(weights.source, "config.json")  # this says why, if the hub cannot be reached
        try:
            snapshot_download(weights.source, allow_patterns=_FOLDER_FILES)
        except Exception as error:
            raise WeightsError(f"{weights.source} could not be fetched ({type(error).__name__})") from None
        if path := find(weights, Path()):
            return path
    raise WeightsError(f"{weights.source!r} holds no model*.safetensors")


def _shards(folder: Path) -> list[Path]:
    return sorted(folder.glob("model*.safetensors"))


def digested_files(weights: Weights, path: Path) -> list[Path]:
    """All that `tensor_digest` reads, given the file that `find` gave."""
    return [path.with_name("config.json"), *_shards(path.parent)] if network_of(weights).whole_folder else [path]


def _folder_digest(config: Path, *shards: Path) -> str:
    digest = hashlib.sha256()
    if (numbered := re.search(r"-of-(\d+)", shards[0].name)) and int(numbered[1]) != len(shards):
        raise WeightsError(f"{config.parent} has {len(shards)} of its {int(numbered[1])} files of weights")
    try:
        for path in (config, *shards):
            if path in shards:
                _open_safetensors(path)
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    except (OSError, SafetensorError):
        raise WeightsError(f"{path} is missing, cut off or damaged") from None
    return digest.hexdigest()


def read_tensors(network: Network, path: Path) -> dict[str, np.ndarray]:
    """The tensors that the network reads, with floats of any width as float32.

    A file in the hub's cache is mapped, which takes no time and lets workers share it. Any other is copied, as its
    owner may write to it during a run.
    """
    from huggingface_hub.constants import HF_HUB_CACHE

    return dict(_each_tensor(network, path, mapped=path.is_relative_to(HF_HUB_CACHE)))


def _each_tensor(network: Network, path: Path, mapped: bool = False) -> Iterator[tuple[str, np.ndarray]]:
    """Yields them in order of name, so that a digest never holds them all. Whether they fit is checked last."""
    try:
        path.open("rb").close()
    except OSError as error:
        raise WeightsError(f"{path}: {error.strerror}") from None
    values = 0
    try:
        names, read = _open(path, mapped)
        wanted = sorted(name for name in names if re.fullmatch(network.tensors, name))
        for name in wanted:
            tensor = _as_array(read(name))
            values += tensor.size
            yield name, tensor
    except ImportError:
        raise
    except Exception as error:  # each format has its own errors
        if isinstance(error, MemoryError) or "allocate memory" in str(error):
            raise WeightsError(f"there is not enough memory to read {path}") from None
        raise WeightsError(f"{path} is cut off, damaged or holds more than tensors ({type(error).__name__})") from None
    fits = network.count in (None, len(wanted)) and network.values in (None, values)
    if not wanted or not fits or network.foreign in names:
        raise WeightsError(f"{path} does not hold {network.name} weights: its tensors have other names or shapes")


def tensor_digest(weights: Weights, path: Path) -> str:
    """The digest covers only the tensors that are read, so the same weights have one digest in any file format."""
    network, digest = network_of(weights), hashlib.sha256()
    if network.whole_folder:
        return _folder_digest(*digested_files(weights, path))
    for name, tensor in _each_tensor(network, path):
        if not np.isfinite(tensor).all():
            raise WeightsError(f"{path} holds numbers that are not finite")
        digest.update(f"{name}{tensor.shape}".encode())
        digest.update(tensor.data)
    if weights.source == network.repository and not digest.hexdigest().startswith(network.digest):
        raise WeightsError(f"{path} is not the published {weights.source}")
    return digest.hexdigest()


def check_activation(weights: Weights, path: Path, digest: str) -> None:
    """CLIP runs with QuickGELU here. One trained with plain GELU has the same tensors, and would run wrongly."""
    network = network_of(weights)
    if network.repository != CLIP or digest.startswith(network.digest):
        return
    try:
        quick_gelu = json.loads(path.with_name(_CLIP_CONFIG).read_bytes())["model_cfg"]["quick_gelu"]
    except (OSError, ValueError, LookupError, TypeError):
        quick_gelu = False
    if quick_gelu is not True:
        raise WeightsError(
            f"{path} is not OpenAI's CLIP, and only checkpoints trained with QuickGELU run rightly; if this is one, "
            f'put {_CLIP_CONFIG} beside it, with {{"model_cfg": {{"quick_gelu": true}}}}'
        )


def _open(path: Path, mapped: bool) -> _Stored:
    is_safetensors = path.suffix.lower() == ".safetensors"
    if is_safetensors and not mapped:  # torch is slow to import, and a digest can do without it
        return _open_safetensors(path)
    import torch
    from safetensors.torch import load_file

    stored = load_file(path) if is_safetensors else torch.load(path, map_location="cpu", weights_only=True)
    items = stored.items() if isinstance(stored, dict) else enumerate(stored)
    named = {str(name): value for name, value in items}
    return list(named), named.__getitem__


def _open_safetensors(path: Path) -> _Stored:
    with safe_open(path, "np") as file:
        names = file.keys()
        types = {name: file.get_slice(name).get_dtype() for name in names}

    def read(name: str) -> Any:
        needs_torch = types[name].startswith(("BF16", "F8"))  # NumPy has no such numbers
        # Mapped anew each time, or the whole file would be in memory beside its copy.
        with safe_open(path, "pt" if needs_torch else "np") as file:
            return file.get_tensor(name)

    return names, read


def _as_array(tensor: Any) -> np.ndarray:
    if not isinstance(tensor, np.ndarray):
        tensor = (tensor.float() if tensor.is_floating_point() else tensor).detach().numpy()
    return np.asarray(tensor, np.float32 if tensor.dtype.kind == "f" else None, order="C")


def _in_hub_cache(repository: str, filename: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(repository, filename)
    except ValueError:  # not a possible repository name; downloading says so
        return None
    return Path(found) if isinstance(found, str) else None


def _download(repository: str, filename: str, suspect: Path | None = None) -> Path:
    """A hub that is busy is asked again; one that refuses or is not there is not.

    `suspect` is the cached copy, if there is reason to doubt it.
    """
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


def _download_once(repository: str, filename: str, suspect: Path | None) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    # One question first: without a hub, the download itself retries for minutes and hides the cause.
    published = get_hf_file_metadata(hf_hub_url(repository, filename), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    damaged = False
    if suspect:
        with suspect.open("rb") as file:  # a large file's tag is its SHA-256
            damaged = hashlib.file_digest(file, "sha256").hexdigest() != published.etag
    return Path(hf_hub_download(repository, filename, force_download=damaged))
