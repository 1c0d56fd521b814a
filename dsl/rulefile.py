"""The pipeline from a rule file to the typed IR: read, parse, merge variants, resolve, check."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from . import limits
from .diagnostics import Diagnostic, RulesError, refusing_deep_recursion
from .named_files import sheet_paths
from .syntax.formatter import format_lines, in_quotes
from .syntax.lines import all_lines
from .syntax.parser import Document, read_document
from .syntax.tree import Rulebook
from .variants.bases import load_base_chain, open_document
from .variants.declarations import Declaration, keep_preferences
from .variants.explanations import update_explanations
from .variants.merge import merge
from .variants.seats import fit_to_seats

if TYPE_CHECKING:
    from . import ir
    from .image_set import ImageSet
    from .sheets.inlining import Sheets

Options = Mapping[str, bool | int | str]


@dataclass(frozen=True, eq=False)
class RuleFile:
    """A game or variant that has been read and merged, for any number of players and any options."""

    file: str
    base: RuleFile | None
    declarations: list[Declaration] = field(repr=False)
    rulebook: Rulebook = field(repr=False)
    stored_images: Mapping[str, str] | None = field(default=None, repr=False)  # None: read them from their files.
    sheets: Sheets = field(default_factory=dict, repr=False)  # The rows that it and its bases read from sheets.

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> RuleFile:
        """The rule file at a path, or else the bundled game of that name."""
        with cls._advising({}):
            return cls._merge_chain(load_base_chain(open_document(os.fspath(path)), {}))

    @classmethod
    def from_text(cls, text: str, file: str = "<text>", unsaved: Mapping[str, str] | None = None) -> RuleFile:
        """Rules that are not on disk. A variant's base is looked for beside `file`.

        `unsaved` holds the text to take in place of a base's, by its real path.
        """
        with cls._advising(unsaved or {}):
            return cls._read(file, text, unsaved or {})

    @classmethod
    def _read(cls, file: str, text: str, unsaved: Mapping[str, str]) -> RuleFile:
        return cls._merge_chain(load_base_chain(read_document(text, file), unsaved))

    @classmethod
    @contextmanager
    def _advising(cls, unsaved: Mapping[str, str]) -> Iterator[None]:
        """Give the errors of reading a file their fixes."""
        try:
            yield
        except RulesError as fault:
            from .fixes.advice import advise_on_reading  # Only a file with errors pays for this.

            raise advise_on_reading(fault, lambda file, text: cls._read(file, text, unsaved)) from None

    @classmethod
    def from_chain(cls, files: Iterable[tuple[str, str]], sheets: Sheets | None = None) -> RuleFile:
        """Rules from the name and text of each file: the original game, then each variant of the one before.

        No file is opened for a sheet: the rows of each must be in `sheets`.
        """
        return cls._merge_chain([read_document(text, file) for file, text in files], sheets or {})

    @classmethod
    def _merge_chain(cls, documents: list[Document], stored: Sheets | None = None) -> RuleFile:
        original, *variants = documents
        merged = cls._merge_onto(original, None, stored)
        for variant in variants:
            merged = cls._merge_onto(variant, merged, stored)
        return merged

    @classmethod
    def _merge_onto(cls, document: Document, base: RuleFile | None, stored: Sheets | None = None) -> RuleFile:
        sources = {**(base.sources if base else {}), document.file: document.text}
        sheets = base.sheets if base else {}
        if sheet_paths({document.file: document.text}):
            from .sheets.inlining import inline_sheets  # Only a file with a sheet pays for this.

            document, sheets = inline_sheets(document, sources, sheets, stored)
        declarations = merge(document, base.declarations if base else None, sources)
        if base:
            declarations = update_explanations(base.declarations, declarations, document.file, sources)
        nodes = tuple(declaration.node for declaration in declarations)
        rulebook = Rulebook(document.file, nodes, sources, base.rulebook if base else None)
        merged = cls(document.file, base, declarations, rulebook, base.stored_images if base else None, sheets)
        is_reseated = any(each.kind == "players" and each.line.at.file == document.file for each in declarations)
        return merged._fitted_to_seats(base) if base and is_reseated else merged

    def _fitted_to_seats(self, base: RuleFile) -> RuleFile:
        """A variant's `players` line stands as it is written, unless the rules then miss one of the base's colours."""
        fitted = fit_to_seats(self.declarations, base.declarations, self.file, self.sources)
        if all(new is old for new, old in zip(fitted, self.declarations, strict=True)):
            return self
        with suppress(RulesError):
            self.compile()
            return self
        rulebook = replace(self.rulebook, declarations=tuple(declaration.node for declaration in fitted))
        return replace(self, declarations=fitted, rulebook=rulebook)

    def with_text(self, file: str, text: str) -> RuleFile:
        """The same chain of files, with other text for one of them."""
        changed = self.from_chain({**self.sources, file: text}.items(), self.sheets)
        return changed if self.stored_images is None else changed.with_images(self.stored_images)

    def with_images(self, images: Mapping[str, str]) -> RuleFile:
        """The same rules, with the `images` that were stored with them. They will open no image file."""
        return replace(self, base=self.base and self.base.with_images(images), stored_images=images)

    @property
    def images(self) -> Mapping[str, str]:
        """The images that the drawing hints name, in the form in which saved games and pickles keep them."""
        return self._image_set.by_path

    @cached_property
    def _image_set(self) -> ImageSet:
        from .image_set import ImageSet  # Imported late for the same reason as in `rules`: start-up time.

        return ImageSet(self.rulebook, self.stored_images)

    @property
    def sources(self) -> Mapping[str, str]:
        """The text of this file and of each of its bases, which diagnostics point into."""
        return self.rulebook.sources

    @property
    def player_counts(self) -> list[int]:
        """The numbers of players that the file says it is for."""
        nodes = (declaration.node for declaration in self.declarations if declaration.kind == "players")
        bounds = ((node.child("fewest"), node.optional("most")) for node in nodes)
        ranges = [range(int(low.text), int((high or low).text) + 1) for low, high in bounds]
        return [count for count in range(1, limits.PLAYERS + 1) if any(count in each for each in ranges)]

    def with_defaults(self, options: Options) -> RuleFile:
        """The same rules as a variant that sets these options would make them."""
        if not options:
            return self
        spelt = {name: ("no", "yes")[value] if isinstance(value, bool) else value for name, value in options.items()}
        return self._with_lines([f"set {name} to {spelt[name]}" for name in spelt], "--set")

    def with_measures(self, lines: Iterable[str]) -> RuleFile:
        """The same rules as a variant with these `measure` lines would make them."""
        return self._with_lines(lines, "--measure")

    def _with_lines(self, lines: Iterable[str], file: str) -> RuleFile:
        title = next(each for each in self.declarations if each.kind == "title").line.tokens[1].text
        return self._merge_onto(read_document("\n".join([f'variant {in_quotes(title)} of ""', *lines]), file), self)

    @property
    def measure_lines(self) -> dict[str, str]:
        """The text of each `measure`, by its folded name."""
        measures = (each for each in self.declarations if each.kind == "measure")
        return {each.key[1]: format_lines([each.line], self.rulebook.declarations).strip() for each in measures}

    @cached_property
    def text(self) -> str:
        """The rules as one file that needs no base and no sheet."""
        if self.base is None and not self.sheets:
            return self.sources[self.file]
        lines = [declaration.line for declaration in self.declarations]
        # A base's advice lapses where a variant took its decision away; in a single file it would be an error.
        with suppress(RulesError):
            if any(declaration.kind == "strategy" for declaration in self.declarations):
                applicable = {each.at for strategy in self.compile().strategies for each in strategy.preferences}
                lines = [
                    keep_preferences(line, applicable) if line.tokens[0].symbol == "STRATEGY" else line
                    for line in lines
                ]
        return format_lines([line for line in lines if line.block or not line.opens_block], self.rulebook.declarations)

    def rules(self, players: int | None = None, options: Options | None = None) -> ir.Rules:
        """The typed IR, for the fewest players unless told. Raises RulesError."""
        try:
            return self.compile(players, options)
        except RulesError as fault:
            from .fixes.advice import advise_on_errors  # Only a file with errors pays for this.

            raise advise_on_errors(self, fault, players, options) from None

    def compile(self, players: int | None = None, options: Options | None = None) -> ir.Rules:
        """Like `rules`, but errors stay where they were found, and their fixes are untried."""
        # Imported here to save start-up time: `format`, `show` and `games` do without the IR.
        from .checks.highlight_leaks import guard_highlights
        from .checks.information_leaks import find_information_leaks

        with refusing_deep_recursion(self.file, self.sources):
            _, rules = self._resolve(players, options or {})
            if errors := dict.fromkeys(find_information_leaks(rules)):
                raise RulesError(errors, self.sources)
            drawing = self._image_set.embed(guard_highlights(rules))
        strategies = tuple(each for each in rules.strategies if each.preferences)
        return rules.model_copy(update={"strategies": strategies, "drawing": drawing})

    def plain_rulebook(self, players: int | None = None, options: Options | None = None) -> Rulebook:
        """The syntax that is resolved, with any everyday wording rewritten; or as written, if it has an error."""
        with suppress(RulesError), refusing_deep_recursion(self.file, self.sources):
            return self._resolve(players, options or {})[0]
        return self.rulebook

    def _resolve(self, players: int | None, options: Options) -> tuple[Rulebook, ir.Rules]:
        from .resolve import resolve  # Imported late for the same reason as in `rules`: start-up time.

        if not self._is_everyday:
            with suppress(RulesError):
                return self.rulebook, resolve(self.rulebook, players, options)
        from .rewording import resolve_reworded  # Only a file with a refused line pays for this.

        lines = [declaration.line for declaration in self.declarations]
        seats = players or min(self.player_counts, default=1)
        return resolve_reworded(lines, self.rulebook, seats, lambda plain: resolve(plain, players, options))

    @cached_property
    def _is_everyday(self) -> bool:
        """Whether a line is known to need rewriting before the resolver has seen it."""
        rules = [declaration.line.block for declaration in self.declarations if declaration.kind == "rule"]
        words = (token.text.lower() for block in rules for line in all_lines(block) for token in line.tokens)
        # `the other pawn` may resolve and still need rewriting.
        if ("the", "other") in pairwise(words):
            return True
        return any(line.plain for line in all_lines(declaration.line for declaration in self.declarations))

    def check(self, players: int | None = None, options: Options | None = None) -> tuple[Diagnostic, ...]:
        """The errors, or else the warnings, in the order of the files and their lines.

        Every number of players is looked at, unless one is given.
        """
        from .fixes.advice import advise_on_check  # Imported late for the same reason as in `rules`: start-up time.

        found = advise_on_check(self, players, options)
        files = {file: index for index, file in enumerate(self.sources)}
        return tuple(sorted(dict.fromkeys(found), key=lambda each: (files.get(each.at.file, 0), each.at[1:])))

    def findings(self, players: int | None = None, options: Options | None = None) -> list[Diagnostic]:
        """Like `check`, but diagnostics stay where they were found, and their fixes are untried."""
        from .checks import diagnose  # Imported late for the same reason as in `rules`: start-up time.

        try:
            with refusing_deep_recursion(self.file, self.sources):
                rulebook = self.plain_rulebook(players, options)
                found = diagnose(lambda count: self.compile(count, options), players, rulebook)
        except RulesError as fault:
            found = list(fault.diagnostics)
        return found

    def locate_fault(self, fault: Diagnostic) -> Diagnostic:
        """An error in play, moved to the variant's line if that led to a fault in a line of the base."""
        from .fixes.advice import advise_on_fault  # Only a game with a fault pays for this.

        return advise_on_fault(self, fault)
