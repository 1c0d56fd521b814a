"""Finds every error and warning in a rule file, for `rulesrun check` and for the language server."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from rulesrun.dsl.diagnostics import Diagnostic, RulesError
from rulesrun.dsl.rulefile import RuleFile


class CheckResult(NamedTuple):
    """The diagnostics of a rule file, and the texts that they point into."""

    diagnostics: tuple[Diagnostic, ...]
    sources: Mapping[str, str]


def check_rule_file(
    read: Callable[[], RuleFile], players: int | None, options: Mapping[str, str], *, play: bool = False
) -> CheckResult:
    """Read, check, lower and set up a game, stopping at the first stage that has errors. Then perhaps `play` it."""
    try:
        source = read()
        diagnostics = source.check(players, options)
        if all(each.severity == "warning" for each in diagnostics):
            # Imported here to save start-up time: a file with errors never needs the interpreter.
            from rulesrun.interpreter.runtime.game import Game

            # Lowering refuses a game that is too large, and a game is largest with the most players.
            Game(source, players or max(source.player_counts), options).start()
            if play:
                from .play_checks import check_by_playing  # It loads numpy and LLVM.

                diagnostics += tuple(check_by_playing(source, players, options, diagnostics))
    except RulesError as fault:
        return CheckResult(fault.diagnostics, fault.sources)
    return CheckResult(diagnostics, source.sources)
