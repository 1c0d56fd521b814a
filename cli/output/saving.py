"""Keeps saved games on disk: where they go, and never in place of something that would be missed."""

from __future__ import annotations

import os
import re
import shlex
import time
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import platformdirs

from rulesrun.dsl.diagnostics import RulesError, error, whole
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax.files import write_whole
from rulesrun.interpreter.runtime.state import State
from rulesrun.interpreter.session.saved_games import Saved, Scribe, read_saved, table_of
from rulesrun.interpreter.session.session import HUMAN, Table

_MOST_BYTES = 200_000_000


def _read(path: str) -> Saved:
    try:
        with open(path, "rb") as stream:
            data = stream.read(_MOST_BYTES + 1)
    except OSError as fault:
        hint = f"check its name; unless told otherwise, `rulesrun play` saves in {_folder()}"
        raise error(whole(path), f"this saved game cannot be read: {fault.strerror}", hint) from None
    if len(data) > _MOST_BYTES:
        raise error(whole(path), "this file is too large to be a saved game", "check its name")
    return read_saved(data, path)


def open_table(path: str, seats: Sequence[str] = ()) -> Table:
    return table_of(_read(path), path, RuleFile.from_text, seats)


def check_free(path: str) -> None:
    """Only an empty file, or a game between bots, which its seed brings back, may be saved over."""
    hint = "save under another name"
    if not path:
        raise error(whole("--save"), "the name of the file is empty", "name a file, such as game.json")
    if not os.path.exists(path):
        if not os.path.isdir(os.path.dirname(path) or "."):
            raise error(whole(path), "there is no such folder to save in", "make it first, or " + hint)
        return
    if not os.path.isfile(path):
        raise error(whole(path), "this is not a file that a game can be saved in", hint)
    try:
        seats = _read(path).seats if os.path.getsize(path) else []
    except RulesError:
        raise error(whole(path), "this file exists, and is not a saved game", f"{hint}, or delete it") from None
    if HUMAN in seats:
        raise error(whole(path), "this file holds a game that somebody played", f"go on with --resume, or {hint}")


def save_played(state: State, bots: Sequence[str], seed: int, number: int, path: str) -> None:
    """Save a game that was not played at a table."""
    table = Table(state.game, bots, seed, number)
    for action in state.history:
        table.take(action)
    SaveFile(table, path).save()


def resume_command(path: str, *more: str) -> str:
    return shlex.join(["rulesrun", "play", "--resume", path, *more])


def _folder() -> Path:
    return platformdirs.user_data_path("rulesrun", appauthor=False) / "games"


def _claim(folder: Path, stem: str) -> str:
    """A new, empty file that no other game can get."""
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"{stem}{f'-{number}' * (number > 1)}.json" for number in count(1))
    while True:
        try:
            (path := next(names)).touch(exist_ok=False)
        except FileExistsError:
            continue
        return str(path)


def stamp_of(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


class SaveFile:
    """The file that one table is kept in: `path`, or else a new one. `trouble` says why the last save failed."""

    def __init__(self, table: Table, path: str | None = None) -> None:
        self.table, self.path, self.trouble = table, path or "", ""
        self._scribe, self._stamp = Scribe(table), stamp_of(self.path)
        self._kept: bytes | None = None
        self._is_named = bool(path)

    @classmethod
    def resumed(cls, table: Table, path: str) -> SaveFile:
        """The file that the table came from, which is left alone until something happens."""
        file = cls(table, path)
        file._kept = file._scribe.to_bytes()
        return file

    def save(self) -> None:
        """Raises RulesError."""
        data = self._scribe.to_bytes()
        if data == self._kept:
            return
        try:
            if not self.path:
                name = re.sub(r"[^\w-]", "", Path(self.table.game.source.file).stem)[:40] or "game"
                self.path = _claim(_folder(), f"{name}-{time.strftime('%Y%m%d-%H%M')}")
            elif stamp_of(self.path) not in (self._stamp, None):
                # Another table has saved here since: both games are kept.
                self.path = _claim(Path(self.path).parent, Path(self.path).stem)
            write_whole(Path(self.path), data)
        except OSError as fault:
            message = f"the game cannot be saved here: {fault.strerror}"
            raise error(whole(self.path or str(_folder())), message, "name another file with --save") from None
        self._kept, self._stamp = data, stamp_of(self.path)

    def keep(self) -> None:
        """Save if that can be done. A full disk must not end a game."""
        try:
            self.save()
            self.trouble = ""
        except RulesError as fault:
            self.trouble = f"Not saved: {fault.diagnostics[0].message}."

    def update(self) -> None:
        """Keep the game if it has a file already, or is over. One that was only looked at leaves none behind."""
        if self.path or self.table.state.is_over:
            self.keep()

    def beside(self, table: Table) -> SaveFile:
        """A file for another table, in the same folder."""
        file = SaveFile(table, self.path if self._is_named else None)
        file._stamp = None
        return file

    def parting(self, *flags: str) -> str:
        """Where the game is now, for somebody who leaves. Nothing, if it never was saved."""
        if self.trouble or self._kept is None:
            return self.trouble
        if self.table.state.is_over:
            return f"To see this game again: {shlex.join(['rulesrun', 'replay', self.path, *flags])}"
        return f"The game is saved. To go on: {resume_command(self.path, *flags)}"
