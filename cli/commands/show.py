"""`rulesrun show`: prints a game's rules with its variants merged in, as text or as the typed IR."""

import sys

import click

from rulesrun.dsl.rulefile import RuleFile

from ..output.messages import harmless
from . import common


@click.command("show")
@common.file_argument
@common.players_option
@common.set_option
@click.option("--json", "as_json", is_flag=True, help="Print the typed IR as one JSON object.")
def command(file: str, players: int | None, options: dict[str, str], as_json: bool) -> None:
    """Print the rules with variants merged in, as one rule file.

    Options given with --set become its defaults.

    \b
    Example:
      rulesrun show forest_no_camping
    """
    source = RuleFile.open(file)
    if as_json:
        common.echo_json(source.rules(players, options).model_dump(mode="json"))
        return
    if players is not None or options:
        settings = {
            each.name: each.value for each in source.rules(players, options).options if each.value != each.default
        }
        source = source.with_defaults(settings)
    if sys.stdout.isatty():
        click.echo("\n".join(harmless(line.expandtabs(4)) for line in source.text.splitlines()))
    else:
        # A file that is written this way must be UTF-8, whatever the console's own encoding.
        click.echo(source.text.encode(), nl=False)
    # Faults are told after the text, which helps to find them.
    source.rules(players)
