"""Turning weights into a function from a batch of inputs to a batch of vectors."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import torch

from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.networks.catalogue import Network
from worldatlas.metrics.networks.torch_state import plain_torch
from worldatlas.metrics.networks.weights import read_tensors


@cache
def load(network: Network, path: Path, _digest: str, device: str) -> Callable[[np.ndarray], np.ndarray]:
    stored = {} if network.whole_folder else read_tensors(network, path)
    tensors = {name: torch.from_numpy(values).to(device) for name, values in stored.items()}
    del stored  # on a GPU, this frees the copies in main memory
    try:
        with plain_torch():
            build = resolve_name(network.build) if isinstance(network.build, str) else network.build
            forward = build(path.parent if network.whole_folder else tensors, device)
    except KeyError as error:
        raise WeightsError(f"{path} does not hold {network.name} weights: it lacks {error}") from None
    except RuntimeError as error:
        if "loading state_dict" not in str(error):  # the device's fault, or the code's
            raise
        cause = str(error).splitlines()[-1].strip()
        raise WeightsError(f"{path} does not hold {network.name} weights: {cause}") from None

    def run(batch: np.ndarray) -> np.ndarray:
        with plain_torch(), torch.inference_mode():
            found = forward(batch)
        if found.shape[:1] != batch.shape[:1]:
            raise ValueError(f"{network.name} gave the shape {tuple(found.shape)} for a batch of {len(batch)}")
        return found.cpu().numpy()

    return run


def gpus() -> list[str]:
    return [f"cuda:{index}" for index in range(torch.cuda.device_count())] if torch.cuda.is_available() else []


def missing_kernels(device: str) -> str | None:
    """Why this build of torch cannot run on the GPU, if that is so."""
    built_for = torch.cuda.get_arch_list()
    if not any(target.startswith("sm_") for target in built_for):  # not NVIDIA's
        return None
    capability = torch.cuda.get_device_capability(device)
    for target in built_for:
        kind, _, number = target.partition("_")
        version = divmod(int(number.rstrip("af")), 10)
        # A binary serves later GPUs of its generation; compute_ code is compiled anew for any later one.
        if version <= capability and (kind == "compute" or version[0] == capability[0]):
            return None
    return (
        f"torch {torch.__version__} has no kernels for {device} ({torch.cuda.get_device_name(device)}, "
        f"sm_{capability[0]}{capability[1]}), only for {', '.join(built_for)}"
    )
