"""How the prompts were read, for camera moves and for a subject. The user judges it, so none of it is a problem."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from worldatlas.metrics.errors import shortened, some
from worldatlas.metrics.surface.model import Case, reading, why_unchecked
from worldatlas.site_builder.benchmark.folder import Benchmark

_MENTION = re.compile(
    r"\b(camera|pan(s|ned|ning)?|tilt(s|ed|ing)?|zoom(s|ed|ing)?|dolly|dollies|orbit(s|ing)?|tracking shot"
    r"|fpv|pov|first.person)\b"
    r"|镜头|相机|摄像机|摄影机|运镜|机位|变焦",
    re.IGNORECASE,
)
_UNREAD = "no move, though the prompt speaks of the camera"
_SILENT = "no move"
_FEW_PROMPTS = 50
_MOST_READINGS = 20
_EXAMPLES = {_UNREAD: 5, _SILENT: 0}
_USUAL_EXAMPLES = 2
_SKIPPED = {"not_english": "are not in English, which is all that CLIP reads", "no_subject": "name nothing to see"}


def camera_readings(cases: Sequence[Case], every_prompt: bool = False) -> Iterator[str]:
    """Every prompt is listed if there are few. Otherwise, unless all are asked for, examples of each reading."""
    groups = defaultdict(list)
    for case in cases:
        if case.prompt or case.camera_path:
            groups[_read_as(case)].append(case)
    if not groups:
        return
    every_prompt |= len({case.prompt for case in cases}) <= _FEW_PROMPTS
    without_moves = [(label, groups.pop(label)) for label in (_UNREAD, _SILENT) if label in groups]
    commonest = sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    rare = [] if every_prompt else commonest[_MOST_READINGS:]
    yield "Camera moves, as read from the prompts (a camera_path column overrides a prompt):"
    for label, alike in [*commonest[: len(commonest) - len(rare)], *without_moves]:
        yield f"  {label}: {len(alike)} case(s)"
        examples = None if every_prompt else _EXAMPLES.get(label, _USUAL_EXAMPLES)
        first_by_prompt = {case.prompt: case for case in reversed(alike) if case.prompt}
        for case in sorted(first_by_prompt.values(), key=lambda case: (case.suite, case.sample_id))[:examples]:
            yield f"    {case.sample_id}: {_excerpt(case.prompt)}"
    if rare:
        yield f"  {len(rare)} rarer readings: {sum(len(alike) for _, alike in rare)} case(s)"
    if not every_prompt:
        yield "  These are examples; `check --prompts` lists every prompt."


def _read_as(case: Case) -> str:
    asked = reading(case.camera_path, case.prompt)
    if not (asked.moves or asked.no_motion):
        return _UNREAD if _MENTION.search(case.prompt) else _SILENT
    remarks = {"as a zoom": asked.by_lens, "nothing is to move": asked.no_motion, "from camera_path": case.camera_path}
    path = " > ".join(" + ".join(stage) for stage in asked.stages)
    return ", ".join(filter(None, [path, *(remark for remark, holds in remarks.items() if holds)]))


def _excerpt(prompt: str) -> str:
    """A long prompt is shown from shortly before it speaks of the camera."""
    mention = _MENTION.search(prompt)
    start = max(mention.start() - 30, 0) if mention and len(prompt) > 100 else 0
    return shortened(f"...{prompt[start:]}" if start else prompt, 100)


def unchecked_prompts(benchmark: Benchmark) -> Iterator[str]:
    if not any(metric.id == "prompt_credit" for metric in benchmark.metrics):
        return
    from_text = [case for case in benchmark.cases if case.prompt and not (case.input_image or case.input_video)]
    for reason, words in _SKIPPED.items():
        if unchecked := [case.sample_id for case in from_text if why_unchecked(case.prompt) == reason]:
            count = f"{len(unchecked)} prompt(s)"
            yield f"prompt_credit skips {count} that {words}, at no cost to any model: {some(unchecked)}"
