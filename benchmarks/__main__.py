import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import calls, costs, memory, overheads, scoring, size, spreading

SECTIONS = {
    "scoring": scoring.compare,
    "one_clip": calls.one_clip,
    "repeated_call": calls.repeated_call,
    "rollout": overheads.rollout,
    "poses": overheads.poses,
    "costs": costs.run,
    "memory": memory.run,
    "spreading": spreading.run,
    "size": size.full_size,
    "three_seeds": size.three_seeds,
    "growth": size.growth,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make bench ARGS=")
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all")
    parser.add_argument(
        "--clips", type=Path, help="a benchmark folder whose videos are timed, in the sections that they suit"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - SECTIONS.keys():
        parser.error(f"unknown section {unknown.pop()}")
    print(f"{os.cpu_count()} cores")
    for name in arguments.sections or SECTIONS:
        print(f"\n== {name}", flush=True)
        with TemporaryDirectory() as folder:
            SECTIONS[name](Path(folder), arguments.clips)
