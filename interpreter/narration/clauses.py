"""Puts one deed into words."""

from __future__ import annotations

from collections import Counter, defaultdict

from rulesrun.dsl import ir

from ..core.expressions import members
from ..core.layout import Identity
from ..runtime.labels import Words, capitalised, counted, listed, plural, spoken
from .cards import lying, named, passes, placed
from .deeds import MANY, Deed, Seen


def clause(words: Words, deed: Deed, here: int | None = None) -> tuple[int | None, str]:
    """Who does it, and what they do; with no player, a sentence of its own. `here` is the space last moved to."""
    seen = deed.steps[0]
    event, actor, details = seen
    name = spoken(event.name)
    match event.kind:
        case "miss":
            return actor, "misses this turn"
        case "skip":
            return actor, f"cannot move{'' if here is None else ' again'}" if name else "has nothing to choose"
        case "roll":
            shape = next(each.shape for each in words.rules.spinners if each.name == event.name)
            outcomes = [words.outcome(event.types[1:], each.details) for each in deed.steps]
            return actor, f"{'rolls' if shape == 'die' else 'spins'} {', '.join(outcomes)}"
        case "dial":
            return actor, f"dials the {name} to {words.outcome(event.types[1:], details)}"
        case "choose":
            return actor, f'chooses "{event.name}"' if event.name else f"chooses {listed(_things(words, seen))}"
        case "pick":
            return actor, f"draws {listed(_things(words, seen))} at random"
        case "land" | "place":
            return actor, _walk(words, deed) if deed.walk else _moves(words, deed.steps)
        case "give":
            taker = details[1]
            pieces = _pieces(words, deed.steps, None)
            return actor, f"takes over {pieces}" if taker == actor else f"gives {pieces} to {words.player(taker)}"
        case "swap":
            return actor, "swaps {} with {}".format(*_things(words, seen, placed_for=actor))
        case "pass":
            return actor, passes(words, deed)
        case "shuffle":
            return actor, f"shuffles the {plural(name)}"
        case "show":
            seats = members(details[1])
            if seats == [actor]:
                return actor, f"looks at {placed(words, deed, actor, here)}"
            to = "" if len(seats) == words.rules.players else f" to {listed(words.player(seat) for seat in seats)}"
            return actor, f"shows {placed(words, deed, actor, here)}{to}"
        case "see":
            return None, f"The shuffle leaves {placed(words, deed, None)}"
        case "flip" if details[1]:
            return actor, f"turns {deed.again} up" if deed.again else f"turns up {placed(words, deed, actor, here)}"
        case "flip":
            return actor, f"turns {deed.again or counted(len(deed.steps), spoken(event.types[1].of))} facedown"
        case "count":
            return _counts(words, deed.steps)
        case "next":
            return details[0], "plays again" if details[0] == actor else "plays next"
        case "owe":
            return details[0], "will miss a turn"
        case "out":
            return details[0], "is out"
        case "reverse":
            return actor, "reverses the order of play"
        case "score" if len(deed.steps) == 1:
            return details[0], f"scores {details[1]}"
        case "score":
            return None, listed(f"{words.player(each.details[0])} scores {each.details[1]}" for each in deed.steps)
    said = [text for pair in zip(event.texts, [*_things(words, seen), ""], strict=False) for text in pair if text]
    return None, capitalised("".join(text if text[0] in ",.!?:;" else f" {text}" for text in said).strip())


def _things(words: Words, seen: Seen, placed_for: int | None = None) -> list[str]:
    return [
        _thing(words, type, value, placed_for) for type, value in zip(seen.event.types[1:], seen.details, strict=True)
    ]


def _thing(words: Words, type: ir.Type, value: int, placed_for: int | None = None) -> str:
    if type.sort == "piece" and words.layout.pieces[type.of].places:
        value //= words.layout.stride
    if type.sort == "card" and placed_for is not None:
        return f"{words.value(type, value)} {lying(words, words.layout.card(type.of, value).place, placed_for)}"
    return words.value(type, value)


def _pieces(words: Words, steps: list[Seen], speaker: int | None) -> str:
    kind = steps[0].event.types[1].of
    tally = Counter(words.layout.piece(kind, step.details[0])[0] for step in steps)
    if len(tally) > MANY:
        return counted(len(steps), spoken(kind))

    def some(identity: Identity, count: int) -> str:
        if count == 1:
            return words.piece(kind, identity, speaker)
        if identity.owner is None or identity.owner == speaker:
            return counted(count, words.noun(kind, identity))
        return f"{count} of {words.whose(identity.owner)} {plural(words.noun(kind, identity))}"

    return listed(some(identity, count) for identity, count in tally.items())


def _moves(words: Words, steps: list[Seen]) -> str:
    layout, actor = words.layout, steps[0].actor
    targets = {step.details[1] for step in steps}
    if targets <= {layout.spare, layout.gone}:
        origins = {step.details[0] % layout.stride for step in steps}
        where = f" on {words.marked_space(*origins)}" if len(origins) == 1 and min(origins) < layout.spare else ""
        away = "out of play" if layout.gone in targets else "off the board"
        return f"takes {_pieces(words, steps, actor)}{where} {away}"
    if len(steps) > MANY or (len(steps) > 1 and len(targets) == 1):
        where = f"on {words.marked_space(*targets)}" if len(targets) == 1 else "in place"
        return f"puts {_pieces(words, steps, actor)} {where}"
    told = [_move(words, step).split(" ", 1) for step in steps]
    return listed(rest if n and verb == told[n - 1][0] else f"{verb} {rest}" for n, (verb, rest) in enumerate(told))


def _move(words: Words, step: Seen) -> str:
    layout, kind, to = words.layout, step.event.types[1].of, step.details[1]
    identity, place = layout.piece(kind, step.details[0])
    piece = words.piece(kind, identity, step.actor)
    if to >= layout.spare:
        return _moves(words, [step])
    if place >= layout.spare:
        return f"puts {piece} on {words.marked_space(to)}"
    origin = f" from {words.space(place)}" if layout.pieces[kind].kind.copies > 1 else ""
    return f"moves {piece}{origin} to {words.marked_space(to)}"


def _walk(words: Words, deed: Deed) -> str:
    first, last = deed.steps[0], deed.steps[-1]
    past = f" over {named(words, deed.passed)}" if deed.passed else ""
    piece = _pieces(words, [first], first.actor)
    return f"walks {piece} {len(deed.steps)} steps{past} to {words.marked_space(last.details[1])}"


def _counts(words: Words, steps: list[Seen]) -> tuple[int | None, str]:
    event, actor = steps[0].event, steps[0].actor
    name, type = spoken(event.name), event.types[-1]
    spans: dict[int, tuple[int, int]] = {}
    for step in steps:
        holder, (old, new) = step.details[0] if len(step.details) == 3 else 0, step.details[-2:]
        spans[holder] = spans.get(holder, (old, new))[0], new
    changes = {holder: span for holder, span in spans.items() if span[0] != span[1]}
    if not changes:
        return None, ""
    if len(changes) > 1 and type.sort == "number":
        return actor, _by_amount(words, event.types[1], name, changes)
    clauses = []
    for holder, (old, new) in changes.items():
        verb = "sets" if type.sort != "number" else "raises" if new > old else "lowers"
        if len(event.types) == 3:
            what = name
        elif event.types[1].sort == "player":
            what = f"{'their' if holder == actor else words.whose(holder)} {name}"
        else:
            what = f"{name} {_holders(words, event.types[1], [holder])}"
        clauses.append(f"{verb} {what} to {words.value(type, new)}")
    return actor, listed(clauses)


def _by_amount(words: Words, type: ir.Type, name: str, changes: dict[int, tuple[int, int]]) -> str:
    holders: dict[int, list[int]] = defaultdict(list)
    for holder, (old, new) in changes.items():
        holders[new - old].append(holder)
    return listed(
        f"{'raises' if by > 0 else 'lowers'} {name} by {abs(by)} {_holders(words, type, some)}"
        for by, some in holders.items()
    )


def _holders(words: Words, type: ir.Type, holders: list[int]) -> str:
    many = counted(len(holders), spoken(type.of or type.sort))
    names = many if len(holders) > 2 * MANY else listed(_thing(words, type, holder) for holder in holders)
    return f"{'on' if type.sort == 'space' else 'for'} {names}"
