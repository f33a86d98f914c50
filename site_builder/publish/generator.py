"""Markdown to HTML, one language at a time, with MkDocs or with its successor Zensical."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from markupsafe import escape
from pydantic_core import from_json, to_json

from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.publish.pages import PageContent, write_pages
from worldatlas.site_builder.publish.views import pack_view
from worldatlas.site_builder.resources import LANGUAGES, PACKAGE, PROJECT, catalogue

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# The collector and jieba would add a third to the time. Material uses jieba wherever it is installed, to split
# Chinese into words, and search.js has no use for that.
_LAUNCH = """import gc, os, runpy, sys
if hasattr(os, "nice"): os.nice({niceness})
gc.set_threshold(200_000)
sys.modules["jieba"] = None
runpy.run_module("{engine}", run_name="__main__")"""
_SEARCH_INDEXES = {"search/search_index.json": "docs", "search.json": "items"}
"""Where MkDocs and Zensical write the text of each section, and under which key."""


@contextmanager
def generating_pages(content: PageContent, language: str, out: Path, engine: str) -> Iterator[None]:
    """The generator runs in a process of its own while the block does. Its pages then become the folder `out`."""
    if not find_spec(engine):
        raise InputError(f"--engine {engine}: install it first, with `pip install {engine}`")
    # On a large site the block takes longer than the generators do, so it should not wait for a core.
    launch = _LAUNCH.format(engine=engine, niceness=4 if content.spec.gzipped_evidence else 0)
    with TemporaryDirectory() as folder:
        work, command = Path(folder), [sys.executable, "-c", launch, "build"]
        nav = write_pages(content, language, work / "docs")
        _configure(work, language, content.spec.title[language], nav)
        with Popen(command, cwd=work, stdout=PIPE, stderr=STDOUT, text=True) as process:
            yield
            log, _ = process.communicate()
        if process.returncode:
            raise InputError(f"the {language} pages could not be built: {_COLOUR_CODE.sub('', log).strip()[-1500:]}")
        # These need a fixed address, and this site works from any.
        for name in ("404.html", "sitemap.xml", "sitemap.xml.gz"):
            (work / "site" / name).unlink(missing_ok=True)
        _pack_search_index(work / "site")
        shutil.move(work / "site", out)


def _configure(work: Path, language: str, title: str, nav: list[Any]) -> None:
    """Writes the theme and the settings with which work/docs is built into work/site."""
    words, other = catalogue(language), next(name for name in LANGUAGES if name != language)
    config = yaml.safe_load((PROJECT / "mkdocs.yml").read_text(encoding="utf-8"))
    # The theme's templates do not escape the site's name.
    config |= {"site_name": str(escape(" ".join(title.split()))), "docs_dir": "docs", "site_dir": "site", "nav": nav}
    config["theme"] |= {"language": language, "custom_dir": "theme"}
    for palette in config["theme"]["palette"]:
        palette["toggle"]["name"] = words[f"theme.{palette['scheme']}"]
    toc = next(entry["toc"] for entry in config["markdown_extensions"] if isinstance(entry, dict) and "toc" in entry)
    toc["permalink_title"] = words["permalink"]
    config["extra"] = {
        "other": {"language": other, "name": catalogue(other)["language"]},
        "footer": words["footer"],
        "search": words["nav.search"],
    }
    shutil.copytree(PACKAGE / "theme", work / "theme")
    (work / "mkdocs.yml").write_text(yaml.safe_dump(config, allow_unicode=True), encoding="utf-8")


def _pack_search_index(site: Path) -> None:
    """Turns the generator's index into the view that search.js reads."""
    index = next(name for name in _SEARCH_INDEXES if (site / name).is_file())
    entries = from_json((site / index).read_bytes())[_SEARCH_INDEXES[index]]
    sections = [
        {name: entry[name] for name in ("location", "title", "text")} | {"tags": entry.get("tags", [])}
        for entry in entries
    ]
    (site / "assets" / "search.js").write_bytes(pack_view("search", to_json(sections)))
    (site / index).unlink()
