"""Saved games on disk: chooses their paths, autosaves them, and never overwrites a game that a person played."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from rulesrun.dsl.diagnostics import RulesError, error, whole_file_span
from rulesrun.dsl.file_writing import write_atomically, write_new
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.shell_quoting import join_command
from rulesrun.interpreter.runtime.state import State
from rulesrun.interpreter.session.saved_games import SavedGame, SavedGameWriter, read_saved_game, restore_session
from rulesrun.interpreter.session.session import HUMAN, Session

from .recent_games import TableLinks, default_folder, remember_game

_MAX_BYTES = 200_000_000


def _read(path: str) -> SavedGame:
    try:
        with open(path, "rb") as stream:
            data = stream.read(_MAX_BYTES + 1)
    except OSError as fault:
        hint = f"check its name; unless told otherwise, `rulesrun play` saves in {default_folder()}"
        raise error(whole_file_span(path), f"this saved game cannot be read: {fault.strerror}", hint) from None
    if len(data) > _MAX_BYTES:
        raise error(whole_file_span(path), "this file is too large to be a saved game", "check its name")
    return read_saved_game(data, path)


def open_session(path: str, seats: Sequence[str] = ()) -> Session:
    return restore_session(_read(path), path, lambda text, file: RuleFile.from_chain([(file, text)]), seats)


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
    return join_command(["rulesrun", "play", "--resume", path, *more])


def _create_unique(folder: Path, stem: str, data: bytes, first: int = 1) -> str:
    """Writes a file under the first free name, and returns its path."""
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"{stem}{f'-{number}' * (number > 1)}.json" for number in count(first))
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
        self.links: TableLinks | None = None  # Where the game is served, or was last.
        self.earlier_games: list[str] = []  # The files to which this one's earlier games have gone.
        self._is_at_table = False
        self._remembered: tuple[str, TableLinks | None] | None = None

    @classmethod
    def from_existing(cls, session: Session, path: str) -> SaveFile:
        """The file that the session was read from. It is not rewritten until the game changes."""
        file = cls(session, path)
        file._saved_bytes = file._serialiser.to_bytes()
        return file

    def save(self) -> None:
        """Write the game if it has changed. Raises RulesError if that fails."""
        data = self._serialiser.to_bytes()
        if data != self._saved_bytes:
            self._write(data)
        if self._is_at_table and self._remembered != (self.path, self.links):
            self._remembered = self.path, self.links
            remember_game(self.path, self.links)

    def _write(self, data: bytes) -> None:
        try:
            if not self.path:
                name = re.sub(r"[^\w-]", "", Path(self.session.game.source.file).stem)[:40] or "game"
                self.path = _create_unique(default_folder(), f"{name}-{time.strftime('%Y%m%d-%H%M')}", data)
            elif file_stamp(self.path) not in (self._stamp, None):
                # Another session has saved here since, so keep both games.
                self.path = _create_unique(Path(self.path).parent, Path(self.path).stem, data)
            else:
                write_atomically(self.path, data)
        except OSError as fault:
            message = f"the game cannot be saved here: {fault.strerror}"
            raise error(
                whole_file_span(self.path or str(default_folder())), message, "name another file with --save"
            ) from None
        self._saved_bytes, self._stamp = data, file_stamp(self.path)

    def try_save(self) -> None:
        """Save, recording a failure in `last_error`. A full disk must not end a game."""
        try:
            self.save()
            self.last_error = ""
        except RulesError as fault:
            self.last_error = f"Not saved: {fault.diagnostics[0].message}."

    def begin(self) -> None:
        """Save before the first move, so that the path can be shown, and a bare `--resume` finds it."""
        self._is_at_table = True
        self.try_save()

    def discard_if_unplayed(self) -> None:
        """Remove a file that nobody asked for, if the game in it was left before anybody had moved."""
        session = self.session
        earlier = islice(session.states, len(session.states) - 1)
        is_played = session.state.is_over or session.undos or any(map(session.person_asked, earlier))
        if not (self._is_named or is_played) and self._stamp and file_stamp(self.path) == self._stamp:
            with suppress(OSError):
                os.remove(self.path)
                self.path, self._saved_bytes = "", None

    def for_next_game(self, session: Session) -> SaveFile:
        """The same path for another session, so that it holds the game in progress. This one moves beside it."""
        self.try_save()
        file = SaveFile(session, self.path)
        file.links, file.earlier_games = self.links, self.earlier_games
        file._stamp = None  # Until this game is safe elsewhere, the next must not replace it.
        if self.path:
            with suppress(OSError):
                kept = _create_unique(Path(self.path).parent, Path(self.path).stem, self._serialiser.to_bytes(), 2)
                file.earlier_games, file._stamp = [*self.earlier_games, kept], self._stamp
        file.begin()
        return file

    def opening_message(self, *flags: str) -> str:
        """Tells a person who sits down how to get the game back, however it stops."""
        return self.last_error or f"Saved after every move. To go on later: {resume_command(self.path, *flags)}"

    def exit_message(self, *flags: str) -> str:
        """Tells a person who leaves how to resume or replay the game. Empty if it was never saved."""
        if self.last_error or self._saved_bytes is None:
            return self.last_error
        if self.session.state.is_over:
            return f"To see this game again: {join_command(['rulesrun', 'replay', self.path, *flags])}"
        return f"The game is saved. To go on: {resume_command(self.path, *flags)}"
