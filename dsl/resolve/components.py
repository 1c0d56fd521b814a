"""Declarations of what is in the box: kinds, pieces, cards, piles, counters, dice and wheels."""

from .. import ir, limits
from ..syntax.tree import Syntax
from . import lists, phrases
from .amounts import amount, fixed
from .box import Box
from .faults import Fault, Refusal, a, refuse
from .names import key, singular
from .scope import Scope
from .trees import first, part, parts


def declare_kind(node: Syntax, box: Box) -> None:
    box.kinds[key(part(node))] = ir.Kind(at=node.at, name=part(node).text, words=lists.distinct(node.parts[1], box))


def declare_pieces(node: Syntax, box: Box) -> None:
    name = part(node)
    copies, per_player = amount(node.parts[1], box), _per_player(node.parts[2], box)
    names = lists.distinct(node.parts[3], box)
    if max(copies, 1) * (len(names) or 1) * (box.players if per_player else 1) > limits.PIECES:
        raise refuse(node.at, Fault.TOO_MANY, limit=limits.PIECES, what="pieces of this kind")
    box.pieces[key(name)] = ir.Pieces(at=node.at, name=name.text, names=names, copies=copies, per_player=per_player)


def _per_player(per: Syntax | None, box: Box) -> bool:
    if per and key(part(per)) != "player":
        raise box.unknown(part(per), "owner", ["player"], "write `per player`, or leave it out")
    return per is not None


def declare_cards(node: Syntax, box: Box) -> None:
    faces: dict[tuple[frozenset[int], int | None], ir.Face] = {}
    items = lists.items(part(node, 1), box)
    if sum(item.copies for item in items) > limits.CARDS:
        raise refuse(node.at, Fault.TOO_MANY, limit=limits.CARDS, what="cards of this kind")
    for item in items:
        marks = tuple(dict.fromkeys(box.word(bit) for bit in item.bits if isinstance(bit, str)))
        numbers = [bit for bit in item.bits if isinstance(bit, int)]
        if len(numbers) > 1:
            raise refuse(item.at, Fault.TWO_NUMBERS, what="face")
        number = numbers[0] if numbers else None
        if same := faces.get((frozenset(marks), number)):
            face = same.model_copy(update={"copies": same.copies + item.copies})
        else:
            word = box.word(" ".join([*box.spelt(marks), *map(str, numbers)]))
            face = ir.Face(at=item.at, word=word, marks=marks, number=number, copies=item.copies)
        faces[frozenset(marks), number] = face
    box.cards[key(part(node))] = ir.Cards(at=node.at, name=part(node).text, faces=tuple(faces.values()))


def declare_pile(node: Syntax, box: Box) -> None:
    name, of, traits = part(node), node.parts[1], parts(part(node, 3))
    kind = singular(key(of), box.cards) if of else next(iter(box.cards), None)
    if kind is None:
        if of:
            raise box.unknown(of, "kind of card", box.cards, f"declare `cards {of.text}: …`")
        if box.broken:
            raise Refusal
        raise refuse(node.at, Fault.MISSING, what="cards", example="a line such as `cards card: 1 to 10` for this pile")
    per_player = _per_player(node.parts[2], box)
    box.piles[key(name)] = ir.Pile(
        at=node.at,
        name=name.text,
        cards=box.cards[kind].name,
        per_player=per_player,
        ordered=first(traits, "ordered") is not None,
        seen_by=_audience(traits, name, per_player, box),
    )


def _audience(traits: list[Syntax], name: Syntax, owned: bool, box: Box) -> ir.Audience:
    audiences: dict[str, ir.Audience] = {"everybody": "all", "owner": "owner", "nobody": "nobody"}
    said = [each for each in traits if each.kind == "seen"]
    if not said:
        return "all"
    if len(said) > 1:
        raise refuse(said[1].at, Fault.REPEATED, name="seen by")
    who = part(said[0])
    if key(who) not in audiences:
        raise box.unknown(who, "audience", audiences, "write `everybody`, `its owner` or `nobody`")
    if key(who) == "owner" and not owned:
        raise refuse(said[0].at, Fault.NO_OWNER, name=name.text)
    return audiences[key(who)]


def declare_counter(node: Syntax, box: Box) -> None:
    name, traits = part(node), parts(part(node, 3))
    per, owned = _holder(part(part(node, 1)), box) if node.parts[1] else (None, False)
    start = phrases.value(part(node, 2), Scope(box, "size"))
    if start.type not in (ir.NUMBER, ir.TRUTH, ir.WORD, ir.PLAYER):
        raise refuse(start.at, Fault.COUNTER_TYPE, found=a(start.type))
    if ordered := first(traits, "ordered"):
        raise refuse(ordered.at, Fault.STRAY_RELATION, relation="in order", example="pile deck, in order")
    seen_by = _audience(traits, name, owned, box)
    box.counters[key(name)] = ir.Counter(
        at=node.at, name=name.text, type=start.type, initial=fixed(start, box), per=per, seen_by=seen_by
    )


def _holder(name: Syntax, box: Box) -> tuple[ir.Type, bool]:
    """The type of thing that has a counter, and whether such things have owners."""
    if kind := box.pieces.get(key(name)):
        return ir.Type(sort="piece", of=kind.name), kind.per_player
    if key(name) not in ("player", "space"):
        advice = "write `per player`, `per space`, or a kind of piece"
        raise box.unknown(name, "holder of counters", ["player", "space", *box.pieces], advice)
    return (ir.PLAYER, True) if key(name) == "player" else (ir.SPACE, bool(box.seats))


def declare_spinner(node: Syntax, box: Box) -> None:
    columns, listed = _outcomes(node, box)
    outcomes: dict[tuple[int, ...], ir.Outcome] = {}
    for outcome in listed:
        same = outcomes.get(outcome.values)
        outcomes[outcome.values] = same.model_copy(update={"weight": same.weight + outcome.weight}) if same else outcome
    if sum(outcome.weight for outcome in listed) > limits.LARGEST_NUMBER:
        raise refuse(node.at, Fault.TOO_MANY, limit=limits.LARGEST_NUMBER, what="shares in all")
    box.spinners[key(part(node))] = ir.Spinner(
        at=node.at,
        name=part(node).text,
        shape="die" if node.kind == "die" else "spinner",
        columns=columns,
        outcomes=tuple(outcomes.values()),
    )


def declare_wheel(node: Syntax, box: Box) -> None:
    columns, listed = _outcomes(node, box)
    if sum(outcome.weight for outcome in listed) > limits.OUTCOMES:
        raise refuse(node.at, Fault.TOO_MANY, limit=limits.OUTCOMES, what="pictures on this wheel")
    pictures = tuple(ir.Outcome(at=each.at, values=each.values) for each in listed for _ in range(each.weight))
    box.wheels[key(part(node))] = ir.Wheel(at=node.at, name=part(node).text, columns=columns, pictures=pictures)


def _outcomes(node: Syntax, box: Box) -> tuple[tuple[ir.Type, ...], list[ir.Outcome]]:
    items = lists.items(part(node, 1), box)
    shapes = [tuple(ir.WORD if isinstance(bit, str) else ir.NUMBER for bit in item.bits) for item in items]
    outcomes = []
    for item, shape in zip(items, shapes, strict=True):
        if shape != shapes[0]:
            usual, odd = (" and ".join(map(a, each)) for each in (shapes[0], shape))
            raise refuse(item.at, Fault.UNEVEN, name=part(node).text, first=usual, other=odd)
        values = tuple(box.word(bit) if isinstance(bit, str) else bit for bit in item.bits)
        if item.copies:
            outcomes.append(ir.Outcome(at=item.at, values=values, weight=item.copies))
    if not outcomes:
        raise refuse(node.at, Fault.NO_OUTCOMES, name=part(node).text)
    return shapes[0], outcomes
