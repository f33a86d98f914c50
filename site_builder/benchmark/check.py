"""What is probably wrong with a benchmark, found without loading any model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from difflib import get_close_matches
from functools import partial
from importlib.metadata import version
from math import ceil
from os.path import isfile
from pathlib import Path

from tqdm import tqdm

from worldatlas.metrics.errors import InputError, VideoError, collecting, nearest, some
from worldatlas.metrics.surface.evidence import VIDEO_KEY, VideoId, video_table
from worldatlas.metrics.surface.media import check_count, open_image, open_video
from worldatlas.metrics.surface.model import (
    FILE_FIELDS,
    STANDARD_TAGS,
    Case,
    parse_frames_per_action,
    read_actions,
    read_poses,
)
from worldatlas.site_builder.benchmark.cases import case_warnings
from worldatlas.site_builder.benchmark.columns import column_name
from worldatlas.site_builder.benchmark.config import Config
from worldatlas.site_builder.benchmark.folder import REMOVED_FILE, Benchmark
from worldatlas.site_builder.benchmark.near_misses import near_misses
from worldatlas.site_builder.benchmark.outputs import Outputs
from worldatlas.site_builder.benchmark.prompt_readings import camera_readings, unchecked_prompts
from worldatlas.site_builder.benchmark.versions import ranks_lost_to_new_cases

# Tracking a reference takes seconds. A wrong convention, the usual slip, shows in any few cases that share it.
_MOST_TRACKED = 8
_RELEASE = version("worldatlas")
_progress = partial(tqdm, unit="file", delay=2, leave=False, disable=None)


def findings(benchmark: Benchmark) -> list[str]:
    """Every problem and warning, as `check` counts them."""
    missing = missing_videos(benchmark.outputs, benchmark.suites, benchmark.config)
    found = [*benchmark.problems, *scoring_warnings(benchmark), *missing, *case_file_faults(benchmark)]
    with collecting(found):
        benchmark.cards()
    return found


def information(benchmark: Benchmark, every_prompt: bool = False) -> Iterator[str]:
    """What `check` shows besides, and does not count."""
    yield from camera_readings(benchmark.cases, every_prompt)
    yield from unchecked_prompts(benchmark)
    comparable = [case for case in benchmark.cases if case.camera_poses and case.reference_video]
    if (tracked := len(_to_track(comparable))) < len(comparable):
        yield f"Poses were compared with the reference video in {tracked} of {len(comparable)} cases, spread evenly."
    if removed := sorted(benchmark.removed):
        yield f"{REMOVED_FILE} keeps these off the site, with any videos they have: {some(removed, 20)}"


def scoring_warnings(benchmark: Benchmark) -> list[str]:
    """The warnings that every scoring run prints too, as their causes would otherwise pass unnoticed."""
    return [
        *near_misses(benchmark.root),
        *case_warnings(benchmark.cases),
        *benchmark.outputs.warnings,
        *stray_videos(benchmark.outputs, benchmark.suites),
        *lookalike_ids(benchmark),
        *unknown_names(benchmark),
        *unmatched_vetoes(benchmark),
        *video_warnings(benchmark),
        *ranks_lost_to_new_cases(benchmark.evidence, benchmark.config),
        *unmatched_ratings(benchmark),
        *vote_warnings(benchmark),
    ]


def unmatched_vetoes(benchmark: Benchmark) -> Iterator[str]:
    """A veto that matches nothing protects nothing."""
    for number, veto in enumerate(benchmark.manifest.vetoes, 1):
        suites = [suite for suite in benchmark.suites if veto.suite in (None, suite)]
        known = {
            "suite": set(benchmark.suites),
            "sample_id": {case.sample_id for suite in suites for case in benchmark.suites[suite]},
            "metric": {metric.id for metric in benchmark.metrics},
            "model": {model for suite in suites for model in benchmark.evidence.models(suite)},
        }
        for field, names in known.items():
            name = getattr(veto, field)
            if name is not None and name not in names:
                hint = "".join(f"; did you mean {close!r}?" for close in get_close_matches(name, names, n=1))
                yield f"curated manifest: veto {number} matches nothing, as there is no {field} {name!r}{hint}"
                break


def lookalike_ids(benchmark: Benchmark) -> Iterator[str]:
    groups = {f"suite {suite}: ids": [case.stem for case in cases] for suite, cases in benchmark.suites.items()}
    groups["suites"] = sorted(benchmark.suite_names)
    groups["models"] = sorted({*benchmark.outputs.strays, *(summary.model for summary in benchmark.summaries)})
    for tag in benchmark.config.filters:  # each spelling would be a slice of its own
        groups[f"{tag}s"] = sorted({str(case.column(tag)) for case in benchmark.cases})
    for what, names in groups.items():
        folded = defaultdict(list)
        for name in names:
            folded[name.casefold()].append(name)
        yield from (f"{what} differ only by case: {some(alike)}" for alike in folded.values() if len(alike) > 1)


def unknown_names(benchmark: Benchmark) -> Iterator[str]:
    summaries, known, config = benchmark.summaries, benchmark.registry.classes, benchmark.config
    for metric in sorted({summary.metric for summary in summaries} - known.keys()):
        if close := get_close_matches(metric, known, n=1, cutoff=0.88):
            yield f"historical: {metric!r} gets a column of its own; did you mean {close[0]!r}?"
    stored = {model for _, model in benchmark.evidence.suites_and_models()}
    models = {*benchmark.outputs.strays, *config.video_patterns, *stored, *(summary.model for summary in summaries)}
    columns = {*Case.model_fields, *STANDARD_TAGS, *(tag for case in benchmark.cases for tag in case.tags)}
    rated = (question for rating in benchmark.ratings for question in rating.answers)
    questions = {*rated, *(vote.question for vote in benchmark.votes), *config.study.questions}
    named: dict[str, tuple[Iterable[str], set[str]]] = {
        "suite": (config.suites, benchmark.suite_names),
        "model": (config.models, models),
        "column": ([*config.filters, *config.titles.tags, *config.titles.values], columns),
        "question": (config.titles.questions, set(map(column_name, questions))),
    }
    for tag in columns & config.titles.values.keys():
        named[f"{tag} called"] = config.titles.values[tag], {str(case.column(tag) or "") for case in benchmark.cases}
    for what, (names, present) in named.items():
        for name in sorted({*names} - present):
            yield f"benchmark.yml: there is no {what} {name!r}; {nearest(name, present)}"


def unmatched_ratings(benchmark: Benchmark) -> Iterator[str]:
    """A rating counts only if it is of videos that the model has, all in one suite."""
    if not benchmark.ratings:
        return
    videos, left_out = defaultdict(list), defaultdict(list)
    for suite, model, sample_id, seed in video_table(benchmark.evidence).select(VIDEO_KEY).rows():
        videos[model, sample_id].append((suite, seed))
    for rating in benchmark.ratings:
        of_case = videos[rating.model, rating.sample_id]
        suites = {suite for suite, seed in of_case if rating.suite in (None, suite) and rating.seed in (None, seed)}
        if len(suites) != 1:
            left_out["need a column named suite" if suites else "match no video"].append(rating)
    for cause, (first, *others) in left_out.items():
        video = f"{first.suite + '/' if first.suite else ''}{VideoId(first.sample_id, first.seed)}"
        yield f"ratings: {1 + len(others)} row(s) {cause}, and are left out, such as {first.model} on {video}"


def vote_warnings(benchmark: Benchmark) -> Iterator[str]:
    if not (votes := benchmark.votes):
        return
    evidence = benchmark.evidence
    counted = set(benchmark.votes_between(evidence.suites_and_models()))
    if unknown := [vote for vote in votes if vote not in counted]:
        first = f"{' against '.join(unknown[0].models)} on {unknown[0].sample_id}"
        yield f"votes: {len(unknown)} name a model or a case that is not here, and are left out, such as {first}"
    if twice := [vote for vote, count in Counter(votes).items() if count > 1 and not vote.videos]:
        yield f"votes: {len(twice)} row(s) are repeated, and count each time, such as one on {twice[0].sample_id}"
    seen = {(vote.suite, *side) for vote in votes if vote.videos for side in zip(vote.models, vote.videos, strict=True)}
    for suite, model in sorted({(suite, model) for suite, model, _ in seen} & set(evidence.suites_and_models())):
        current = {record.video_sha256 for record in evidence.of_model(suite, model).records.values()}
        if replaced := [sha256 for *whose, sha256 in seen if whose == [suite, model] and sha256 not in current]:
            yield f"votes: those on {len(replaced)} video(s) of {model} are left out, as the videos have been replaced"


def stray_videos(outputs: Outputs, suites: Mapping[str, Sequence[Case]]) -> Iterator[str]:
    matched = {model for _, model in outputs.videos}
    stems = [case.stem for cases in suites.values() for case in cases]
    for model, strays in outputs.strays.items():
        if model not in matched and stems:
            example = (get_close_matches(strays[0].stem, stems[:5000], n=1, cutoff=0) if strays else stems)[0]
            found = f"{strays[0].parent.name}/{strays[0].name}" if strays else "no video"
            expected = " or ".join(outputs.patterns.get(model, [f"{example}.mp4"]))
            yield f"{model}: no file matches any case; expected a name like {expected}, found {found}"
        elif strays:
            yield f"{model}: {len(strays)} stray video(s) match no case: {some([path.name for path in strays])}"


def missing_videos(outputs: Outputs, suites: Mapping[str, Sequence[Case]], config: Config) -> Iterator[str]:
    if suites and not (outputs.strays or outputs.warnings):
        yield "outputs: no model's folder; put videos at outputs/<model>/<sample_id>.mp4"
    for (suite, model), videos in outputs.videos.items():
        counts, seeds = Counter(video.sample_id for video in videos), config.suite(suite).seeds
        if missing := [case.stem for case in suites[suite] if not counts[case.sample_id]]:
            yield f"{model}: {len(missing)} of {len(suites[suite])} videos missing in suite {suite}: {some(missing)}"
        if too_few := [case.stem for case in suites[suite] if 0 < counts[case.sample_id] < seeds]:
            yield f"{model}: suite {suite} needs {seeds} seeds, and {len(too_few)} case(s) have fewer: {some(too_few)}"


def video_warnings(benchmark: Benchmark) -> Iterator[str]:
    """Videos that cannot be read, are copies, or answer a prompt that has since been edited."""
    evidence = benchmark.evidence
    videos = video_table(evidence)
    for (_, model), edited in videos.filter("other_prompt").group_by("suite", "model", maintain_order=True):
        names = [VideoId(*video) for video in edited.select("sample_id", "seed").rows()]
        yield (
            f"{model}: the prompt or camera path was edited after {len(names)} of its videos came "
            f"({some(names)}); replace them or, if they still answer it, run `worldatlas evaluate --accept-edits`"
        )
    on_disk: dict[str, list[Path]] = defaultdict(list)
    away: dict[tuple[str, str], str] = {}
    here: dict[tuple[str, str], str] = {}
    copies = videos.filter(videos["video_sha256"].is_duplicated())
    for suite, model, sample_id, seed, sha256 in copies.select(*VIDEO_KEY, "video_sha256").rows():
        if (video := VideoId(sample_id, seed)) in evidence.video_hashes(suite, model):
            here.setdefault((suite, sha256), model)
            on_disk[sha256].append(evidence.videos[suite, model][video])
        else:
            away.setdefault((suite, sha256), model)
    evidence.hashes.save()
    for path, why in evidence.unreadable.items():
        yield f"{path}: cannot be read ({why}); any evidence that it has stands"
    for paths in (paths for paths in on_disk.values() if len(paths) > 1):
        shown = [path.relative_to(benchmark.root) if path.is_relative_to(benchmark.root) else path for path in paths]
        yield f"the same video is copied to {some(shown)}"
    for old, new in sorted({(away[key], here[key]) for key in away.keys() & here.keys() if away[key] != here[key]}):
        yield f"{new} has the same videos as {old}; if it is that model under a new name, run `worldatlas rename`"


def case_file_faults(benchmark: Benchmark) -> list[str]:
    """Inputs, references, poses and actions that are missing, cannot be read, or do not go together."""
    faults: list[str | None] = []
    for column in FILE_FIELDS:
        cases = [case for case in benchmark.cases if case.column(column)]
        with ThreadPoolExecutor(None if column == "input_image" else 1) as threads:  # one video can take gigabytes
            found = threads.map(partial(_file_fault, benchmark, column), cases)
            faults += _progress(found, f"Opening each {column}", len(cases))
    benchmark.evidence.hashes.save()
    with_reference = (case for case in benchmark.cases if case.reference_video)
    if comparable := [case for case in with_reference if isfile(benchmark.root / case.camera_poses)]:  # noqa: PTH113
        from worldatlas.metrics.surface.scoring import misfit  # slow to import

        faults += (misfit(case, benchmark.root) for case in _progress(_to_track(comparable), "Tracking"))
    return list(dict.fromkeys(filter(None, faults)))


def _file_fault(benchmark: Benchmark, column: str, case: Case) -> str | None:
    """A picture's or a video's fault is remembered beside the digests, so that an unchanged file is opened once."""
    path, kind = benchmark.root / case.column(column), "image" if column == "input_image" else "video"
    try:
        path.stat()
        if column == "actions":
            read_actions(path, parse_frames_per_action(case.column("frames_per_action")))
        elif column == "camera_poses":
            read_poses(path, case.column("pose_convention"))
        elif cause := benchmark.evidence.hashes.of(path, partial(_opening_fault, kind), f"{kind} fault {_RELEASE}"):
            return f"{path}: {cause}"
    except FileNotFoundError:
        return f"{path}: the {column} of case {case.sample_id} is missing"
    except OSError as error:
        return f"{path}: {error.strerror}"
    except InputError as error:
        return str(error)
    return None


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
