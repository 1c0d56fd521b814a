"""`rulesrun check`: reports the errors and warnings in rule files."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import click

from rulesrun.dsl.diagnostics import Diagnostic, RulesError
from rulesrun.dsl.rulefile import RuleFile

from ..output.messages import harmless, report
from . import common


class Verdict(NamedTuple):
    """All that is wrong with a rule file, and the texts that it points into."""

    diagnostics: tuple[Diagnostic, ...]
    sources: Mapping[str, str]


@click.command("check")
@click.argument("files", metavar="FILE...", type=common.FILE, nargs=-1, required=True)
@click.option("--players", type=int, metavar="N", help="Only for this many players. [default: every number allowed]")
@common.set_option
@common.json_option
def command(files: tuple[str, ...], players: int | None, options: dict[str, str], as_json: bool) -> None:
    """Report the errors and warnings in rule files.

    The exit status is 1 if there is an error. Warnings alone leave it at 0.

    \b
    Example:
      rulesrun check forest snow_white
    """
    said: dict[Diagnostic, None] = {}
    for file in files:
        diagnostics, sources = verdict(partial(RuleFile.open, file), players, options)
        # A fault in a base is told once, however many of its variants are checked.
        new = [each for each in diagnostics if each not in said]
        said |= dict.fromkeys(new)
        if not as_json:
            if new:
                report(new, sources)
                click.echo(err=True)
            click.echo(harmless(f"{file}: {_tally(diagnostics)}"))
    if as_json:
        common.echo_json({"diagnostics": [_as_json(each) for each in said]})
    click.get_current_context().exit(int(any(each.severity == "error" for each in said)))


def verdict(read: Callable[[], RuleFile], players: int | None, options: Mapping[str, str]) -> Verdict:
    """Take a rule file as far as it will go, up to the start of play."""
    try:
        source = read()
        diagnostics = source.check(players, options)
        if all(each.severity == "warning" for each in diagnostics):
            from rulesrun.interpreter.runtime.game import Game

            # Lowering refuses a game that is too large, and a game is largest with the most players.
            Game(source, players or max(source.player_counts), options).start()
    except RulesError as fault:
        return Verdict(fault.diagnostics, fault.sources)
    return Verdict(diagnostics, source.sources)


def _tally(diagnostics: tuple[Diagnostic, ...]) -> str:
    counts = {kind: sum(each.severity == kind for each in diagnostics) for kind in ("error", "warning")}
    return ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items() if count) or "ok"


def _as_json(diagnostic: Diagnostic) -> dict[str, object]:
    at = diagnostic.at._asdict()
    return {"severity": diagnostic.severity, **at, "message": diagnostic.message, "hint": diagnostic.hint}
