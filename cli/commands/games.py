"""`rulesrun games`: lists the games and variants that come with rulesrun."""

import sys
from pathlib import Path
from typing import Any

import click

from rulesrun.dsl import bundled
from rulesrun.dsl.rulefile import RuleFile

from ..output.json_output import echo_json
from ..output.messages import wants_colour
from .shared_options import json_option

# By whether a game has a board, and whether it has dice or a spinner.
_HEADINGS = {
    (True, True): "Board games with dice or a spinner",
    (True, False): "Other board games",
    (False, False): "Card games",
    (False, True): "Dice and spinner games",
}


@click.command("games")
@json_option
def command(as_json: bool) -> None:
    """List the bundled games by kind, each with its variants.

    Any command takes one of these names in place of a file.

    \b
    Example:
      rulesrun games
    """
    files = {name: RuleFile.open(path) for name, path in bundled.games().items()}
    games = [_describe(name, file) for name, file in files.items()]
    if as_json:
        echo_json({"games": games})
        return
    width = max(len(game["name"]) + 2 * bool(game["base"]) for game in games)
    click.echo(f"{'Name':{width}}  Players  Game")
    games.sort(key=lambda game: (game["base"] or game["name"], bool(game["base"])))
    for contents, heading in _HEADINGS.items():
        click.echo(click.style(f"\n{heading}", bold=True), color=wants_colour(sys.stdout))
        for game in games:
            if _contents(files[game["base"] or game["name"]]) == contents:
                click.echo(_row(game, width))


def _contents(file: RuleFile) -> tuple[bool, bool]:
    kinds = {part.kind for part in file.declarations}
    return "board" in kinds, not kinds.isdisjoint({"die", "spinner"})


def _row(game: dict[str, Any], width: int) -> str:
    counts, name = game["players"], "  " * bool(game["base"]) + game["name"]
    players = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
    what = game["about"] if game["base"] else f"{game['title']}: {game['about'][:1].lower()}{game['about'][1:]}"
    return f"{name:{width}}  {players:7}  {what}"


def _describe(name: str, file: RuleFile) -> dict[str, Any]:
    texts = {part.kind: part.line.tokens[1].text for part in file.declarations if part.kind in ("title", "about")}
    return {
        "name": name,
        "title": texts["title"],
        "about": texts.get("about", ""),
        "players": file.player_counts,
        "base": Path(file.base.file).stem if file.base else None,
        "file": file.file,
    }
