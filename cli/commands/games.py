"""`rulesrun games`: lists the games and variants that come with rulesrun."""

from pathlib import Path
from typing import Any

import click

from rulesrun.dsl import bundled
from rulesrun.dsl.rulefile import RuleFile

from ..output.json_output import echo_json
from .shared_options import json_option


@click.command("games")
@json_option
def command(as_json: bool) -> None:
    """List the bundled games, each with its variants.

    Any command takes one of these names in place of a file.

    \b
    Example:
      rulesrun games
    """
    games = [_describe(name, RuleFile.open(path)) for name, path in bundled.games().items()]
    if as_json:
        echo_json({"games": games})
        return
    rows = [("Name", "Players", "Game")]
    for game in sorted(games, key=lambda game: (game["base"] or game["name"], bool(game["base"]))):
        counts = game["players"]
        players = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
        what = game["about"] if game["base"] else f"{game['title']}: {game['about'][:1].lower()}{game['about'][1:]}"
        rows.append(("  " * bool(game["base"]) + game["name"], players, what))
    widest = max(len(name) for name, _, _ in rows)
    for name, players, what in rows:
        click.echo(f"{name:{widest}}  {players:7}  {what}")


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
