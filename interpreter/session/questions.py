"""Phrases a decision or a roll for a person: the question, and each choice with the components that select it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from rulesrun.dsl import ir

from ..english import capitalise, join_with_and, quantify, without_underscores
from ..runtime.state import State
from .component_styles import ComponentStyles, piece_key, space_key


@dataclass(frozen=True)
class Choice:
    """A roll has no `action`. `keys` are the things to point at, in order, and `spaces` where each of them is."""

    action: int | None
    label: str
    keys: tuple[str, ...] = ()
    spaces: tuple[int | None, ...] = ()


@dataclass(frozen=True)
class Question:
    """`numbers` are those that the running script has named, such as a pot."""

    text: str
    choices: list[Choice]
    numbers: list[tuple[str, int]]


def build_question(styles: ComponentStyles, state: State) -> Question:
    """What the person who is asked sees."""
    labels = styles.game.labels
    if state.seat is None:
        dial = styles.dials[labels.decode_action(state.actions()[0], chance=True)[0].name]
        verb, thing = ("roll", "") if dial.shape == "die" else ("spin", f" the {dial.name}")
        return Question(f"Your turn to {verb}{thing}", [Choice(None, verb)], [])
    choice = next((node for node in styles.choices if state.stop and node.at == state.stop.at), None)
    offers = choice.offers if choice and not any(offer.label for offer in choice.offers) else ()
    wanted = [_operand_noun(operand.local) for offer in offers for operand in offer.operands]
    script = state.stop.script if state.stop else ""
    is_rule = any(rule.name == script for rule in styles.game.rules.rules)
    text = f"choose {join_with_and(wanted) if wanted else 'one'}"
    numbers = [
        (without_underscores(name), value) for name, value in state.view(state.seat).names if isinstance(value, int)
    ]
    choices = [_build_choice(styles, state, action) for action in state.actions()]
    choices = _shorten_labels(choices, labels.possessive(state.seat - 1))
    return Question(capitalise(f"{without_underscores(script)}: {text}" if is_rule else text), choices, numbers)


def _shorten_labels(choices: list[Choice], whose: str) -> list[Choice]:
    """Without the chooser's own name, and without marks or a pile that all the choices share."""
    texts = [choice.label.removeprefix(f"{whose} ").replace(f" {whose} ", " your ") for choice in choices]
    tails = {found[0] if (found := re.search(r" \(.*\)$| in your .*", label)) else "" for label in texts}
    if len(tails) == 1 and len(texts) > 1 and all(choice.keys for choice in choices):
        texts = [label.removesuffix(*tails) for label in texts]
    if len(set(texts)) < len({choice.label for choice in choices}):
        return choices
    return [replace(choice, label=label) for choice, label in zip(choices, texts, strict=True)]


def _operand_noun(local: ir.Local) -> str:
    """A bare number or word says nothing of what it is for, so it goes with the author's name for it."""
    type, name = local.type, without_underscores(local.name)
    if type.sort == "number" and name != "number":
        return f"a number ({name})"
    return quantify(
        1,
        without_underscores(type.of) if type.sort in ("piece", "card") else name if type.sort == "word" else type.sort,
    )


def _build_choice(styles: ComponentStyles, state: State, action: int) -> Choice:
    layout, labels = styles.game.layout, styles.game.labels
    run, operands = labels.decode_action(action, chance=False)
    keys: list[str] = []
    spaces: list[int | None] = []
    marked = ""
    for (type, _, _), value in zip(run.operands, operands, strict=True):
        space, marked = None, ""
        if type.sort == "piece":
            places = layout.pieces[type.of].places
            chip, space = styles.piece(type.of, value * layout.stride + state.cells(places)[value] if places else value)
            keys.append(piece_key(chip, space))
        elif type.sort == "card":
            card = labels.card_spot(type.of, value)
            space = styles.space(card.place)
            keys.append(styles.key_of(type.of, card))
        elif type.sort == "space" and (space := styles.space(value)) is not None:
            marked = labels.marked_space(space).removeprefix(labels.space(space))
            keys.append(space_key(space))
        elif type.sort == "player":
            keys.append(f"seat:{value + 1}")
        spaces += [space] * (len(keys) - len(spaces))
    return Choice(action, (state.label(action) or "go on") + marked, tuple(keys), tuple(spaces))
