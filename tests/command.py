"""The `worldatlas` command, as a process or, much sooner, inside the test's own."""

import io
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from tests.folders import COMMAND
from worldatlas.metrics.runner.job import run_job
from worldatlas.site_builder.cli import main


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def score_here(jobs, *_):
    yield from ((job, run_job(job)) for job in jobs)


def _work_here(work, tasks, *_):
    yield from ((task, work(task)) for task in tasks)


def run(*arguments, code=0):
    """Without worker processes, which take seconds to start. `code=None` accepts any exit status."""
    with (
        patch("sys.argv", ["worldatlas", *map(str, arguments)]),
        patch("worldatlas.metrics.runner.execute.score_jobs", score_here),
        patch("worldatlas.site_builder.publish.media.in_processes", _work_here),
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
