"""Holds Ctrl-C back until a safe moment.

A `KeyboardInterrupt` inside `concurrent.futures` can leave a future's lock held, and then the pool never shuts down.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def deferred_interrupt() -> Iterator[Callable[[], None]]:
    """Gives a function that raises the `KeyboardInterrupt`, if one is due. A second Ctrl-C is not held back."""
    is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_ours or threading.current_thread() is not threading.main_thread():
        yield lambda: None
        return
    is_due = False

    def note(*_: object) -> None:
        nonlocal is_due
        is_due = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def raise_if_due() -> None:
        if is_due:
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, note)
    try:
        yield raise_if_due
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    raise_if_due()
