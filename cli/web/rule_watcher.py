"""Watches a rule file, its bases and its sheets, and loads them again when they are saved with different rules."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from rulesrun.dsl.diagnostics import RulesError, Span
from rulesrun.dsl.named_files import sheet_paths
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.faults import PlayFault
from rulesrun.interpreter.runtime.game import Game
from rulesrun.interpreter.session.session import Session

from ..output.messages import render_diagnostics
from ..output.saving import file_stamp


def error_text(fault: RulesError) -> str:
    """An error as text for the page, with file names only, so that guests do not learn the host's folders."""
    short = (
        replace(
            each,
            at=_short(each.at),
            notes=tuple(note._replace(at=_short(note.at)) for note in each.notes),
            fixes=tuple(
                fix._replace(edits=tuple(e._replace(at=_short(e.at)) for e in fix.edits)) for fix in each.fixes
            ),
        )
        for each in fault.diagnostics
    )
    # The move that failed was never made, so the table's own story stops short of it.
    last_turn = fault.story_seen_by(None)[-1:] if isinstance(fault, PlayFault) else []
    return "".join(f"{line}\n\n" for line in last_turn) + render_diagnostics(
        short, {PurePath(file).name: text for file, text in fault.sources.items()}
    )


def _short(at: Span) -> Span:
    return at._replace(file=PurePath(at.file).name)


def _is_stream(file: str) -> bool:
    """A pipe cannot be read twice."""
    return os.path.exists(file) and not (os.path.isfile(file) or os.path.isdir(file))


class RuleWatcher:
    """After `reload`, `game` has the new rules, or `error` says what is wrong. If nothing differs, neither is set."""

    def __init__(self, file: str | None) -> None:
        self.file, self.error = file, ""
        self.game: Game | None = None
        self._stamps: dict[str, object] = {file: "unread"} if file and not _is_stream(file) else {}

    def has_changed(self) -> bool:
        return any(file_stamp(path) != stamp for path, stamp in self._stamps.items())

    def reload(self, session: Session) -> None:
        self.game, self.error = None, ""
        # Stamped before reading, so that a save in the meantime is seen next time.
        self._stamps = {path: file_stamp(path) for path in self._stamps}
        try:
            source = RuleFile.open(self.file or "")
            self._watch_paths(source.sources)
            if source.text != session.game.source.text:
                game = Game(source, session.game.players, session.game.explicit_options)
                session.restart_with(game).seat_bots()
                self.game = game
        except RulesError as fault:
            self._watch_paths(fault.sources)
            self.error = error_text(fault)

    def _watch_paths(self, sources: Mapping[str, str]) -> None:
        paths = [*sources, *sheet_paths(sources)]
        self._stamps = dict.fromkeys(paths, "unread") | self._stamps
