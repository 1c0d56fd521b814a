"""Notices when a rule file, or a base of it, is saved with other rules than those being played."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.game import Game
from rulesrun.interpreter.session.session import Table

from ..output.messages import render
from ..output.saving import stamp_of


def told(fault: RulesError) -> str:
    """An error for the page. Guests have no need to know the host's folders."""
    short = (replace(each, at=each.at._replace(file=PurePath(each.at.file).name)) for each in fault.diagnostics)
    return render(short, {PurePath(file).name: text for file, text in fault.sources.items()})


def _is_stream(file: str) -> bool:
    """A pipe cannot be read twice."""
    return os.path.exists(file) and not (os.path.isfile(file) or os.path.isdir(file))


class Watch:
    """After `look`, `game` has the new rules, or `error` says what is wrong with them, or there is neither."""

    def __init__(self, file: str | None) -> None:
        self.file, self.error = file, ""
        self.game: Game | None = None
        self._stamps: dict[str, object] = {file: "unread"} if file and not _is_stream(file) else {}

    def has_changed(self) -> bool:
        return any(stamp_of(path) != stamp for path, stamp in self._stamps.items())

    def look(self, table: Table) -> None:
        self.game, self.error = None, ""
        # Stamped before reading, so that a save in the meantime is seen next time.
        self._stamps = {path: stamp_of(path) for path in self._stamps}
        try:
            source = RuleFile.open(self.file or "")
            self._follow(source.sources)
            if source.text != table.game.source.text:
                game = Game(source, table.game.players, table.game.asked)
                table.renewed(game).seat_bots()
                self.game = game
        except RulesError as fault:
            self._follow(fault.sources)
            self.error = told(fault)

    def _follow(self, paths: Iterable[str]) -> None:
        self._stamps = dict.fromkeys(paths, "unread") | self._stamps
