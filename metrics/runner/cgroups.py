"""What a container or a batch scheduler lets this process use, on Linux."""

import math
from collections.abc import Iterator
from pathlib import Path

_MEMBERSHIP = Path("/proc/self/cgroup")
_MOUNT = Path("/sys/fs/cgroup")


def core_limit() -> float:
    limits = [math.inf]
    for group in _groups("cpu"):
        version_2 = _numbers(group / "cpu.max")
        version_1 = _numbers(group / "cpu.cfs_quota_us") + _numbers(group / "cpu.cfs_period_us")
        if len(allowance := version_2 or version_1) == 2:  # no quota is written as "max" or -1
            quota, period = allowance
            limits.append(math.ceil(quota / period))
    return min(limits)


def memory_limit() -> float:
    """In bytes."""
    limits = [math.inf]
    for group in _groups("memory"):
        limits += _numbers(group / "memory.max") + _numbers(group / "memory.limit_in_bytes")
    return min(limits)


def _groups(controller: str) -> Iterator[Path]:
    """The folder of this process's group and of each above it, as any of them may hold the limit."""
    for line in _text(_MEMBERSHIP).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):  # version 2 names none
            mount = _MOUNT / controller if controllers else _MOUNT
            group = Path(name.lstrip("/"))
            yield from (mount / level for level in (group, *group.parents))


def _numbers(file: Path) -> list[int]:
    return [int(word) for word in _text(file).split() if word.isdecimal()]


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8")
    except OSError:
        return ""
