"""How a run uses the hardware. None of it can change a score."""

import ctypes
import logging
import math
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from worldatlas.metrics.errors import InputError

_WORKER_BYTES = 2 << 30
_CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUP_MOUNT = Path("/sys/fs/cgroup")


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
        for allowance in _cgroup_limits("cpu", ["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            if len(allowance) == 2:  # no quota is written as "max" or -1
                quota, period = allowance
                cores = min(cores, math.ceil(quota / period))
        memory = psutil.virtual_memory().total
        for limits in _cgroup_limits("memory", ["memory.max", "memory.limit_in_bytes"]):
            memory = min([memory, *limits])
        return max(1, min(cores, memory // _WORKER_BYTES))

    def gpus(self) -> list[str]:
        """The GPUs to use. One that torch cannot run on is an error if it was asked for, and else is left out."""
        if self.device == "cpu" or (self.device == "auto" and not may_have_gpus()):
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


def may_have_gpus() -> bool:
    """Asking torch means importing it, which takes seconds, so first look for AMD's and NVIDIA's drivers."""
    if "torch" in sys.modules or Path("/dev/kfd").exists():
        return True
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _cgroup_limits(controller: str, file_names: list[str]) -> Iterator[list[int]]:
    """The numbers in these files, where a container or a batch scheduler limits this process, on Linux.

    There is a list for its group and for each above it, as any may hold the limit. A group has one version's files.
    """
    for line in _text(_CGROUP_MEMBERSHIP).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):  # version 2 names none
            mount = _CGROUP_MOUNT / controller if controllers else _CGROUP_MOUNT
            own_group = Path(path.lstrip("/"))
            for group in (own_group, *own_group.parents):
                words = [word for name in file_names for word in _text(mount / group / name).split()]
                yield [int(word) for word in words if word.isdecimal()]


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8")
    except OSError:
        return ""
