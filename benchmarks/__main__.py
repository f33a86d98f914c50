"""make bench: every figure of docs/en/scale.md, and whether each target is met."""

import argparse
import compileall
import os
import time
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from benchmarks.measuring import PROJECT, Options

SECTIONS = {
    "references": "references:run",
    "default_run": "default_run:run",
    "start_up": "start_up:run",
    "rollout": "rollout:run",
    "clip_sizes": "clip_sizes:run",
    "commands": "commands:run",
    "costs": "costs:run",
    "optional_metrics": "optional_metrics:run",
}
ONLY_BY_NAME = {
    "distributed": "distributed:run",
    "size": "size:full_size",
    "three_seeds": "size:three_seeds",
    "growth": "size:growth",
}


def main() -> None:
    known = SECTIONS | ONLY_BY_NAME
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"by default {', '.join(SECTIONS)}; or {', '.join(ONLY_BY_NAME)}")
    parser.add_argument(
        "--clips", type=Path, action="append", default=[], help="a benchmark folder with videos to time; repeatable"
    )
    parser.add_argument("--baseline", default="ec44802", help="the commit that default_run is compared with")
    parser.add_argument("--style-size", type=int, default=128, help="the size of VGG19's pictures")
    parser.add_argument("--quick", action="store_true", help="tiny inputs, which show only that the sections run")
    arguments = vars(parser.parse_args())
    names = arguments.pop("sections") or SECTIONS
    if unknown := set(names) - known.keys():
        parser.error(f"unknown section {unknown.pop()}")

    # As users run it: on all cores, and with the bytecode that an installation has.
    for variable in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.pop(variable, None)
    for package in ("worldatlas", "metrics", "site_builder"):
        compileall.compile_dir(PROJECT / package, quiet=1)
    print(f"{len(os.sched_getaffinity(0))} cores, with a load of {os.getloadavg()[0]:.1f}")
    if arguments["quick"]:
        print("With --quick, the figures and their verdicts mean nothing.")
    for name in names:
        print(f"\n== {name}", flush=True)
        start = time.perf_counter()
        with TemporaryDirectory() as folder:
            resolve_name(f"benchmarks.{known[name]}")(Path(folder), Options(**arguments))
        print(f"  ({time.perf_counter() - start:.0f} s)")


if __name__ == "__main__":
    main()
