"""How a run uses the hardware. None of it can change a score."""

import ctypes
import logging
import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.runner import cgroups

_WORKER_BYTES = 2 << 30


@dataclass(frozen=True)
class Settings:
    workers: int | None = None
    device: str = "auto"
    timeout: float = 1800
    """Seconds for one video."""
    scheduler: str | None = None

    def worker_count(self) -> int:
        if self.workers:
            return self.workers
        import psutil

        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        memory = min(psutil.virtual_memory().total, cgroups.memory_limit())
        return max(1, int(min(cores, cgroups.core_limit(), memory // _WORKER_BYTES)))

    def gpus(self) -> list[str]:
        """Those to use. One that torch cannot run on is an error if it was asked for, and else is left out."""
        if self.device == "cpu" or (self.device == "auto" and not _may_have_gpus()):
            return []
        from worldatlas.metrics.networks.loading import gpus, missing_kernels

        present = gpus()
        named = self.device not in ("auto", "cuda")
        chosen = [name.strip() for name in self.device.split(",")] if named else present
        if self.device != "auto" and not (chosen and set(chosen) <= set(present)):
            raise InputError(f"--device {self.device}: this machine has only {', '.join(['cpu', *present])}")
        problems = {device: problem for device in chosen if (problem := missing_kernels(device))}
        usable = [device for device in chosen if device not in problems]
        if problems and (named or (self.device == "cuda" and not usable)):
            raise InputError(*(f"--device {self.device}: {problem}" for problem in problems.values()))
        for problem in problems.values():
            warn_once(f"{problem}; it is not used")
        return usable


@cache
def warn_once(message: str) -> None:
    logging.getLogger("worldatlas").warning("warning: %s", message)


def _may_have_gpus() -> bool:
    """Asking torch means importing it, which takes seconds, so first look for AMD's and NVIDIA's drivers."""
    if "torch" in sys.modules or Path("/dev/kfd").exists():
        return True
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
