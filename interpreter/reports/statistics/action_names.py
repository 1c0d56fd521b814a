"""Groups actions as a designer thinks of them: by their label, and the card, piece or word that they take."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulesrun.dsl import ir

from ...core.expressions import Field
from ...english import without_underscores
from ...runtime.game import Game

ReadField = Callable[[Field], Sequence[int]]
_PLACES = ("space", "link", "pile", "player")  # These name an action only if nothing else does.


def name_action(game: Game, action: int, seat: int, read: ReadField) -> str:
    """The name of an action that a seat takes in a position, whose fields `read` gives."""
    run, codes = game.labels.decode_action(action, chance=False)
    if run.subsets:
        member = run.operands[0][0].member
        return run.name or f"a set of {without_underscores(member.of or member.sort)}s"
    operands = [(type, code) for (type, _, _), code in zip(run.operands, codes, strict=True)]
    things = [_name_thing(game, type, code, seat, read) for type, code in operands if type.sort not in _PLACES]
    if not (run.name or any(things)):
        things = [game.labels.value(type, code) for type, code in operands if type.sort != "card"]
    return " ".join(filter(None, [run.name, ", ".join(filter(None, things))])) or "an unseen card"


def _name_thing(game: Game, type: ir.Type, code: int, seat: int, read: ReadField) -> str:
    """Empty for a thing that cannot be told from others of its kind."""
    labels, layout = game.labels, game.layout
    if type.sort == "piece":
        pieces = layout.pieces[type.of]
        name = pieces.identities[code if pieces.places else code // layout.stride].name
        return "" if name is None else labels.word(name)
    if type.sort == "placing":
        return labels.word(layout.placings.orientation_of(code).word)
    if type.sort != "card":
        return labels.value(type, code)
    cards, (place, height, face) = layout.cards[type.of], labels.card_spot(type.of, code)
    if not layout.is_unordered(place):
        lying = zip(*(read(field) for field in (cards.place, cards.height, cards.face, cards.seen)), strict=True)
        found = (
            f for at, up, f, seen in lying if at == place and (at < layout.spare or up == height) and seen >> seat & 1
        )
        face = next(found, None)
    return "" if face is None else labels.word(cards.kind.faces[face].word)
