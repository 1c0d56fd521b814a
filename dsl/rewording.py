"""Resolves a game that uses everyday wording, by rewriting its refused lines until none is left that can be.

Only a line that the parser or the resolver refuses is rewritten, so a line that loads as it stands keeps its meaning.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from .diagnostics import Diagnostic, RulesError, Span
from .syntax.everyday.game_rewriter import GameRewriter
from .syntax.lines import SourceLine
from .syntax.parser import parse_lines
from .syntax.tree import Rulebook
from .syntax.tree_builder import build_tree

T = TypeVar("T")


def resolve_reworded(
    lines: Sequence[SourceLine], rulebook: Rulebook, players: int, resolve: Callable[[Rulebook], T]
) -> tuple[Rulebook, T]:
    """The game in plain wording, and what `resolve` makes of it. Raises RulesError."""
    rewriter = GameRewriter(lines, rulebook.declarations, players)
    fault: RulesError | None = None
    while True:
        known = len(rewriter.rewritten)
        plain = rewriter.plain_lines()
        if rewriter.errors:
            raise RulesError(rewriter.errors, rulebook.sources)
        if fault and len(rewriter.rewritten) == known:
            raise RulesError((_with_reading(each, rewriter.rewritten) for each in fault.diagnostics), fault.sources)
        if errors := parse_lines(plain):
            # A rewrite that does not even parse has misread its line, so the resolver's own words are the better ones.
            raise fault or RulesError(errors, rulebook.sources)
        reworded = replace(rulebook, declarations=build_tree(plain, rulebook.sources))
        try:
            return reworded, resolve(reworded)
        except RulesError as error:
            fault = error
            rewriter.refused += [each.at for each in error.diagnostics]


def _with_reading(diagnostic: Diagnostic, rewritten: dict[Span, str]) -> Diagnostic:
    """An error in a rewritten line says how the line was read. Its fixes would be for words that are not there."""
    for at, text in rewritten.items():
        if at.file == diagnostic.at.file and at.line <= diagnostic.at.line <= at.end_line and '"' not in text:
            fixes = tuple(fix for fix in diagnostic.fixes if all(edit.at != at for edit in fix.edits))
            return replace(diagnostic, hint=f"{diagnostic.hint} (the line is read as `{text}`)", fixes=fixes)
    return diagnostic
