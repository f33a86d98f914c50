"""Finding, reading and checking weights. Nothing in a weights file is ever executed."""

import hashlib
import re
from pathlib import Path

import numpy as np
from safetensors import safe_open

from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.networks.catalogue import network_of
from worldatlas.metrics.networks.definition import Network, Weights

_HUB_TIMEOUT_SECONDS = 8


def find(weights: Weights, root: Path) -> Path | None:
    """The file, if it is on this machine already."""
    if weights.is_file:
        path = root / Path(weights.source).expanduser()
        return path if path.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(weights.source, network_of(weights).filename)
    except ValueError:  # not a possible repository name; fetching says so
        return None
    return Path(cached) if isinstance(cached, str) else None


def fetch(weights: Weights) -> Path:
    if weights.is_file:
        raise WeightsError(f"there is no file {weights.source!r}")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    filename = network_of(weights).filename
    try:
        # One quick question first: the download itself retries for minutes, and hides the cause.
        get_hf_file_metadata(hf_hub_url(weights.source, filename), timeout=_HUB_TIMEOUT_SECONDS)
        return Path(hf_hub_download(weights.source, filename))
    except Exception as error:  # the client lets its HTTP library's errors through
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else type(error).__name__
        raise WeightsError(f"{weights.source} could not be fetched ({cause})") from None


def read_tensors(expected: Network, path: Path) -> dict[str, np.ndarray]:
    try:
        names, tensors = (_read_safetensors if path.suffix == ".safetensors" else _read_torch)(path, expected.tensors)
    except Exception as error:  # each format has its own errors, and all mean the same here
        cause = type(error).__name__
        raise WeightsError(f"{path} is cut off, damaged or holds more than tensors ({cause})") from None
    values = sum(tensor.size for tensor in tensors.values())
    fits = expected.count in (None, len(tensors)) and expected.values in (None, values)
    if not tensors or not fits or expected.foreign in names:
        raise WeightsError(f"{path} does not hold {expected.name} weights: its tensors have other names or shapes")
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise WeightsError(f"{path} holds numbers that are not finite")
    return tensors


def tensor_digest(weights: Weights, path: Path) -> str:
    """Of the tensors that are read, so the same weights have one digest in any file format."""
    digest = hashlib.sha256()
    for name, tensor in sorted(read_tensors(network_of(weights), path).items()):
        digest.update(f"{name}{tensor.shape}".encode())
        digest.update(tensor.data)
    expected = network_of(weights)
    if weights.source == expected.repository and not digest.hexdigest().startswith(expected.digest):
        raise WeightsError(f"{path} is not the published {weights.source}; delete it to fetch it again")
    return digest.hexdigest()


def _read_safetensors(path: Path, wanted: str) -> tuple[list[str], dict[str, np.ndarray]]:
    def read(name: str) -> np.ndarray:
        with safe_open(path, "np") as file:  # mapped anew each time, or the file would be in memory beside its copy
            return np.ascontiguousarray(file.get_tensor(name), np.float32)

    with safe_open(path, "np") as file:
        names = file.keys()
    return names, {name: read(name) for name in names if re.fullmatch(wanted, name)}


def _read_torch(path: Path, wanted: str) -> tuple[list[str], dict[str, np.ndarray]]:
    import torch

    stored = torch.load(path, map_location="cpu", weights_only=True)
    named = {str(name): value for name, value in (stored.items() if isinstance(stored, dict) else enumerate(stored))}
    return list(named), {
        name: value.detach().float().contiguous().numpy() for name, value in named.items() if re.fullmatch(wanted, name)
    }
