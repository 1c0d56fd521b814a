"""Keeps compiled engines in the user's cache, by the rules, so that a second run writes no LLVM IR to look them up."""

from __future__ import annotations

import io
import os
import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

import llvmlite

from rulesrun.dsl.disk_cache import cached

from ..codegen.engine import NativeEngine
from ..codegen.jit import Target
from ..core.program import Program
from ..runtime.game import Game

Other = TypeVar("Other")


def cached_engine(game: Game, settings: object, make: Callable[[], NativeEngine | Other]) -> NativeEngine | Other:
    """What `make` gives for these rules, this version and this processor. `settings` must print all else that counts.

    An engine is kept without its program. One from the cache is given the game's, which has the same outline.
    """
    made: list[NativeEngine | Other] = []

    def pickled() -> bytes:
        made.append(engine := make())
        if not isinstance(engine, NativeEngine) or _outline(engine.program) != _outline(game.program):
            return b""
        _ProgramlessPickler(data := io.BytesIO()).dump(engine)
        return data.getvalue()

    lowering = game.rules, game.given, game.lowered.context.trace, game.lowered.context.unrolls_pieces
    data = cached("engine", repr((_version(), Target.host(), lowering, settings)).encode(), pickled)
    if made or not data:
        return made[0] if made else make()
    engine: NativeEngine = _Unpickler(data, game.program).load()
    return engine


@cache
def _version() -> list[object]:
    """The source files stand for the version, since a checkout changes without a new number."""
    files = (
        os.path.join(folder, name)
        for folder, _, names in os.walk(Path(__file__).resolve().parents[1])
        for name in names
        if name.endswith(".py")
    )
    stamps = sorted((file, (found := os.stat(file)).st_mtime_ns, found.st_size) for file in files)
    return [sys.version, llvmlite.__version__, stamps]


def _outline(program: Program) -> object:
    """All that an engine reads of its program in play."""
    return program.players, program.turn_limit, program.events, program.sources, program.payoffs is None


class _ProgramlessPickler(pickle.Pickler):
    def persistent_id(self, obj: object) -> str | None:
        return "program" if isinstance(obj, Program) else None


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, program: Program) -> None:
        super().__init__(io.BytesIO(data))
        self._program = program

    def persistent_load(self, pid: object) -> Program:
        return self._program
