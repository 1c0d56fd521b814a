"""Shows a rule file's warnings in a line each, before a command plays or draws it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulesrun.dsl import bundled
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.shell_quoting import join_command

from ..output.messages import sanitize

if TYPE_CHECKING:
    from rulesrun.dsl import ir
    from rulesrun.dsl.rulefile import RuleFile

_MOST_LINES = 5


def warn_briefly(name: str, source: RuleFile, rules: ir.Rules | None, options: Mapping[str, str]) -> None:
    """Print to standard error the warnings for these players and options. `rules` None is the default game."""
    if not options and Path(source.file).is_relative_to(bundled.FOLDER):
        return  # A test holds that no bundled game warns.
    from rulesrun.dsl.checks.warnings import find_warnings_in_use

    found = []
    # A command reports the errors that stop it, and what is too deep to check may still play.
    with suppress(RulesError, RecursionError):
        rules = rules or source.rules(None, options)
        found = find_warnings_in_use(rules, lambda players: source.rules(players, options), source.rulebook)
    if not rules or not found:
        return
    for each in found[:_MOST_LINES]:
        click.echo(sanitize(f"warning: {each.at.file}:{each.at.line}: {each.message}"), err=True)
    command = ["rulesrun", "check", name, *(word for pair in options.items() for word in ("--set", "=".join(pair)))]
    command += ["--players", str(rules.players)] * (rules.players != rules.player_counts[0])
    more = f"{len(found) - _MOST_LINES} more, and " * (len(found) > _MOST_LINES)
    click.echo(sanitize(f"For {more}what to do: {join_command(command)}"), err=True)
