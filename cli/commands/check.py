"""`rulesrun check`: reports the errors and warnings in rule files."""

from functools import partial

import click

from rulesrun.dsl.diagnostics import Diagnostic
from rulesrun.dsl.rulefile import RuleFile

from ..checking import check_rule_file
from ..output.json_output import echo_json
from ..output.messages import print_diagnostics, sanitize
from .parameter_types import FILE
from .shared_options import json_option, set_option


@click.command("check")
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@click.option("--players", type=int, metavar="N", help="Only for this many players. [default: every number allowed]")
@set_option
@click.option("--no-play", is_flag=True, help="Only read the rules, and play no games.")
@json_option
def command(files: tuple[str, ...], players: int | None, options: dict[str, str], no_play: bool, as_json: bool) -> None:
    """Report the errors and warnings in rule files.

    A few hundred quick games are played too, to find faults, stalls and rules that never fire.

    The exit status is 1 if there is an error. Warnings alone leave it at 0.

    \b
    Example:
      rulesrun check forest snow_white
    """
    reported: dict[Diagnostic, None] = {}
    for file in files:
        diagnostics, sources = check_rule_file(partial(RuleFile.open, file), players, options, play=not no_play)
        # An error in a base is reported once, however many of its variants are checked.
        new = [each for each in diagnostics if each not in reported]
        reported |= dict.fromkeys(new)
        if not as_json:
            if new:
                print_diagnostics(new, sources)
                click.echo(err=True)
            click.echo(sanitize(f"{file}: {_summary(diagnostics)}"))
    if as_json:
        echo_json({"diagnostics": [_as_json(each) for each in reported]})
    click.get_current_context().exit(int(any(each.severity == "error" for each in reported)))


def _summary(diagnostics: tuple[Diagnostic, ...]) -> str:
    counts = {kind: sum(each.severity == kind for each in diagnostics) for kind in ("error", "warning")}
    return ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items() if count) or "ok"


def _as_json(diagnostic: Diagnostic) -> dict[str, object]:
    at = diagnostic.at._asdict()
    fixes = [
        {"title": fix.title, "edits": [{**edit.at._asdict(), "text": edit.text} for edit in fix.edits]}
        for fix in diagnostic.fixes
    ]
    notes = [{**note.at._asdict(), "message": note.message} for note in diagnostic.notes]
    words = {"message": diagnostic.message, "hint": diagnostic.hint}
    return {"severity": diagnostic.severity, **at, **words, "fixes": fixes, "notes": notes}
