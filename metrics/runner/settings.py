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
        memory = min(psutil.virtual_memory().total, _cgroup_memory())
        return max(1, int(min(cores, _cgroup_cores(), memory // _WORKER_BYTES)))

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


def _cgroup_cores() -> float:
    """How many cores a container or a batch scheduler lets this process use, on Linux."""
    limits = [math.inf]
    for group in _cgroups("cpu"):
        version_2 = _numbers(group / "cpu.max")
        version_1 = _numbers(group / "cpu.cfs_quota_us") + _numbers(group / "cpu.cfs_period_us")
        if len(allowance := version_2 or version_1) == 2:  # no quota is written as "max" or -1
            quota, period = allowance
            limits.append(math.ceil(quota / period))
    return min(limits)


def _cgroup_memory() -> float:
    """How many bytes of memory a container or a batch scheduler lets this process use, on Linux."""
    limits = [math.inf]
    for group in _cgroups("memory"):
        limits += _numbers(group / "memory.max") + _numbers(group / "memory.limit_in_bytes")
    return min(limits)


def _cgroups(controller: str) -> Iterator[Path]:
    """The folder of this process's group and of each above it, as any of them may hold the limit."""
    for line in _text(_CGROUP_MEMBERSHIP).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):  # version 2 names none
            mount = _CGROUP_MOUNT / controller if controllers else _CGROUP_MOUNT
            group = Path(name.lstrip("/"))
            yield from (mount / level for level in (group, *group.parents))


def _numbers(file: Path) -> list[int]:
    return [int(word) for word in _text(file).split() if word.isdecimal()]


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8")
    except OSError:
        return ""
