"""Turns what the compiler found into what the author is told: located at their own line, with fixes that work."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Protocol

from .. import bundled, ir
from ..checks.variant_changes import Merged, find_leftover_words, find_wiped_routes
from ..diagnostics import Diagnostic, Fix, RulesError
from ..syntax.parser import read_document
from ..variants.declarations import Declaration
from .blame import blame_variant, blame_variant_in_play
from .verification import Outcome, with_verified_fixes

Options = Mapping[str, bool | int | str]


class Source(Protocol):
    """What is needed here of a `RuleFile`."""

    @property
    def file(self) -> str: ...
    @property
    def base(self) -> Source | None: ...
    @property
    def sources(self) -> Mapping[str, str]: ...
    @property
    def declarations(self) -> Sequence[Declaration]: ...
    @property
    def player_counts(self) -> list[int]: ...
    def with_text(self, file: str, text: str) -> Source: ...
    def compile(self, players: int | None = None, options: Options | None = None) -> ir.Rules: ...
    def findings(self, players: int | None = None, options: Options | None = None) -> list[Diagnostic]: ...


Find = Callable[[Source], Sequence[Diagnostic]]


def advise_on_reading(fault: RulesError, read: Callable[[str, str], Source]) -> RulesError:
    """The error for a file that cannot be parsed or merged. `read` takes a file's name and other text for it."""
    is_syntax_error = any(
        _has_syntax_errors(file, fault.sources[file])
        for file in {each.at.file for each in fault.diagnostics} & fault.sources.keys()
    )

    def diagnose(file: str, text: str) -> Outcome:
        return _outcome(lambda: read(file, text), _errors(None, None), file, text)

    found = with_verified_fixes(Outcome(fault.diagnostics, is_syntax_error), fault.sources, diagnose)
    return RulesError(found, fault.sources)


def advise_on_errors(source: Source, fault: RulesError, players: int | None, options: Options | None) -> RulesError:
    """The error for rules that do not compile."""
    return RulesError(_advise(source, fault.diagnostics, _errors(players, options)), fault.sources)


def advise_on_check(source: Source, players: int | None, options: Options | None) -> Sequence[Diagnostic]:
    """All that `check` finds without playing."""

    def find(other: Source) -> list[Diagnostic]:
        # Settings are for the file that was asked about: its base may not have them.
        found = other.findings(players, options) if other.file == source.file else other.findings()
        return found if any(each.severity == "error" for each in found) else found + _variant_warnings(other)

    found = find(source)
    if wiped := [each for each in _wiped_routes(source) if each in found]:
        # What goes away once the routes are mended only follows from their loss.
        mending = Fix("", tuple(each.fixes[0].edits[0] for each in wiped))
        text = mending.apply(source.sources[source.file])
        left = _outcome(lambda: source.with_text(source.file, text), find, source.file, text).diagnostics
        found = [each for each in found if each in wiped or any(each.at[:2] == other.at[:2] for other in left)]
    return _advise(source, found, find)


def advise_on_fault(source: Source, fault: Diagnostic) -> Diagnostic:
    """An error in play, moved from a base's line to the variant's if the variant led to it."""
    while source.file == "--set" and source.base:
        source = source.base
    if source.base is None or not fault.at.line or fault.at.file not in source.base.sources:
        return fault
    is_base_sound = all(file.startswith(str(bundled.FOLDER)) for file in source.base.sources)
    return blame_variant_in_play(fault, source.file, source.sources, source.declarations, is_base_sound)


def _advise(source: Source, found: Sequence[Diagnostic], find: Find) -> tuple[Diagnostic, ...]:
    def diagnose(file: str, text: str) -> Outcome:
        return _outcome(lambda: source.with_text(file, text), find, file, text)

    return with_verified_fixes(Outcome(_locate(source, found, find)), source.sources, diagnose)


def _locate(source: Source, found: Sequence[Diagnostic], find: Find) -> list[Diagnostic]:
    """The diagnostics, with each one that lies in a base moved to the first variant in the chain that has it."""
    base, file = source.base, source.file
    inherited = [each for each in found if base and each.at.line and each.at.file in base.sources]
    if base is None or not inherited or file == "--set":
        return list(found)
    in_base = {each.at for each in find(base)}

    def diagnose(text: str) -> Sequence[Diagnostic]:
        return _outcome(lambda: source.with_text(file, text), find, file, text).diagnostics

    caused = [each for each in inherited if each.at not in in_base]
    return [
        *_locate(base, [each for each in inherited if each.at in in_base], find),
        *blame_variant(caused, file, source.sources[file], source.declarations, diagnose),
        *(each for each in found if each not in inherited),
    ]


def _errors(players: int | None, options: Options | None) -> Find:
    def find(source: Source) -> Sequence[Diagnostic]:
        names = {each.key[1] for each in source.declarations if each.kind == "option"}
        known = {name: value for name, value in (options or {}).items() if name.casefold() in names}
        try:
            source.compile(players if players in source.player_counts else None, known)
        except RulesError as fault:
            return fault.diagnostics
        return ()

    return find


def _outcome(read: Callable[[], Source], find: Find, file: str, text: str) -> Outcome:
    try:
        return Outcome(find(read()))
    except RulesError as fault:
        return Outcome(fault.diagnostics, _has_syntax_errors(file, text))


def _has_syntax_errors(file: str, text: str) -> bool:
    try:
        read_document(text, file)
    except RulesError:
        return True
    return False


def _merged(source: Source) -> Merged:
    return Merged(source.declarations, cache(lambda: source.compile(max(source.player_counts))))


def _wiped_routes(source: Source) -> list[Diagnostic]:
    try:
        return list(find_wiped_routes(_merged(source), _merged(source.base), source.file)) if source.base else []
    except RulesError:
        return []  # With errors in either game there are no routes to compare.


def _variant_warnings(source: Source) -> list[Diagnostic]:
    if source.base is None:
        return []
    return [*_wiped_routes(source), *find_leftover_words(_merged(source), _merged(source.base), source.file)]
