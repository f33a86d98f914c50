"""Ctrl-C ends a command quietly, whenever it comes."""

import atexit
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_INTERRUPTED = 130


@contextmanager
def quiet_interrupts() -> Iterator[None]:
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
