"""The rules as a player wants to read them."""

from ..runtime.game import Game

_FOR_AUTHORS = ("example", "strategy", "drawing")


def rules_for_players(game: Game) -> str:
    """The text of the rules without examples, strategies and drawing hints, and then the options that were set."""
    lines, is_kept = [], True
    for line in game.source.text.expandtabs(4).splitlines():
        if line[:1].strip():
            is_kept = line.replace(":", " ").casefold().partition(" ")[0] not in _FOR_AUTHORS
        if is_kept:
            lines.append(line)
    changed = [f"{each.name} = {each.value}" for each in game.rules.options if each.value != each.default]
    return "\n".join(lines).strip() + (f"\n\n# In this game, {', '.join(changed)}." if changed else "")
