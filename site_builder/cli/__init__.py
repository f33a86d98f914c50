"""The `worldatlas` command. Commands import what they need when they run, so that --help is instant."""

import atexit
import gc
import io
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import typer
_INTERRUPTED = 130


@contextmanager
def _quiet_interrupts() -> Iterator[None]:
    """Ctrl-C ends a command quietly, whenever it comes."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        yield
        return
    pressed = False

    def interrupt(*_: object) -> None:
        nonlocal pressed
        pressed = True
        sys.unraisablehook = lambda _: None  # Python would print an interrupt that lands in a finaliser
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except (KeyboardInterrupt, Exception):
        # Libraries that are interrupted while they load raise errors of their own.
        if pressed:
            sys.exit(_INTERRUPTED)
        raise
    finally:
        signal.signal(signal.SIGINT, previous)
        atexit.register(signal.signal, signal.SIGINT, signal.SIG_DFL)  # runs before the libraries' clean-up does


@_quiet_interrupts()  # before any slow import
def main() -> None:
    from worldatlas.metrics.errors import InputError
    from worldatlas.site_builder.cli.console import list_on_stderr

    gc.set_threshold(2_000_000)  # a large benchmark makes millions of objects, and hardly any cycles
    atexit.register(gc.freeze)  # or Python would go through them all again as it exits
    if isinstance(sys.stdout, io.TextIOWrapper):  # exports hold marks that other encodings lack
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        make_app()(prog_name="worldatlas")
    except InputError as error:
        list_on_stderr("error", error.problems)
        sys.exit(2)
    except OSError as error:
        list_on_stderr("error", [f"{error.filename}: {error.strerror}" if error.filename else str(error)])
        sys.exit(2)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"worldatlas {version('worldatlas')}")
        sys.exit(0)


def make_app() -> "typer.Typer":
    import typer

    from worldatlas.site_builder.cli import evaluate, exchange, export, init, score, site, upkeep

    app = typer.Typer(
        help="Score video and world models, and publish a leaderboard whose every number can be traced and recomputed.",
        epilog="Exit status: 0 on success, 1 when a check finds something or scoring breaks down, 2 for bad input.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )

    @app.callback()
    def options(
        _: bool = typer.Option(False, "--version", callback=_print_version, is_eager=True, help="Print the version."),
    ) -> None:
        pass

    # Each public function that these modules define is a command. A trailing underscore is dropped, as in `import_`.
    for module in (init, score, evaluate, site, export, exchange, upkeep):
        for name, member in vars(module).items():
            if not name.startswith("_") and getattr(member, "__module__", None) == module.__name__:
                app.command(name.removesuffix("_"))(member)
    return app
