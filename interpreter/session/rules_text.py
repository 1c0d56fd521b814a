"""The rules as a player wants to read them."""

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError

from ..rulebook.book import write_rulebook
from ..rulebook.document import Rulebook
from ..rulebook.plain_text import as_text
from ..runtime.game import Game


def rulebook_of(game: Game) -> Rulebook:
    """The rulebook as data, for this game's players and options. A variant's opens with what is different."""
    return write_rulebook(game.rules, _base_rules(game))


def rules_for_players(game: Game, width: int | None = None) -> str:
    """The rulebook as plain text, with the author's emoji."""
    images = {image.key for image in game.rules.drawing.images}
    return as_text(rulebook_of(game), width, lambda passage: "" if passage.picture in images else passage.picture)


def _base_rules(game: Game) -> ir.Rules | None:
    """A variant's base, as near to this game as it allows: the variant may be for other players, or widen an option."""
    base = game.source.base
    if base is None:
        return None
    try:
        usual = base.rules(game.players)
    except RulesError:
        usual = base.rules()
    known = {option.name.casefold() for option in usual.options}
    options = {name: value for name, value in game.explicit_options.items() if name.casefold() in known}
    try:
        return base.rules(usual.players, options) if options else usual
    except RulesError:
        return usual
