"""Starting a benchmark folder."""

import re
from pathlib import Path

from worldatlas.site_builder.benchmark.cases import case_file
from worldatlas.site_builder.benchmark.config import config_files
from worldatlas.site_builder.resources import MANIFEST, PROJECT

_CONFIG = """\
format: 1
title: My benchmark

metrics:
  style_consistency:
    size: {size} # the published size for {device}; it is part of the signature, so keep it once you have scored
  # camera_following: {{}} # naming an optional metric turns it on

# models:
#   my-model:
#     organisation: My lab
#     link: https://example.org/my-model
"""


def scaffold(root: Path, demo: bool) -> dict[Path, bool]:
    """Each starter file, and whether it was written: one that exists is left as it is."""
    root.mkdir(parents=True, exist_ok=True)
    has_cases = case_file(root) or (root / "docs" / MANIFEST).exists()
    has_config = config_files(root)
    if demo and (has_cases or has_config):
        # Half a demo would render controls for the user's own cases.
        return dict.fromkeys((*config_files(root), *root.glob("cases.*")), False)
    files = _demo_files() if demo else {}
    if not demo and not has_config:
        files["benchmark.yml"] = _config()
    if not demo and not has_cases:
        files["cases.csv"] = "sample_id,input_image,prompt\n"
    for folder in ("inputs", "outputs"):
        (root / folder).mkdir(exist_ok=True)
    written = dict.fromkeys((*config_files(root), *root.glob("cases.*")), False)
    for name, text in files.items():
        path = root / name
        written[path] = not path.exists()
        if written[path]:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
    return written


def _config() -> str:
    from worldatlas.metrics.networks.loading import gpus

    return _CONFIG.format(size=512, device="CUDA") if gpus() else _CONFIG.format(size=128, device="a CPU")


def _demo_files() -> dict[str, str]:
    demo = PROJECT / "data"
    paths = [demo / "benchmark.yml", demo / "cases.csv", *sorted(demo.glob("historical/*.csv"))]
    files = {path.relative_to(demo).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    # In the checkout, the demo borrows the project's docs folder.
    files["benchmark.yml"] = re.sub(r"(?m)^docs:.*\n", "", files["benchmark.yml"])
    return files
