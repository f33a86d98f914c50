"""Starting a benchmark folder."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.surface.model import DEFAULT_OVERALL
from worldatlas.metrics.surface.scoring import Settings
from worldatlas.site_builder.benchmark.cases import case_table
from worldatlas.site_builder.benchmark.config import config_file
from worldatlas.site_builder.benchmark.drafting.draft import Draft
from worldatlas.site_builder.resources import MANIFEST, PROJECT

_CONFIG = """\
format: 1
title: My benchmark
reference_frames: all # a reference video is compared on every frame

metrics:
  style_consistency:
    size: {size} # the published size for {device}; it is part of the signature, so keep it once you have scored
{of_references}  # camera_following: {{}} # naming an optional metric turns it on

# Today's default, written out so that an upgrade cannot change your ranks. Delete it to follow the default.
{overall}
{models}"""
_OF_REFERENCES = """\
  psnr: {}
  ssim: {}
"""
_EXAMPLE_MODEL = """\
# models:
#   my-model:
#     videos: "runs/my-model/{sample_id}_seed{seed}.mp4" # if they are not in outputs/my-model/
#     organisation: My lab
#     link: https://example.org/my-model
"""


def scaffold(root: Path, draft: Draft) -> dict[Path, bool]:
    """Each starter file, and whether it was written: one that exists is left as it is."""
    files = {} if config_file(root).exists() else {"benchmark.yml": _config(draft)}
    if draft.table:
        files["cases.csv"] = draft.table
    return _write(root, files, with_folders=not draft.cases)


def scaffold_demo(root: Path) -> dict[Path, bool]:
    root.mkdir(parents=True, exist_ok=True)
    # Half a demo would render controls for the user's own cases.
    if config_file(root).exists() or case_table(root) or (root / "docs" / MANIFEST).exists():
        return _write(root, {}, with_folders=False)
    demo = PROJECT / "data"
    paths = [demo / "benchmark.yml", demo / "cases.csv", *demo.glob("historical/*.csv"), *demo.glob("poses/*.txt")]
    files = {path.relative_to(demo).as_posix(): path.read_text(encoding="utf-8") for path in sorted(paths)}
    files[f"docs/{MANIFEST}"] = (PROJECT / "docs" / MANIFEST).read_text(encoding="utf-8")
    # In the checkout, the demo borrows the project's docs folder.
    files["benchmark.yml"] = re.sub(r"(?m)^docs:.*\n", "", files["benchmark.yml"])
    return _write(root, files, with_folders=True)


def models_section(patterns: Mapping[str, list[str]]) -> str:
    models = {model: {"videos": texts[0] if len(texts) == 1 else texts} for model, texts in patterns.items()}
    return yaml.safe_dump({"models": models}, allow_unicode=True, width=float("inf"))


def _write(root: Path, files: Mapping[str, str], with_folders: bool) -> dict[Path, bool]:
    for folder in ("inputs", "outputs") if with_folders else ():
        (root / folder).mkdir(parents=True, exist_ok=True)
    written = {path: False for path in (config_file(root), *root.glob("cases.*")) if path.exists()}
    for name, text in files.items():
        path = root / name
        written[path] = not path.exists()
        if written[path]:
            write_atomically(path, text.encode(errors="replace"))
    return written


def _config(draft: Draft) -> str:
    size, device = (512, "CUDA") if Settings().gpus() else (128, "a CPU")
    return _CONFIG.format(
        size=size,
        device=device,
        overall=DEFAULT_OVERALL.as_yaml(),
        of_references=_OF_REFERENCES if any(case.reference_video for case in draft.cases) else "",
        models=models_section(draft.patterns) if draft.patterns else _EXAMPLE_MODEL,
    )
