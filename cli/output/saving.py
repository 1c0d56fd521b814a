"""Saved games on disk: chooses their paths, autosaves them, and never overwrites a game that a person played."""

from __future__ import annotations

import os
import re
import shlex
import time
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import platformdirs

from rulesrun.dsl.diagnostics import RulesError, error, whole_file_span
from rulesrun.dsl.file_writing import write_atomically, write_new
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.state import State
from rulesrun.interpreter.session.saved_games import SavedGame, SavedGameWriter, read_saved_game, restore_session
from rulesrun.interpreter.session.session import HUMAN, Session

_MAX_BYTES = 200_000_000


def _read(path: str) -> SavedGame:
    try:
        with open(path, "rb") as stream:
            data = stream.read(_MAX_BYTES + 1)
    except OSError as fault:
        hint = f"check its name; unless told otherwise, `rulesrun play` saves in {_default_folder()}"
        raise error(whole_file_span(path), f"this saved game cannot be read: {fault.strerror}", hint) from None
    if len(data) > _MAX_BYTES:
        raise error(whole_file_span(path), "this file is too large to be a saved game", "check its name")
    return read_saved_game(data, path)


def open_session(path: str, seats: Sequence[str] = ()) -> Session:
    return restore_session(_read(path), path, RuleFile.from_text, seats)


def check_can_save_to(path: str) -> None:
    """Raises RulesError unless the path is new, or holds nothing, or holds a game between bots that its seed
    reproduces.
    """
    hint = "save under another name"
    if not path:
        raise error(whole_file_span("--save"), "the name of the file is empty", "name a file, such as game.json")
    if not os.path.exists(path):
        if not os.path.isdir(os.path.dirname(path) or "."):
            raise error(whole_file_span(path), "there is no such folder to save in", "make it first, or " + hint)
        return
    if not os.path.isfile(path):
        raise error(whole_file_span(path), "this is not a file that a game can be saved in", hint)
    try:
        seats = _read(path).seats if os.path.getsize(path) else []
    except RulesError:
        raise error(
            whole_file_span(path), "this file exists, and is not a saved game", f"{hint}, or delete it"
        ) from None
    if HUMAN in seats:
        raise error(
            whole_file_span(path), "this file holds a game that somebody played", f"go on with --resume, or {hint}"
        )


def save_played(state: State, bots: Sequence[str], seed: int, number: int, path: str) -> None:
    """Save a game that was played outside a session, as by `rulesrun run`."""
    session = Session(state.game, bots, seed, number)
    for action in state.history:
        session.take(action)
    SaveFile(session, path).save()


def resume_command(path: str, *more: str) -> str:
    return shlex.join(["rulesrun", "play", "--resume", path, *more])


def _default_folder() -> Path:
    return platformdirs.user_data_path("rulesrun", appauthor=False) / "games"


def _create_unique(folder: Path, stem: str, data: bytes) -> str:
    """Writes a file under the first free name, and returns its path."""
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"{stem}{f'-{number}' * (number > 1)}.json" for number in count(1))
    while True:
        try:
            write_new(path := next(names), data)
        except FileExistsError:
            continue
        return str(path)


def file_stamp(path: str) -> tuple[int, int, int] | None:
    """A value that changes whenever the file is written or replaced; None if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


class SaveFile:
    """The file that one session is saved in: `path`, or else a new one. `last_error` says why the last save failed."""

    def __init__(self, session: Session, path: str | None = None) -> None:
        self.session, self.path, self.last_error = session, path or "", ""
        self._serialiser, self._stamp = SavedGameWriter(session), file_stamp(self.path)
        self._saved_bytes: bytes | None = None
        self._is_named = bool(path)

    @classmethod
    def from_existing(cls, session: Session, path: str) -> SaveFile:
        """The file that the session was read from. It is not rewritten until the game changes."""
        file = cls(session, path)
        file._saved_bytes = file._serialiser.to_bytes()
        return file

    def save(self) -> None:
        """Write the game if it has changed. Raises RulesError if that fails."""
        data = self._serialiser.to_bytes()
        if data == self._saved_bytes:
            return
        try:
            if not self.path:
                name = re.sub(r"[^\w-]", "", Path(self.session.game.source.file).stem)[:40] or "game"
                self.path = _create_unique(_default_folder(), f"{name}-{time.strftime('%Y%m%d-%H%M')}", data)
            elif file_stamp(self.path) not in (self._stamp, None):
                # Another session has saved here since, so keep both games.
                self.path = _create_unique(Path(self.path).parent, Path(self.path).stem, data)
            else:
                write_atomically(self.path, data)
        except OSError as fault:
            message = f"the game cannot be saved here: {fault.strerror}"
            raise error(
                whole_file_span(self.path or str(_default_folder())), message, "name another file with --save"
            ) from None
        self._saved_bytes, self._stamp = data, file_stamp(self.path)

    def try_save(self) -> None:
        """Save, recording a failure in `last_error`. A full disk must not end a game."""
        try:
            self.save()
            self.last_error = ""
        except RulesError as fault:
            self.last_error = f"Not saved: {fault.diagnostics[0].message}."

    def autosave(self) -> None:
        """Save if the game already has a file or is over, so that a game with no move leaves no file behind."""
        if self.path or self.session.state.is_over:
            self.try_save()

    def for_next_game(self, session: Session) -> SaveFile:
        """A new file for another session, in the same folder."""
        file = SaveFile(session, self.path if self._is_named else None)
        file._stamp = None
        return file

    def exit_message(self, *flags: str) -> str:
        """Tells a person who leaves how to resume or replay the game. Empty if it was never saved."""
        if self.last_error or self._saved_bytes is None:
            return self.last_error
        if self.session.state.is_over:
            return f"To see this game again: {shlex.join(['rulesrun', 'replay', self.path, *flags])}"
        return f"The game is saved. To go on: {resume_command(self.path, *flags)}"
