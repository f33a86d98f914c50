"""The `worldatlas` command, as a process or, much sooner, inside the test's own."""

import io
import subprocess
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from functools import cache, lru_cache
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from typer.main import get_command

from tests.folders import COMMAND
from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.matching.keypoints import detect
from worldatlas.metrics.runner.job import run_job
from worldatlas.site_builder.cli import main, make_app
from worldatlas.site_builder.publish.pages import write_pages


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@cache
def _commands():
    """Typer would read every command's signature again on each call."""
    return get_command(make_app())


@lru_cache(maxsize=256)
def _keypoints_of(pixels, shape, most):
    return detect(np.frombuffer(pixels, np.uint8).reshape(shape), most)


def _detect_once(grey, most):
    """Most clips begin on one of three pictures, and SIFT on those is half the cost of scoring them."""
    return _keypoints_of(grey.tobytes(), grey.shape, most)


def score_here(jobs, *_):
    yield from ((job, run_job(job)) for job in jobs)


def _work_here(work, tasks, *_):
    for task in tasks:
        try:
            yield task, work(task)
        except VideoError as error:
            yield task, error


@contextmanager
def _markdown_as_pages(content, language, out, engine):
    """What an audit reads is raw HTML, which the Markdown holds just as the pages would.

    The metrics that are not turned on get no page: theirs are the same on every site, and are most of the work.
    """
    with patch("worldatlas.site_builder.publish.pages.builtin", dict):
        write_pages(content, language, out)
    for page in list(out.rglob("*.md")):
        page.rename(page.with_suffix(".html"))
    yield


def run(*arguments, code=0, mkdocs=True):
    """Without worker processes, which take seconds to start. `code=None` accepts any exit status.

    MkDocs takes most of a small build's time, so a test that looks at no page does without it.
    """
    with (
        nullcontext() if mkdocs else patch("worldatlas.site_builder.publish.site.generating_pages", _markdown_as_pages),
        patch("sys.argv", ["worldatlas", *map(str, arguments)]),
        patch("worldatlas.site_builder.cli.make_app", _commands),
        patch("worldatlas.metrics.features.alignment.detect", _detect_once),
        patch("worldatlas.metrics.runner.execute.score_jobs", score_here),
        patch("worldatlas.site_builder.publish.media.in_processes", _work_here),
        patch("worldatlas.site_builder.study.write.in_processes", _work_here),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
    ):
        try:
            main()
        except SystemExit as stop:
            return _checked(Ran(int(stop.code or 0), out.getvalue(), err.getvalue()), code)


def spawn(*arguments, code=0, command=COMMAND, **options):
    done = subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True, timeout=900, **options)
    return _checked(Ran(done.returncode, done.stdout, done.stderr), code)


def _checked(ran, code):
    assert code in (None, ran.code), ran
    assert "Traceback" not in ran.err, ran.err
    return ran
