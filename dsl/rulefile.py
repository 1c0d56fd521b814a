"""The pipeline from a rule file to the typed IR: read, parse, merge variants, resolve, check."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .diagnostics import Diagnostic, RulesError
from .parsing import Document, read_document
from .sources import chain_of, open_document
from .syntax import Rulebook

if TYPE_CHECKING:
    from . import ir

Options = Mapping[str, bool | int | str]


@dataclass(frozen=True)
class RuleFile:
    """A game or variant that has been read, for any number of players and any options."""

    document: Document
    rulebook: Rulebook
    base: RuleFile | None = None

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> RuleFile:
        return cls._of(open_document(os.fspath(path)))

    @classmethod
    def from_text(cls, text: str, file: str = "<text>") -> RuleFile:
        return cls._of(read_document(text, file))

    @classmethod
    def _of(cls, document: Document) -> RuleFile:
        chain_of(document)
        return cls(document, Rulebook(document.file, document.declarations, {document.file: document.text}))

    @property
    def file(self) -> str:
        return self.document.file

    @property
    def text(self) -> str:
        return self.document.text

    def rules(self, players: int | None = None, options: Options | None = None) -> ir.Rules:
        from .resolve import resolve

        return resolve(self.rulebook, players, options or {})

    def check(self, players: int | None = None, options: Options | None = None) -> tuple[Diagnostic, ...]:
        try:
            self.rules(players, options)
        except RulesError as fault:
            return fault.diagnostics
        return ()
