"""Timing fresh processes, and printing figures and targets."""

import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import psutil

PROJECT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "worldatlas"]


class Options(NamedTuple):
    """What every section is given, beside a folder to work in."""

    clips: list[Path]
    """Benchmark folders with real videos."""
    baseline: str
    """The commit that the default run is compared with."""
    style_size: int
    quick: bool
    """Tiny inputs, which show only that a section runs."""


class Timed(NamedTuple):
    seconds: float
    largest_mb: float
    """The peak resident memory of its largest process."""
    total_mb: float
    output: str


def timed(*arguments: object) -> Timed:
    return timed_process(*COMMAND, *arguments)


def timed_process(*command: object) -> Timed:
    """From its launch to its exit."""
    largest, total, finished = [0], [0], threading.Event()

    def watch_memory() -> None:
        while not finished.wait(0.1):
            with suppress(psutil.Error, OSError):
                family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
                total.append(sum(member.memory_info().rss for member in family))
                largest.append(max(map(peak_bytes, family)))

    with TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, cwd=PROJECT)
        threading.Thread(target=watch_memory, daemon=True).start()
        process.wait()
        seconds = time.perf_counter() - start
        finished.set()
        log.seek(0)
        output = log.read()
    if process.returncode:
        raise subprocess.SubprocessError(output[-2000:])
    return Timed(seconds, max(largest) / 1e6, max(total) / 1e6, output)


def peak_bytes(process: psutil.Process) -> int:
    """Linux's own high-water mark, which a short peak between two looks cannot escape."""
    found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return 1024 * int(found[1]) if found else 0


def apart(work: Callable, *arguments: object) -> Any:
    """In a process of its own, so that thread settings and memory do not carry over."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def installed(checkout: Path, folder: Path) -> list[str]:
    """A command that runs Python with this checkout as `worldatlas`, on the libraries that are installed here."""
    package = folder / "worldatlas"
    shutil.copytree(checkout / "worldatlas", package)
    for name in ("metrics", "site_builder", "docs"):
        shutil.copytree(checkout / name, package / name)
    shutil.copy(checkout / "mkdocs.yml", package)
    shutil.copytree(checkout / "benchmarks", folder / "benchmarks")
    python = ["env", f"PYTHONPATH={folder}", sys.executable, "-P"]
    timed_process(*python, "-m", "compileall", "-q", folder)
    return python


def show(label: str, figure: str) -> None:
    print(f"  {label:66} {figure}", flush=True)


def target(
    label: str, value: float, *, at_least: float | None = None, at_most: float | None = None, unit: str = "x"
) -> None:
    """A figure, with whether it keeps the one bound that is given."""
    if at_least is not None:
        is_met, bound = value >= at_least, f"at least {at_least:g}{unit}"
    else:
        is_met, bound = value <= at_most, f"at most {at_most:g}{unit}"
    show(label, f"{value:.2f}{unit} ({bound}: {'met' if is_met else 'MISSED'})")
