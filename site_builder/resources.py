"""Where the files that ship with the package are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the manual, mkdocs.yml and the demo inside the package; a checkout has them beside it.
_BUNDLED = PACKAGE.parent / "bundled"
PROJECT = _BUNDLED if _BUNDLED.is_dir() else PACKAGE.parent
LANGUAGES = ("en", "zh")
MANIFEST = "assets/metric_examples/curated_same_case_manifest.json"
