"""One process, merged shards and a Dask cluster that loses a worker must give one leaderboard."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from distributed import Client, LocalCluster

from benchmarks.inputs import benchmark_of, rendered_clip
from benchmarks.measuring import COMMAND, Options, show, timed


@contextmanager
def local_cluster() -> Iterator[Client]:
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings, scheduler_kwargs={"dashboard": False}) as cluster, Client(cluster) as client:
        yield client


def evaluate_losing_a_worker(benchmark: Path, client: Client) -> None:
    """Kills a worker once the first video is in the journal."""
    process = subprocess.Popen([*COMMAND, "evaluate", str(benchmark), "--scheduler", client.scheduler.address])
    victim = next(iter(client.run(os.getpid).values()))
    while not any(path.stat().st_size for path in benchmark.glob("evidence/.work/*.journal")):
        if process.poll() is not None:
            raise RuntimeError("the run ended before a worker could be killed")
        time.sleep(0.01)
    os.kill(victim, signal.SIGKILL)
    if process.wait():
        raise RuntimeError("the run failed")


def run(folder: Path, _options: Options) -> None:
    clips = [rendered_clip(folder, number, 24, 320, 176) for number in range(12)]
    blank = benchmark_of(folder / "blank", clips, "metrics: {style_consistency: false}\n")

    def copy(name: str) -> Path:
        return shutil.copytree(blank, folder / name)

    def leaderboard(benchmark: Path) -> bytes:
        (benchmark / "outputs").rename(benchmark / "away")  # or the build would score what is missing
        timed("build", benchmark)
        return (benchmark / "site" / "data" / "leaderboard.json").read_bytes()

    timed("evaluate", alone := copy("alone"), "--workers", 1)
    expected = leaderboard(alone)
    for shard in "123":
        timed("evaluate", copy(shard), "--shard", f"{shard}/3")
    for order in ("123", "312"):
        timed("merge", merged := copy(order), *(folder / shard for shard in order))
        show(f"three shards merged as {order}", "identical" if leaderboard(merged) == expected else "DIFFERENT")
    with local_cluster() as client:
        evaluate_losing_a_worker(clustered := copy("cluster"), client)
    show("two Dask workers, one killed", "identical" if leaderboard(clustered) == expected else "DIFFERENT")
