"""Phrases a choice among sets for a person, who picks things one by one and then confirms."""

from __future__ import annotations

from dataclasses import dataclass

from rulesrun.dsl import ir

from ..english import pluralise, quantify
from ..narration.spoken_labels import SpokenLabels
from ..runtime.state import State
from .component_styles import ComponentStyles, piece_key, space_key


@dataclass(frozen=True)
class Pickable:
    """One of the things that a set may hold. Those with one `key` are interchangeable, and stand side by side."""

    label: str
    key: str
    space: int | None = None


def die_key(handful: str, side: int) -> str:
    return f"die:{handful}/{side}"


def build_pool(styles: ComponentStyles, labels: SpokenLabels, state: State) -> list[Pickable]:
    """The things on offer, if a set is to be chosen."""
    for first, codes in state.offered:
        type = labels.decode_action(first, chance=False)[0].operands[0][0].member
        places = {labels.card_spot(type.of, code).place for code in codes} if type.sort == "card" else set()
        return [_pickable(styles, labels, state, type, code, len(places) == 1) for code in codes]
    return []


def _pickable(
    styles: ComponentStyles, labels: SpokenLabels, state: State, type: ir.Type, code: int, is_one_pile: bool
) -> Pickable:
    layout, label = labels.layout, labels.member(type, code)
    match type.sort:
        case "die":
            return Pickable(label, die_key(type.of, code - 1))
        case "card":
            card = labels.card_spot(type.of, code)
            if is_one_pile and layout.is_unordered(card.place):
                face = styles.face_of(type.of, card)
                label = "unseen" if face is None else styles.face(face, type.of).text
            return Pickable(label, styles.key_of(type.of, card), styles.space(card.place))
        case "piece":
            places = layout.pieces[type.of].places
            chip, space = styles.piece(type.of, code * layout.stride + state.cells(places)[code] if places else code)
            return Pickable(label, piece_key(chip, space), space)
        case "space":
            return Pickable(label, space_key(code), code)
    return Pickable(label, f"seat:{code + 1}" if type.sort == "player" else f"word:{code}")


def describe_set_decision(labels: SpokenLabels, offer: ir.Offer, sizes: set[int]) -> str:
    """`choose 3 cards to put in the crib`, given the sizes of the sets that can be chosen."""
    whole = offer.operands[0].local
    noun, least, most = labels.name(whole.type.member.of or whole.type.member.sort), min(sizes), max(sizes)
    if least == most:
        wanted = quantify(most, noun)
    elif offer.operands[0].most:
        wanted = f"up to {most} {pluralise(noun) if most > 1 else noun}"
    else:
        wanted = f"which {pluralise(noun)}"
    return f"choose {wanted}{_purpose(labels, offer.body, whole)}"


def _purpose(labels: SpokenLabels, script: ir.Script, whole: ir.Local) -> str:
    """By the first statement that does something to the set, or to the things outside it."""
    for statement in script:
        if not isinstance(statement, ir.Roll | ir.ForEach):
            continue
        things = statement.dice if isinstance(statement, ir.Roll) else statement.things
        tests = [each for each in things.walk() if isinstance(each, ir.Operation)] if things else []
        if not any(_tests_membership(each, whole) for each in tests):
            continue
        if any(each.operator == "not" and _tests_membership(each.operands[0], whole) for each in tests):
            return " to keep"
        match statement:
            case ir.Roll():
                return " to roll again"
            case ir.ForEach(body=(ir.Move(to=ir.PileOf() as pile), *_)):
                whose = "the" if pile.owner is None else "your" if isinstance(pile.owner, ir.You) else "a player's"
                return f" to put in {whose} {labels.name(pile.pile)}"
            case ir.ForEach(body=(ir.Move(), *_)):
                return " to move"
            case ir.ForEach(body=(ir.Take() as take, *_)):
                return " to set aside" if take.thing.type.sort == "die" else " to take away"
        break
    return ""


def _tests_membership(test: ir.Value, whole: ir.Local) -> bool:
    match test:
        case ir.Operation(operator="in", operands=(_, ir.Local(id=whole.id))):
            return True
    return False
