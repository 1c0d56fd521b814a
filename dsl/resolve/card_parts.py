"""Parts of a card, which are its number and its word of each kind: showing one, and asking whether it is known."""

from collections.abc import Iterable

from .. import ir
from ..diagnostics import Diagnostic
from ..syntax.tree import Syntax
from . import build
from .errors import ResolveError, quoted_list, suggest
from .names import fold_case, name_key
from .noun_phrase import NounPhrase
from .symbols import SymbolTable
from .syntax_queries import words_of


def shown_part(node: Syntax) -> tuple[Syntax, NounPhrase] | None:
    """The part that a statement shows, and the cards that it is shown of.

    Without `only`, `show the suit of the card` shows every card of that suit, since a word stands for what bears it.
    """
    if node.kind == "show_part":
        return node.child("part"), NounPhrase.from_syntax(node.child("thing"))
    if node.kind != "show":
        return None
    phrase = NounPhrase.from_syntax(node.child("thing"))
    if phrase.head.kind != "the" or len(phrase.words) != 1 or not phrase.relations or phrase.relations[0].kind != "of":
        return None
    (part,), cards = phrase.words, phrase.object_of(phrase.relations[0])
    return (part, cards) if cards.head.kind == "every" or name_key(part) == "number" else None


def names_of_shown_parts(statements: Iterable[Syntax]) -> set[str]:
    return {name_key(found[0]) for found in map(shown_part, statements) if found}


def parts_of(type: ir.Type, symbols: SymbolTable) -> dict[str, str]:
    """The parts that some cards of a kind have, as they are spelt, by their keys."""
    faces = symbols.cards[fold_case(type.of)].faces
    marks = {mark for face in faces for mark in face.marks}
    parts = {"number": "number"} if any(face.number is not None for face in faces) else {}
    return parts | {key: kind.name for key, kind in symbols.kinds.items() if marks.intersection(kind.words)}


def require_part(name: Syntax, type: ir.Type, symbols: SymbolTable) -> str:
    parts = parts_of(type, symbols)
    if name_key(name) not in parts:
        usual = f"show {quoted_list(parts.values())}" if parts else "give the cards a number, or the words of a `kind`"
        message = f"`{name.text}` is not a part of these cards that can be shown"
        raise ResolveError(Diagnostic("error", name.at, message, suggest(name.text, parts, usual)))
    return parts[name_key(name)]


def part_known(value: ir.Value, predicate: Syntax, symbols: SymbolTable) -> ir.Value | None:
    """The test `its colour is known`, `unknown` or `shown`, in a game that shows that part. None for any other."""
    words = [name_key(each) for each in words_of(predicate)] if predicate.kind == "bare" else []
    if words not in (["known"], ["unknown"], ["shown"]):
        return None
    match value:
        case ir.Attribute(name="number", of=card):
            key = "number"
        case ir.Attribute(name="cell", of=card, column=int(column)):
            key = list(symbols.columns)[column][1]
        case ir.Summary(how="one", things=ir.Where(each=each, condition=ir.Marked(thing=card))):
            key = fold_case(each.name)
        case _:
            return None
    if card.type.sort != "card" or key not in symbols.shown_parts or key not in parts_of(card.type, symbols):
        return None
    part, at = parts_of(card.type, symbols)[key], value.at
    test = ir.Quality(at=at, type=ir.TRUTH, name="shown" if words == ["shown"] else "known", of=card, part=part)
    return build.negate(test, at) if words == ["unknown"] else test
