"""`rulesrun show`: prints a game's rules with its variants merged in, as text or at any stage of the compiler."""

import sys
from typing import Literal, assert_never, get_args

import click

from rulesrun.dsl.diagnostics import refusing_deep_recursion
from rulesrun.dsl.rulefile import RuleFile

from ..output.json_output import echo_json
from ..output.messages import sanitize
from . import shared_options

Stage = Literal["syntax", "ir", "core", "llvm"]


@click.command("show")
@shared_options.file_argument
@shared_options.players_option
@shared_options.set_option
@click.option("--json", "as_json", is_flag=True, help="Print the typed IR as one JSON object.")
@click.option("--stage", type=click.Choice(get_args(Stage)), help="Print what this stage of the compiler makes of it.")
def command(file: str, players: int | None, options: dict[str, str], as_json: bool, stage: Stage | None) -> None:
    """Print the rules with variants merged in, as one rule file.

    Options given with --set become its defaults. What --stage prints is for
    reading, and may change between releases.

    \b
    Examples:
      rulesrun show forest_no_camping
      rulesrun show pig --stage core
    """
    if as_json and stage:
        raise click.UsageError("--json and --stage cannot be used together: --json always prints the typed IR.")
    source = RuleFile.open(file)
    if as_json:
        echo_json(source.rules(players, options).model_dump(mode="json"))
        return
    if stage:
        with refusing_deep_recursion(source.file, source.sources):
            text = _stage_text(stage, source, players, options)
        _echo("\n".join(map(sanitize, text.split("\n"))))
    else:
        source = _with_settings(source, players, options)
        lines = (sanitize(line.expandtabs(4)) + "\n" for line in source.text.splitlines())
        _echo("".join(lines) if sys.stdout.isatty() else source.text)
    if stage in (None, "syntax"):
        # Errors are reported after the text, which helps to find them.
        source.rules(players, options)


def _with_settings(source: RuleFile, players: int | None, options: dict[str, str]) -> RuleFile:
    """The rules with the options that were given as their defaults."""
    if players is None and not options:
        return source
    chosen = source.rules(players, options).options
    return source.with_defaults({each.name: each.value for each in chosen if each.value != each.default})


def _stage_text(stage: Stage, source: RuleFile, players: int | None, options: dict[str, str]) -> str:
    # Each stage is imported only when it is asked for, to save start-up time.
    match stage:
        case "syntax":
            from rulesrun.dsl.syntax.tree_printer import format_tree

            return format_tree(_with_settings(source, players, options).plain_rulebook(players).declarations)
        case "ir":
            from rulesrun.dsl.ir.printer import format_rules

            return format_rules(source.rules(players, options))
        case "core":
            from rulesrun.interpreter.core.printer import format_program
            from rulesrun.interpreter.runtime.game import Game

            return format_program(Game(source, players, options).program, source.sources)
        case "llvm":
            from rulesrun.interpreter.codegen.engine import llvm_text
            from rulesrun.interpreter.runtime.game import Game

            return llvm_text(Game(source, players, options).program).rstrip("\n") + "\n"
        case _:
            assert_never(stage)


def _echo(text: str) -> None:
    # A file that is written this way must be UTF-8, whatever the console's own encoding.
    click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)
