"""Keeps Ctrl-C quiet while the `rulesrun` command is still importing, before its own handler is in place.

Both entry points import the top package before any code of the command, so that imports this module first of all.
A program that uses rulesrun as a library is left as it is.
"""

import os
import sys


def _is_the_command() -> bool:
    program = sys.argv[0] if sys.argv else ""
    if program == "-m":  # Python is still looking for the module, whose name stands just before the arguments.
        return sys.orig_argv[-len(sys.argv)].endswith("rulesrun.cli")
    return os.path.basename(program) in ("rulesrun", "rulesrun.exe", "rulesrun-script.py")


def _stop_if_interrupted(error: BaseException | None) -> None:
    """Exit as the command does. An import that is interrupted may raise another error, with Ctrl-C as its cause."""
    while error is not None:
        if isinstance(error, KeyboardInterrupt):
            os.write(2, b"\nStopped.\n")
            os._exit(130)
        error = error.__cause__ or error.__context__


def _report_uncaught(kind: type[BaseException], error: BaseException, traceback: object) -> None:
    _stop_if_interrupted(error)
    sys.__excepthook__(kind, error, error.__traceback__)


def _report_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python prints and then ignores an interrupt inside a callback, and every import runs one."""
    _stop_if_interrupted(unraisable.exc_value)
    sys.__unraisablehook__(unraisable)


if _is_the_command():
    sys.excepthook, sys.unraisablehook = _report_uncaught, _report_unraisable
