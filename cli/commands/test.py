"""`rulesrun test`: runs the examples written in rule files."""

from __future__ import annotations

import click

from rulesrun.dsl.diagnostics import Diagnostic, RulesError

from ..output.fault_story import print_last_turns
from ..output.json_output import echo_json
from ..output.messages import print_diagnostics, sanitize
from .brief_warnings import warn_briefly
from .parameter_types import FILE
from .shared_options import json_option


@click.command("test")
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@json_option
def command(files: tuple[str, ...], as_json: bool) -> None:
    """Run the examples written in rule files.

    When one fails, the position that it failed in is shown.

    \b
    Example:
      rulesrun test forest snow_white
    """
    from rulesrun.dsl.rulefile import RuleFile
    from rulesrun.interpreter.narration.position import describe_position
    from rulesrun.interpreter.runtime.examples import run_examples

    examples: list[dict[str, object]] = []
    unreadable: list[Diagnostic] = []
    for file in files:
        try:
            source = RuleFile.open(file)
            warn_briefly(file, source, None, {})
            outcomes = run_examples(source)
        except RulesError as fault:
            print_diagnostics(fault.diagnostics, fault.sources)
            unreadable += fault.diagnostics
            continue
        if not outcomes and not as_json:
            click.echo(sanitize(f"{file} has no examples"))
        for each in outcomes:
            found = {"file": each.at.file, "line": each.at.line, "title": each.title, "passed": not each.failures}
            examples.append(found | {"messages": [f"{one.message}: {one.hint}" for one in each.failures]})
            if not as_json:
                click.echo(sanitize(f"{'FAIL' if each.failures else 'ok  '}  {file}: {each.title}"))
            if each.failures and not as_json:
                print_last_turns(each.story)
                print_diagnostics(each.failures, source.sources)
                for line in describe_position(each.state.omniscient_view()) if each.state else []:
                    click.echo(sanitize(f"    {line}"), err=True)
    failed = sum(not each["passed"] for each in examples)
    if as_json:
        echo_json({"passed": len(examples) - failed, "failed": failed, "examples": examples})
    else:
        click.echo(f"{len(examples) - failed} passed, {failed} failed")
    if failed or unreadable:
        raise SystemExit(1)
