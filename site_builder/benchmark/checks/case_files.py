"""Inputs, references, poses and actions that are missing, cannot be read, or do not go together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from math import ceil
from pathlib import Path

from tqdm import tqdm

from worldatlas.metrics.errors import VideoError, collecting
from worldatlas.metrics.surface.evidence import Hashes
from worldatlas.metrics.surface.media import check_count, open_image, open_video
from worldatlas.metrics.surface.model import FILE_FIELDS, Case, parse_frames_per_action, read_actions, read_poses
from worldatlas.site_builder.benchmark.folder import Benchmark

# Tracking a reference takes seconds. A wrong convention, the usual slip, shows in any few cases that share it.
_MOST_TRACKED = 8
_progress = partial(tqdm, unit="file", delay=2, leave=False, disable=None)


def case_file_faults(benchmark: Benchmark) -> list[str]:
    root, faults, comparable = benchmark.root, list[str](), []
    present: dict[str, set[Path]] = defaultdict(set)
    for case in benchmark.cases:
        for column in filter(case.column, FILE_FIELDS):
            path = root / case.column(column)
            try:
                path.stat()
                present[column].add(path)
            except FileNotFoundError:
                faults.append(f"{path}: the {column} of case {case.sample_id} is missing")
            except OSError as error:
                faults.append(f"{path}: {error.strerror}")
        if root / case.actions in present["actions"]:
            with collecting(faults):
                read_actions(root / case.actions, parse_frames_per_action(case.column("frames_per_action")))
        if root / case.camera_poses in present["camera_poses"]:
            with collecting(faults):
                read_poses(root / case.camera_poses, case.column("pose_convention"))
                comparable += [case] if case.reference_video else []
    faults += _unreadable(present, benchmark.evidence.hashes)
    if comparable:
        from worldatlas.metrics.surface.scoring import misfit  # slow to import

        faults += filter(None, (misfit(case, root) for case in _progress(_to_track(comparable), "Tracking")))
    return list(dict.fromkeys(faults))


def tracking_note(cases: Sequence[Case]) -> Iterator[str]:
    comparable = [case for case in cases if case.camera_poses and case.reference_video]
    if (tracked := len(_to_track(comparable))) < len(comparable):
        yield f"Poses were compared with the reference video in {tracked} of {len(comparable)} cases, spread evenly."


def _unreadable(present: dict[str, set[Path]], hashes: Hashes) -> list[str]:
    """What was found is remembered with the files' digests, so that an unchanged file is opened once."""
    release = version("worldatlas")

    def fault(path: Path, kind: str) -> str:
        try:
            cause = hashes.of(path, partial(_opening_fault, kind), f"{kind} fault {release}")
        except OSError as error:
            cause = str(error.strerror)
        return cause and f"{path}: {cause}"

    images, videos = sorted(present["input_image"]), sorted(present["input_video"] | present["reference_video"])
    with ThreadPoolExecutor() as threads:
        faults = list(_progress(threads.map(partial(fault, kind="image"), images), "Opening images", len(images)))
    faults += [fault(path, "video") for path in _progress(videos, "Opening videos")]
    hashes.save()
    return list(filter(None, faults))


def _opening_fault(kind: str, path: Path) -> str:
    try:
        if kind == "video":
            # Opening reads every packet, which shows a cut. Damage within a frame shows only when it is scored.
            check_count(open_video(path).count)
        else:
            with open_image(path) as image:
                image.draft("RGB", (64, 64))  # a JPEG then decodes at an eighth of its size
                image.load()
    except VideoError as error:
        return str(error)
    return ""


def _to_track(cases: Sequence[Case]) -> list[Case]:
    """A few of each kind of pose file."""
    kinds = defaultdict(list)
    for case in cases:
        kinds[case.suite, case.column("pose_convention"), Path(case.camera_poses).suffix].append(case)
    return [case for kind in kinds.values() for case in kind[:: ceil(len(kind) / _MOST_TRACKED)]]
