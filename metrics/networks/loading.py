"""Turning weights into a function from a batch of inputs to a batch of vectors."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import torch

from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.networks.definition import Network
from worldatlas.metrics.networks.weights import read_tensors


@cache
def load(network: Network, path: Path, _digest: str, device: str) -> Callable[[np.ndarray], np.ndarray]:
    if device != "cpu":
        # TF32 keeps ten bits of each number, which would move scores past their tolerances.
        torch.backends.cuda.matmul.fp32_precision = "ieee"
        torch.backends.cudnn.conv.fp32_precision = "ieee"  # type: ignore[attr-defined]
    tensors = {name: torch.from_numpy(values).to(device) for name, values in read_tensors(network, path).items()}
    build = resolve_name(network.build) if isinstance(network.build, str) else network.build
    try:
        forward = build(tensors, device)
    except (KeyError, RuntimeError) as error:
        raise WeightsError(f"{path} does not hold {network.name} weights: {str(error).splitlines()[0]}") from None

    @torch.inference_mode()
    def run(batch: np.ndarray) -> np.ndarray:
        return forward(batch).cpu().numpy()

    return run


def gpus() -> list[str]:
    return [f"cuda:{index}" for index in range(torch.cuda.device_count())] if torch.cuda.is_available() else []
