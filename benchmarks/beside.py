"""A build, a build after one new model and an audit at full size, timed beside another checkout's in one run.

python -m benchmarks.beside CHECKOUT
"""

import argparse
import os
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import PROJECT, Timed, installed, show, timed_process
from benchmarks.synthetic import CASES

_WRITE = (
    "import pathlib, sys; from benchmarks.synthetic import write_benchmark;"
    "write_benchmark(pathlib.Path(sys.argv[1]), int(sys.argv[2]), with_videos=True)"
)


def measure(python: list[str], benchmark: Path, models: int) -> dict[str, Timed]:
    """Each checkout makes its own evidence, as their metrics' signatures may differ. No scoring is timed."""
    timed_process(*python, "-c", _WRITE, benchmark, models)
    command = [*python, "-m", "worldatlas"]
    # Its name sorts first, and so moves every other's.
    newcomer = min(path.name for path in (benchmark / "outputs").iterdir())
    paths = [benchmark / "outputs" / newcomer, *(benchmark / "evidence").rglob(f"{newcomer}.jsonl")]
    time.sleep(2)  # hashes of files written just now are not remembered
    times = {"full build": timed_process(*command, "build", benchmark)}
    times["audit"] = timed_process(*command, "audit", benchmark / "site")
    moved = {path: path.rename(benchmark.parent / f"aside-{number}") for number, path in enumerate(paths)}
    timed_process(*command, "build", benchmark)
    for path, waiting in moved.items():
        waiting.rename(path)
    times["build after one new model"] = timed_process(*command, "build", benchmark)
    shutil.rmtree(benchmark)
    return times


def report(name: str, times: dict[str, Timed], others: dict[str, Timed] | None = None, ratio: str = "") -> None:
    print(name)
    for step, timed in times.items():
        beside = f"; {ratio.format(timed.seconds / others[step].seconds)}" if others else ""
        show(step, f"{timed.seconds:.1f} s, {timed.total_mb:.0f} MB{beside}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--models", type=int, default=23)
    parser.add_argument("--growth", action="store_true", help="also time this checkout at ten times the models")
    arguments = parser.parse_args()
    print(f"{len(os.sched_getaffinity(0))} cores; {arguments.models} models on {CASES:,} cases", flush=True)
    with TemporaryDirectory() as name:
        ours, root = installed(PROJECT, Path(name, "ours")), Path(name, "benchmark")
        report("This checkout", here := measure(ours, root, arguments.models))
        theirs = measure(installed(arguments.checkout, Path(name, "theirs")), root, arguments.models)
        report(str(arguments.checkout), theirs, here, "{:.2f} times as long")
        if arguments.growth:
            report("Ten times the models", measure(ours, root, 10 * arguments.models), here, "{:.1f} times as long")
