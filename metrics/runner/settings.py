"""How a run uses the hardware. None of it can change a score."""

import os
from dataclasses import dataclass

from worldatlas.metrics.errors import InputError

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
        return max(1, min(cores, psutil.virtual_memory().total // _WORKER_BYTES))

    def gpus(self) -> list[str]:
        if self.device == "cpu":
            return []
        from worldatlas.metrics.networks.loading import gpus

        present = gpus()
        chosen = present if self.device in ("auto", "cuda") else self.device.split(",")
        if self.device != "auto" and not (chosen and set(chosen) <= set(present)):
            raise InputError(f"--device {self.device}: this machine has only {', '.join(['cpu', *present])}")
        return chosen
