"""Stopping a command at each of its changes to the disk."""

import os
import shutil
from contextlib import contextmanager, suppress
from itertools import count
from unittest.mock import patch

from tests.command import run
from tests.folders import contents


class Killed(BaseException):
    pass


@contextmanager
def killed_at(fatal):
    """From that change to the disk on, none goes through, as if the process had died. Its lease is let go."""
    calls = count(1)

    def mortal(call):
        def counted(path, *arguments, **options):
            if ".lease" not in str(path) and next(calls) >= fatal:
                raise Killed
            return call(path, *arguments, **options)

        return counted

    calls_that_write = {name: mortal(getattr(os, name)) for name in ("replace", "rename", "unlink")}
    with patch.multiple(os, **calls_that_write), suppress(Killed):
        yield


def each_kill(root, *arguments):
    """Gives a copy of the benchmark for each point at which the command can be killed."""
    for fatal in count(1):
        copy, finished = shutil.copytree(root, root.with_name(f"killed-{fatal}")), False
        with killed_at(fatal):
            run(arguments[0], copy, *arguments[1:])
            finished = True
        if finished:
            assert fatal > 5
            return
        yield copy


def lasting(root):
    """Its files, without caches, leases and drafts."""
    return {name: content for name, content in contents(root).items() if "/." not in f"/{name}"}
