"""How worker processes are started on each platform: forked on Linux, and spawned afresh elsewhere."""

from __future__ import annotations

import multiprocessing
import os
import sys
from multiprocessing.context import BaseContext, SpawnContext, SpawnProcess
from types import ModuleType

CAN_FORK = sys.platform == "linux"
_MOST_ON_WINDOWS = 61  # `ProcessPoolExecutor` refuses more there.


def allowed_processes(wanted: int) -> int:
    return min(wanted, _MOST_ON_WINDOWS) if sys.platform == "win32" else wanted


def imports_script(has_users_bots: bool) -> bool:
    """Whether each worker imports the user's script again, as it must to find a bot that is defined there."""
    return has_users_bots and not CAN_FORK


def process_context(has_users_bots: bool) -> BaseContext:
    """A context that needs no `if __name__ == "__main__"` in the user's script, wherever that can be had."""
    if imports_script(has_users_bots):
        return multiprocessing.get_context("spawn")
    return multiprocessing.get_context("fork") if CAN_FORK else _ContextWithoutScript()


def exit_if_importing_script() -> None:
    """End a new worker quietly if the script that it imports starts workers too. Its parent says what is wrong."""
    if getattr(multiprocessing.current_process(), "_inheriting", False):
        os._exit(1)


class _ProcessWithoutScript(SpawnProcess):
    def start(self) -> None:
        # A spawned process imports whatever is `__main__` at this moment.
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = script


class _ContextWithoutScript(SpawnContext):
    Process = _ProcessWithoutScript
