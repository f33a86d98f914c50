"""A kit: what an author needs of a benchmark, as one zip that unpacks to a small benchmark folder.

The cases' files are written anew from what we read of them, so that nothing else leaves.
"""

import json
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, Literal, NamedTuple

import yaml

from worldatlas.metrics.errors import InputError, VideoError, some
from worldatlas.metrics.files import Record, drafting, naming, untracked_folder
from worldatlas.metrics.surface.evidence import sha256, short_digest
from worldatlas.metrics.surface.media import frame_files, read_pose_file, rewrite_image, rewrite_video
from worldatlas.metrics.surface.model import (
    FILE_FIELDS,
    Case,
    real_folder,
    real_name,
    rewritten_actions,
    without_aliases,
)
from worldatlas.site_builder.benchmark.config import KitSettings
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.manifest import Vetoes
from worldatlas.site_builder.benchmark.matching import INDEX
from worldatlas.site_builder.benchmark.summaries import public_path
from worldatlas.site_builder.resources import LANGUAGES, catalogue
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.results.spec import BenchmarkSpec

KIT_FILE = "kit.zip"
CONTENTS_FILE = "kit.json"
_VIDEOS = ("input_video", "reference_video")
_WITHOUT_FOOTAGE = ("camera_poses", "actions")  # the others go in only with `inputs`, and never for a vetoed case
# What these hold would be read as part of the benchmark that the kit unpacks to.
_RESERVED_FOLDERS = ("outputs", "evidence", "models", "historical", "docs")


class KitFile(Record):
    path: str
    kind: str
    """The column of the cases that names it, or plugin, or weights."""
    digest: str | None = None
    """The digest of the benchmark's own file, which is the one that evidence records."""
    rewritten_digest: str | None = None
    """The digest of the rewritten file in the kit. Format 1 has none, as its files were plain copies."""
    included: bool


class Contents(Record):
    format: Literal[1, 2] = 2
    release: str
    files: list[KitFile]

    @property
    def left_out(self) -> list[KitFile]:
        return [file for file in self.files if not file.included]


class Kit(NamedTuple):
    contents: Contents
    size: int
    """In bytes."""
    warnings: list[str]


def save_kit(benchmark: Benchmark, out: Path, inputs: bool | None, plugins: bool | None) -> Kit:
    """Where `inputs` or `plugins` is None, benchmark.yml decides."""
    if not benchmark.suites:
        raise InputError(f"{benchmark.root}: has no cases")
    if out.exists() and not (zipfile.is_zipfile(out) and zipfile.Path(out, CONTENTS_FILE).exists()):
        raise InputError(f"{out}: exists, and only an earlier kit may be overwritten")
    options = {name: value for name, value in [("inputs", inputs), ("plugins", plugins)] if value is not None}
    return write_kit(benchmark, spec_of(benchmark), out, benchmark.config.kit.model_copy(update=options))


def write_kit(benchmark: Benchmark, spec: BenchmarkSpec, out: Path, settings: KitSettings) -> Kit:
    files = _Files(benchmark, settings.inputs)
    published = {(case.suite, case.sample_id): case for suite in spec.suites for case in suite.cases}
    # An author's pattern may count the cases, so they keep their order and their numbers.
    cases = [files.add_case(published[case.suite, case.sample_id]) for case in benchmark.listed_cases]
    plugin_paths = [files.add_plugin(name, settings.plugins) for name in benchmark.config.plugins]
    digests: dict[str, dict[str, str]] = defaultdict(dict)
    for weights, digest in benchmark.evidence.weight_files.digests.items():
        digests[weights.network][weights.public_name] = digest
        if weights.is_file:  # never the file itself, which is large and has a licence of its own
            files.listed[weights.public_name] = KitFile(path=weights.public_name, kind="weights", included=False)
    contents = Contents(release=spec.version, files=sorted(files.listed.values(), key=lambda file: file.path))
    texts = {
        CONTENTS_FILE: contents.model_dump_json(indent=1, exclude_none=True) + "\n",
        "README.txt": _readme(spec, contents),
        "benchmark.yml": yaml.safe_dump(_settings(benchmark, plugin_paths), allow_unicode=True, sort_keys=False),
        "cases.jsonl": "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases),
        "evidence/weights.json": json.dumps(digests, indent=2, sort_keys=True) + "\n",
    }
    _write_zip(out, texts, files.sources)
    away = sorted(files.not_at_hand)
    warnings = [f"the kit lacks {len(away)} file(s) that are not on this machine: {some(away)}"] if away else []
    warnings += [f"the kit lacks a file that cannot be read: {fault}" for fault in files.faults]
    return Kit(contents, out.stat().st_size, warnings)


class _Files:
    """The files that scoring depends on: what each is called in the kit, and whether it may go in."""

    def __init__(self, benchmark: Benchmark, inputs: bool) -> None:
        self._benchmark, self._inputs = benchmark, inputs
        self.listed: dict[str, KitFile] = {}
        """By each file's path before it is rewritten, which may add a suffix."""
        self.sources: dict[str, Path] = {}
        self.not_at_hand: set[str] = set()
        self.faults: list[str] = []
        self._hidden = Vetoes(benchmark.manifest, benchmark.evidence).case_files
        if benchmark.config.media.withhold_videos:
            for files in benchmark.evidence.case_files.values():
                self._hidden |= {of_case.get(column, "") for of_case in files.by_case.values() for column in _VIDEOS}

    def add_case(self, published: Case) -> dict[str, Any]:
        """Gives its columns as the kit lists them."""
        evidence = self._benchmark.evidence
        case, known = evidence.cases[published.suite][published.sample_id], evidence.case_files[published.suite]
        columns = {name: value for name, value in published if value or name == "input_image"}
        if case.column(INDEX):
            columns[INDEX] = case.column(INDEX)
        for column in (column for column in known.columns if column in columns and case.column(column)):
            name = case.column(column)
            digest = known.digests.get(name)
            path = _kit_path(name, digest or case.sample_id)
            if path not in self.listed:
                file = KitFile(path=path, kind=column, digest=digest, included=False)
                is_allowed = column in _WITHOUT_FOOTAGE or (self._inputs and digest not in self._hidden)
                if is_allowed and name not in known.on_disk:
                    self.not_at_hand.add(path)
                self.listed[path] = self._include(file, name) if is_allowed and name in known.on_disk else file
            columns[column] = self.listed[path].path
        return columns

    def add_plugin(self, name: str, is_allowed: bool) -> str:
        path = _kit_path(name, str(self._benchmark.config.plugins.index(name)))
        file = KitFile(path=path, kind="plugin", included=False)
        self.listed[path] = self._include(file, name) if is_allowed else file
        return path

    def _include(self, file: KitFile, name: str) -> KitFile:
        """A plugin is copied, and so is a file that only a plugin reads, as any byte of it may matter."""
        source = self._benchmark.root / name
        if file.kind in FILE_FIELDS:
            try:
                source = _rewritten(source, file.kind, str(file.digest), self._benchmark.workspace)
            except (InputError, VideoError) as error:
                self.faults.append(str(error) if isinstance(error, InputError) else f"{source}: {error}")
                return file
            path = PurePosixPath(file.path).with_name(source.name).as_posix()
            file = file.model_copy(update={"path": path, "rewritten_digest": short_digest(sha256(source))})
        if source.is_dir():
            self.sources |= {f"{file.path}/{frame.name}": frame for frame in frame_files(source)}
        else:
            self.sources[file.path] = source
        return file.model_copy(update={"included": True})


def _kit_path(name: str, distinction: str) -> str:
    """A path outside the benchmark is private. Such a file keeps only its name, in a folder of its own."""
    path = PurePosixPath(name)
    is_inside = public_path(name) == name and path.parts and ".." not in path.parts
    if is_inside and path.parts[0].lower() not in _RESERVED_FOLDERS:
        return path.as_posix()
    return f"files/{short_digest(distinction, 8)}/{PureWindowsPath(name).name}"


def _settings(benchmark: Benchmark, plugins: list[str]) -> dict[str, Any]:
    """Settings are named one by one, so that a new one stays private until someone decides otherwise."""
    config, configured = benchmark.config, without_aliases(benchmark.config.metrics)
    shared = config.model_dump(include={"title", "overall", "filters", "reference_frames"}, exclude_defaults=True)
    metrics: dict[str, Any] = {name: False for name, parameters in configured.items() if parameters is False}
    for metric in benchmark.metrics:
        public = {weights.source: weights.public_name for weights in metric.networks()}
        public[real_folder(metric)] = real_name(metric)
        parameters = configured.get(metric.id) or {}
        metrics[metric.id] = {name: public.get(str(value), value) for name, value in parameters.items()}
    suites = {name: config.suite(name).model_dump(exclude_defaults=True) for name in benchmark.suites}
    return shared | {"plugins": plugins, "metrics": metrics, "suites": suites}


def _readme(spec: BenchmarkSpec, contents: Contents) -> str:
    parts = []
    for language in LANGUAGES:
        words = catalogue(language)
        parts.append(words["submit.readme"].format(title=spec.title[language], release=contents.release))
        parts += [words["submit.readme_left_out"]] if contents.left_out else []
    listing = "".join(f"{file.path}\t{file.kind}\n" for file in contents.left_out)
    return "\n".join([*parts, listing])


def _write_zip(out: Path, texts: Mapping[str, str], sources: Mapping[str, Path]) -> None:
    """Uncompressed and undated, so that every machine writes the same bytes."""
    with drafting(out) as draft, naming(out), zipfile.ZipFile(draft, "w") as archive:
        for name, text in texts.items():
            archive.writestr(_member(name, 0), text)
        for name in sorted(sources.keys() - texts.keys()):
            member = _member(name, sources[name].stat().st_size)
            with sources[name].open("rb") as source, archive.open(member, "w") as target:
                shutil.copyfileobj(source, target)


def _member(name: str, size: int) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.create_system = 3  # Unix
    member.external_attr = 0o100644 << 16  # a plain file that anyone may read
    member.file_size = size
    return member


def _rewritten(source: Path, column: str, digest: str, workspace: Path) -> Path:
    """The new file, whose name may have gained a suffix. It is cached, as each build of a site writes its kit again."""
    cache = untracked_folder(workspace / ".cache") / "kit"
    folder = cache / short_digest(f"{version('worldatlas')} {column} {digest} {source.name}")
    if not folder.exists():
        with drafting(folder) as draft:
            draft.mkdir()
            if column == "actions":
                name = source.name if source.suffix.lower() == ".json" else f"{source.name}.json"
                (draft / name).write_text(rewritten_actions(source), encoding="utf-8")
            elif column == "camera_poses":
                (draft / source.name).write_bytes(read_pose_file(source).rewritten())
            elif column == "input_image":
                rewrite_image(source, draft / source.name)
            else:
                rewrite_video(source, draft / source.name)
    return next(folder.iterdir())
