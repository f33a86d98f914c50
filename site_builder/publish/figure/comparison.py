"""Gathers a figure's pictures and words, has Typst set them, and writes its caption."""

import json
import math
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median_high
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import typst
from noto_cjk_sans_otc import FONT_PATH
from PIL import Image
from rich.cells import cell_len, set_cell_size

from worldatlas.metrics.errors import InputError, VideoError, require_known
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.surface.media import (
    check_count,
    open_video,
    read_clip,
    read_image,
    scale,
    switch_case,
    without_input_video,
)
from worldatlas.metrics.surface.model import Case, Timeline, canonical, spread
from worldatlas.site_builder.publish.display_table import TableColumn
from worldatlas.site_builder.publish.exports.latex import label_text, tex
from worldatlas.site_builder.publish.figure.choice import ChosenCases, FigureSource
from worldatlas.site_builder.publish.formatting import NOTHING
from worldatlas.site_builder.publish.sheet import ExportOptions, one_line, sheets
from worldatlas.site_builder.results.scores import OVERALL

_SAME_LENGTH = 0.03  # five seconds are 81 frames at 16 fps for one model, and 124 at 24 fps for another
_DOTS_PER_INCH = 600  # readers zoom in
_WIDE_INCHES = 5  # from this width on, two cases stand side by side
_INCHES_PER_MOMENT = 0.9
_PROMPT_LETTERS_PER_INCH = 75  # about four lines


class Filmstrip:
    """A video as it is scored, without any repeat of the clip that it continues."""

    def __init__(self, path: Path, case: Case, root: Path) -> None:
        self.path, self._video = path, without_input_video(open_video(path), case, root)
        self.timeline = Timeline(sum(1 for _ in self._video.decode()), self._video.fps)
        check_count(self.timeline.frame_count)

    def cut_to(self, videos: Sequence["Filmstrip"]) -> None:
        """A reference may run on after the videos end. One with as many frames as a video is paired frame by frame."""
        count, fps = self.timeline
        has_equal = any(abs(video.timeline.frame_count - count) <= 1 for video in videos)
        ends = [video.timeline.time(video.timeline.frame_count - 1) for video in videos]
        if fps and ends and all(ends) and not has_equal:
            self.timeline = Timeline(min(count, round(max(filter(None, ends)) * fps) + 1), fps)

    def indices(self, moments: int, times: Sequence[float]) -> list[int]:
        if not times:
            return spread(self.timeline.frame_count, moments)
        if not self.timeline.fps:
            raise InputError(f"--times: {self.path} has no frame rate; use --moments")
        return [round(time * self.timeline.fps) for time in times]

    def pictures(self, indices: Sequence[int]) -> list[np.ndarray | None]:
        """The frames at these indices, with None where the video has ended."""
        decoded = enumerate(islice(self._video.decode(), max(indices) + 1))
        found = {index: pixels() for index, pixels in decoded if index in indices}
        return [found.get(index) for index in indices]

    def stamp(self, index: int) -> str:
        time = self.timeline.time(index)
        return f"frame {index}" if time is None else f"{time:.1f} s"


def shared_headings(strips: Sequence[Filmstrip], moments: int, times: Sequence[float]) -> list[str]:
    """The time of each column, or nothing if the videos do not share their times."""
    if times:
        return [f"{time:g} s" for time in times]
    first = strips[0]
    is_shared = all(_equally_long(first.timeline, strip.timeline) for strip in strips)
    return [first.stamp(index) for index in first.indices(moments, times)] if is_shared else []


def _equally_long(one: Timeline, other: Timeline) -> bool:
    if one.duration and other.duration:
        return math.isclose(one.duration, other.duration, rel_tol=_SAME_LENGTH)
    return one == other


@dataclass(frozen=True)
class FigureOptions:
    width: float
    """In inches."""
    moments: int | None
    times: Sequence[float]
    scores: Sequence[str]
    prompts: bool


class ComparisonFigure:
    def __init__(self, source: FigureSource, chosen: ChosenCases, options: FigureOptions) -> None:
        self._source, self._chosen, self._options = source, chosen, options
        self._cases_per_row = min(len(chosen.positions), 2 if options.width >= _WIDE_INCHES else 1)
        self._case_width = options.width / self._cases_per_row
        fitting = max(3, min(6, math.ceil(self._case_width / _INCHES_PER_MOMENT)))
        self._moments = len(options.times) or options.moments or fitting
        # Names, units and decimals are the main table's.
        (sheet,) = sheets(source.spec, {source.suite: source.board.whole}, ExportOptions())
        self._names = sheet.names
        per_video = {OVERALL, *(column.id for column in source.spec.per_video_columns)}
        known = {column.key: column for column, _ in sheet.series if column.key in per_video}
        require_known(map(canonical, options.scores), known, "--scores: the videos have no score")
        self._columns = [known[canonical(name)] for name in options.scores]
        self._pictures: list[np.ndarray] = []
        self.warnings: list[str] = []
        self._has_reference = any(source.cases[position].reference_video for position in chosen.positions)
        self._blocks = [self._block(position) for position in chosen.positions]

    def write(self, out: Path) -> None:
        labels = [one_line(self._names[model]) for model in self._source.models]
        # Users' words reach the layout as data, and are never read as markup.
        figure = {
            "width": self._options.width,
            "labels": ["Reference", *labels] if self._has_reference else labels,
            "scores": [one_line(f"{column.short} {column.arrow}") for column in self._columns],
            "across": self._cases_per_row,
            "blocks": self._blocks,
        }
        with TemporaryDirectory(prefix="worldatlas-") as folder:
            for number, picture in enumerate(self._pictures):
                Image.fromarray(picture).save(Path(folder, f"{number}.jpg"), quality=92)
            layout = shutil.copyfile(Path(__file__).with_name("layout.typ"), Path(folder, "layout.typ"))
            fonts = [Path(str(FONT_PATH)).parent]
            compiler = typst.Compiler(layout, folder, fonts, sys_inputs={"figure": json.dumps(figure)})
            try:
                compiler.compile(pdf_standards="a-2b", timestamp=0)  # only PDF/A reports a character that no font has
            except typst.TypstError as error:
                self.warnings.append(f"{error.message.partition('error: ')[2]}; install a font that has it")
            if out.suffix.lower() == ".png":
                content = compiler.compile(format="png", ppi=_DOTS_PER_INCH / 2)
            else:
                # 1.5 is the newest version that pdflatex includes without a warning.
                content = compiler.compile(pdf_standards="1.5", pdf_tags=False, timestamp=0)
        assert isinstance(content, bytes)
        write_atomically(out, content)

    def latex(self, out: Path) -> str:
        environment = "figure*" if self._options.width >= _WIDE_INCHES else "figure"
        return "\n".join(
            [
                r"% Needs \usepackage{graphicx}",
                rf"\begin{{{environment}}}[tp]",
                r"\centering",
                rf"\includegraphics[width=\linewidth,height=0.85\textheight,keepaspectratio]{{{out.as_posix()}}}",
                rf"\caption{{{tex(self._caption())}}}",
                rf"\label{{fig:{label_text(out.stem)}}}",
                rf"\end{{{environment}}}",
            ]
        )

    def _caption(self) -> str:
        source, positions = self._source, self._chosen.positions
        sentences = ["Qualitative comparison.", self._chosen.sentence]
        if not self._options.times:
            sentences.append("Frames are evenly spaced over each model's whole video.")
        if any(block["stamped"] for block in self._blocks):
            sentences.append("Where the videos differ in length, each frame shows its own time.")
        if any(len(source.scores.models[model].slots_of(at)) > 1 for model in source.models for at in positions):
            sentences.append("Of a model's seeds, the lowest is shown.")
        if any(source.cases[position].input_video for position in positions):
            sentences.append("An input clip is shown by its last frame.")
        if self._columns:
            sentences.append("Scores are those of the videos shown.")
        return " ".join(sentences)

    def _block(self, position: int) -> dict[str, Any]:
        source, case, first_picture = self._source, self._source.cases[position], len(self._pictures)
        switch_case(position)  # or every case's input video would stay in memory
        rows = [
            "not shown" if source.is_vetoed(position, model) else self._strip(source.video(position, model), position)
            for model in source.models
        ]
        scores = [[self._score(position, model, column) for column in self._columns] for model in source.models]
        strips = [row for row in rows if isinstance(row, Filmstrip)]
        if not strips:
            raise InputError(f"case {case.sample_id}: none of the models has a video to show", *self.warnings)
        if self._has_reference:
            reference = self._strip(source.case_file(position, "reference_video"), position)
            if isinstance(reference, Filmstrip):
                reference.cut_to(strips)
                strips.append(reference)
            rows, scores = [reference, *rows], [[""] * len(self._columns), *scores]
        headings = shared_headings(strips, self._moments, self._options.times)
        frames = [row if isinstance(row, str) else self._frames(row) for row in rows]
        aspects = [picture.shape[1] / picture.shape[0] for picture in self._pictures[first_picture:]]
        if not aspects:
            raise InputError(f"--times: every video of case {case.sample_id} has ended by then")
        asked = one_line(case.prompt or case.camera_path or case.action_text) if self._options.prompts else ""
        return {
            "id": one_line(case.sample_id),
            "chosen": self._chosen.label,
            "input": self._keep(self._input(position)),
            "prompt": _shortened(asked, round(_PROMPT_LETTERS_PER_INCH * self._case_width)),
            "aspect": median_high(aspects),
            "headings": headings or [f"{step / (self._moments - 1):.0%}" for step in range(self._moments)],
            "stamped": not headings,  # or videos of unequal length would pass for equal
            "rows": frames,
            "scores": scores,
        }

    def _input(self, position: int) -> np.ndarray | None:
        """The input image, or the input clip's last frame, from which the videos go on."""
        image, clip = (self._source.case_file(position, column) for column in ("input_image", "input_video"))
        try:
            if clip:
                return read_clip(clip.parent, clip.name).last_frames[-1]
            return read_image(image) if image else None
        except VideoError as error:
            raise InputError(f"{clip or image}: {error}") from None

    def _strip(self, path: Path | None, position: int) -> Filmstrip | str:
        """The video, or the words that stand in its place, so that a model that failed keeps its row."""
        try:
            return Filmstrip(path, self._source.cases[position], self._source.benchmark.root) if path else "no video"
        except VideoError as error:
            self.warnings.append(f"{path}: {error}")
            return "the video cannot be read"

    def _frames(self, strip: Filmstrip) -> list[dict[str, str | None]]:
        indices = strip.indices(self._moments, self._options.times)
        pictures = zip(indices, strip.pictures(indices), strict=True)
        return [{"file": self._keep(picture), "stamp": strip.stamp(index)} for index, picture in pictures]

    def _keep(self, picture: np.ndarray | None) -> str | None:
        """Keeps the picture at the size that it is printed, and gives the name by which the layout finds it."""
        if picture is None:
            return None
        dots = _DOTS_PER_INCH * self._case_width / self._moments
        self._pictures.append(scale(picture, min(1, dots / picture.shape[1])))
        return f"/{len(self._pictures) - 1}.jpg"

    def _score(self, position: int, model: str, column: TableColumn) -> str:
        scores, slot = self._source.scores.models[model], self._source.slot(position, model)
        value = scores.raws[column.key][slot] if column.scale == "raw" else 100 * scores.scores[column.key][slot]
        return column.text(value) if np.isfinite(value) else NOTHING


def _shortened(text: str, letters: int) -> str:
    """Cuts the text at the end of a word. A Chinese character takes the room of two letters."""
    return text if cell_len(text) <= letters else re.sub(r" \w{,20}$", "", set_cell_size(text, letters)) + " …"
