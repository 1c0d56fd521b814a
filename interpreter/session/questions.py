"""Phrases a decision or a roll for a person: the question, and each choice with the components that select it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rulesrun.dsl import ir

from ..diagrams.output.palette import PAPER
from ..english import capitalise, without_underscores
from ..narration.asides import latest_aside
from ..narration.clauses import fill_in
from ..narration.spoken_labels import spoken
from ..runtime.labels import Labels
from ..runtime.state import State
from .component_styles import CORRIDOR_GLYPHS, Badge, ComponentStyles, badge, piece_key, space_key
from .link_previews import link_key, preview_links
from .placings import Placing, placing_in
from .prompts import describe_decision
from .public_names import public_names
from .rotations import rotated_tiles
from .set_questions import Pickable, build_pool, describe_set_decision


@dataclass(frozen=True)
class Choice:
    """A roll has no `action`. `keys` are the things to point at, in order, and `spaces` where each of them is.

    `parts` has the name and the value of each part of a choice that has several. One that takes a set has
    `picks`, which index the question's `pool`.
    """

    action: int | None
    label: str
    keys: tuple[str, ...] = ()
    spaces: tuple[int | None, ...] = ()
    signs: tuple[Badge, ...] = ()  # The same things in pictures, in a game that has any.
    parts: tuple[tuple[str, str], ...] = ()
    picks: tuple[int, ...] | None = None
    placing: Placing | None = None
    preview: tuple[str, ...] = ()  # The keys of the links that change along with one that is chosen.


@dataclass(frozen=True)
class Question:
    """`numbers` are those that the running script has named, such as a pot."""

    text: str
    choices: list[Choice]
    numbers: list[tuple[str, int]]
    pool: list[Pickable] = field(default_factory=list)


def build_question(styles: ComponentStyles, state: State) -> Question:
    """What the person who is asked sees."""
    labels, named = spoken(styles.game.labels), public_names(state)
    numbers = [(without_underscores(local.name), value) for local, value in named if local.type == ir.NUMBER]
    if state.seat is None:
        name = labels.decode_action(state.actions()[0], chance=True)[0].name
        verb, thing = ("roll", "") if styles.dials[name].shape == "die" else ("spin", f" the {labels.name(name)}")
        sign = badge("", PAPER, styles.dials[name].picture or ("🎲" if verb == "roll" else "🔄"))
        return Question(
            f"Your turn to {verb}{thing}", [Choice(None, verb, signs=(sign,) * styles.stylesheet.has_pictures)], []
        )
    assert state.stop
    choice = next(node for node in styles.choices if node.at == state.stop.at)
    pool = build_pool(styles, labels, state)
    sets = _set_choices(labels, state, pool)
    if choice.asking and (asked := latest_aside(state, "question", state.seat)):
        text = fill_in(labels, asked)
    elif sets:
        offer = next(each for each in choice.offers if each.operands and each.operands[0].local.type.sort == "set")
        text = describe_set_decision(labels, offer, {len(each.picks or ()) for each in sets.values()})
    else:
        known = [*named, *_settled_operand(labels, state, choice)]
        text = describe_decision(labels, choice, {local.id: labels.value(local.type, value) for local, value in known})
        if any(rule.name == state.stop.script for rule in styles.game.rules.rules):
            text = f"{without_underscores(state.stop.script)}: {text}"
    if sets:
        choices = [sets.get(action) or _build_choice(styles, labels, state, action) for action in state.actions()]
        return Question(capitalise(text), choices, numbers, pool)
    choices = [_build_choice(styles, labels, state, action) for action in state.actions()]
    if len({each.label for each in choices}) < len(choices):  # The author's labels do not tell these apart.
        choices = [_build_choice(styles, labels.plain, state, action) for action in state.actions()]
    choices = _with_mover(styles, named, choices)
    if previews := preview_links(state, choice):
        choices = [replace(each, preview=previews.get(each.action or 0, ())) for each in choices]
    choices = [replace(each, parts=_parts(labels, choice, each.action or 0)) for each in choices]
    if styles.game.rules.sides and (tiles := rotated_tiles(styles, state, choice)):
        choices = [_with_tile(each, tiles[each.action or 0]) for each in choices]
    if styles.game.rules.shapes:
        choices = [_with_placing(labels, each) for each in choices]
    return Question(capitalise(text), _shorten_labels(choices, labels.possessive(state.seat - 1)), numbers)


def _set_choices(labels: Labels, state: State, pool: list[Pickable]) -> dict[int, Choice]:
    """The choices that take a set from the pool, by their actions."""
    found = {}
    for action in state.actions() if state.offered else ():
        run = labels.decode_action(action, chance=False)[0]
        if run.subsets and run.first == state.offered[0][0]:
            picks = tuple(run.subsets.decode(action - run.first))
            found[action] = Choice(action, ", ".join(pool[slot].label for slot in picks) or "none", picks=picks)
    return found


def _with_tile(choice: Choice, tile: Badge) -> Choice:
    return replace(choice, label=f"{choice.label} {CORRIDOR_GLYPHS[tile.sides or 0]}", signs=(tile,))


def _with_placing(labels: Labels, choice: Choice) -> Choice:
    found = placing_in(labels, choice.action or 0)
    if found is None:
        return choice
    placing, parts = found
    others = tuple(part for part in choice.parts if not part[1].endswith(f" at {parts[-1][1]}"))
    return replace(choice, keys=(), spaces=placing.covers[:1], parts=others + parts, placing=placing)


def _settled_operand(labels: Labels, state: State, choice: ir.Choose) -> list[tuple[ir.Local, int]]:
    """The first of several things to be chosen, if it is a piece and the same in every option."""
    operands = choice.offers[0].operands
    if len(choice.offers) > 1 or len(operands) < 2 or operands[0].local.type.sort != "piece":
        return []
    pieces = {labels.decode_action(action, chance=False)[1][0] for action in state.actions()}
    return [(operands[0].local, pieces.pop())] if len(pieces) == 1 else []


def _with_mover(styles: ComponentStyles, named: Sequence[tuple[ir.Local, int]], choices: list[Choice]) -> list[Choice]:
    """Where only a space is chosen, its sign follows that of the piece that the script has last named, if any."""
    words = [value for local, value in named if local.type == ir.WORD]
    chips = (chip for kind in styles.chips.values() for identity, chip in kind.items() if [identity.name] == words[-1:])
    mover = next(chips, None)
    if mover is None or not mover.badge.picture or not all(map(_is_one_space, choices)):
        return choices
    return [replace(each, signs=(mover.badge, *each.signs)) for each in choices]


def _is_one_space(choice: Choice) -> bool:
    return len(choice.keys) == 1 and choice.keys[0].startswith("space:")


def _parts(labels: Labels, decision: ir.Choose, action: int) -> tuple[tuple[str, str], ...]:
    """Cards go by where they lie and not by a value, so a choice among them is never asked by its parts."""
    run, values = labels.decode_action(action, chance=False)
    types = [type for type, _, _ in run.operands]
    if len(decision.offers) > 1 or len(types) < 2 or any(type.sort == "card" for type in types):
        return ()
    names = (without_underscores(operand.local.name) for operand in decision.offers[0].operands)
    return tuple((name, labels.value(type, value)) for name, type, value in zip(names, types, values, strict=True))


def _shorten_labels(choices: list[Choice], whose: str) -> list[Choice]:
    """Without the chooser's own name, and without marks or a pile that all the choices share."""
    texts = [choice.label.removeprefix(f"{whose} ").replace(f" {whose} ", " your ") for choice in choices]
    tails = {found[0] if (found := re.search(r" \(.*\)$| in your .*", label)) else "" for label in texts}
    if len(tails) == 1 and len(texts) > 1 and all(choice.keys for choice in choices):
        texts = [label.removesuffix(*tails) for label in texts]
    if len(set(texts)) < len({choice.label for choice in choices}):
        return choices
    return [replace(choice, label=label) for choice, label in zip(choices, texts, strict=True)]


def _build_choice(styles: ComponentStyles, labels: Labels, state: State, action: int) -> Choice:
    layout = styles.game.layout
    run, operands = labels.decode_action(action, chance=False)
    keys: list[str] = []
    spaces: list[int | None] = []
    signs: list[Badge] = []
    marked = ""
    for (type, _, _), value in zip(run.operands, operands, strict=True):
        space, marked = None, ""
        if type.sort == "piece":
            places = layout.pieces[type.of].places
            chip, space = styles.piece(type.of, value * layout.stride + state.cells(places)[value] if places else value)
            keys.append(piece_key(chip, space))
            signs.append(chip.badge if chip.badge.picture else replace(chip.badge, note=chip.badge.text))
        elif type.sort == "card":
            card = labels.card_spot(type.of, value)
            space = styles.space(card.place)
            keys.append(styles.key_of(type.of, card))
            if face := styles.face_of(type.of, card):
                signs.append(styles.face(face, type.of))
        elif type.sort == "space" and (space := styles.space(value)) is not None:
            marked = labels.marked_space(space).removeprefix(labels.space(space))
            keys.append(space_key(space))
            signs.append(styles.space_badge(space))
        elif type.sort == "link":
            keys.append(link_key(value))
        elif type.sort == "player":
            keys.append(f"seat:{value + 1}")
            signs += (replace(player, note=str(value + 1)) for player in styles.players[value : value + 1])
        elif type.sort == "word":
            signs.append(styles.face(styles.game.rules.words[value]))
        spaces += [space] * (len(keys) - len(spaces))
    return Choice(
        action,
        (labels.action(action, False, state.offered) or "go on") + marked,
        tuple(keys),
        tuple(spaces),
        tuple(signs) if styles.stylesheet.has_pictures else (),
    )
