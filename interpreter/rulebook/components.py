"""What is in the box, apart from the board: pieces, cards, piles, counters, dice and wheels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import prod

from rulesrun.dsl import ir
from rulesrun.dsl.ir.shapes import sketch
from rulesrun.dsl.ir.sides import FACING

from .document import Passage
from .grammar import counted, is_plural, join, number_runs, plural, sentence, shortened, with_article
from .phrasing import Phrasing
from .tables import card_rows, word_rows
from .values import describe_counter, pile_noun
from .vocabulary import Vocabulary

_MOST_LISTED = 60
_SEEN = {
    "all": "open for all to see",
    "owner": "kept secret from the others",
    "others": "which all but that player may look at",
    "nobody": "which nobody may look at",
}


def describe_components(vocabulary: Vocabulary) -> Iterator[tuple[str, str, Passage]]:
    """For each component: its declared name, what to call it, and its passage."""
    rules = vocabulary.rules

    def entry(called: str, name: str, clause: str) -> tuple[str, str, Passage]:
        return name, called, Passage(sentence(clause), picture=vocabulary.picture(name))

    for pieces in rules.pieces:
        yield entry(f"the {plural(vocabulary.label(pieces.name))}", pieces.name, _pieces(pieces, vocabulary))
    yield from word_rows(vocabulary)
    for cards in rules.cards:
        called = f"the {plural(vocabulary.label(cards.name))}"
        if any(face.named for face in cards.faces):
            yield cards.name, called, card_rows(cards, vocabulary)
        else:
            yield entry(called, cards.name, _cards(cards, vocabulary))
    if rules.shapes:
        drawn = (f"{vocabulary.word(each.word)}: {' / '.join(sketch(each.cells))}" for each in rules.shapes)
        yield "shape", "the shapes", Passage("The shapes, row by row:", tuple(map(Passage, drawn)))
    for spinner in rules.spinners:
        if spinner.copies:
            dice = counted(spinner.copies, vocabulary.label(spinner.name))
            clause = f"{dice}, each of which shows {_outcomes(spinner, vocabulary)}"
            yield entry(f"the {plural(vocabulary.label(spinner.name))}", spinner.name, clause)
            continue
        name = vocabulary.apparatus(spinner.name, spinner.shape)
        outcomes = _outcomes(spinner, vocabulary)
        subject = f"the {name}, which together show" if "dice" in name else f"{with_article(name)} that shows"
        yield entry(f"the {name}", spinner.name, f"{subject} {outcomes}")
    for wheel in rules.wheels:
        name = vocabulary.apparatus(wheel.name, "wheel")
        pictures = [_outcome(each.values, wheel.columns, vocabulary) for each in wheel.pictures]
        order = f"it is turned one picture at a time, starts on {pictures[0]}, and after the last comes the first again"
        clause = f"{with_article(name)} with {join(shortened(pictures, _MOST_LISTED))}, in that order; {order}"
        yield entry(f"the {name}", wheel.name, clause)
    for declared, pile in {each.family or each.name: each for each in rules.piles}.items():
        name = pile_noun(declared, Phrasing(vocabulary))
        clause = _pile(pile, name, vocabulary) + _copies(
            pile, [x for x in rules.piles if x.family == declared], vocabulary
        )
        yield entry(f"the {name}", declared, clause)
    if rules.sides:
        yield entry("the corridors", "corridor", "a corridor leads from one space to the next where open sides meet")
    counters = [each for each in rules.counters if not (rules.sides and rules.sides.tiles and each.name == FACING)]
    for declared, counter in {each.family or each.name: each for each in counters}.items():
        if not counter.unspoken:
            clause = _counter(counter.model_copy(update={"name": declared}), vocabulary)
            clause += _copies(counter, [x for x in rules.counters if x.family == declared], vocabulary)
            yield entry(f"the count of {vocabulary.label(declared)}", declared, clause)


def _copies(one: ir.Pile | ir.Counter, family: Sequence[ir.Pile | ir.Counter], vocabulary: Vocabulary) -> str:
    """What to add about a pile or counter that is one of a family."""
    if one.word is not None:
        return f"; there is one for each {vocabulary.noun_for_words([each.word or 0 for each in family], 'word')}"
    if isinstance(one, ir.Counter) and one.pile:
        pile = next(each for each in vocabulary.rules.piles if each.name == one.pile)
        return f"; there is one for each {vocabulary.label(pile.family or pile.name)}"
    return f"; there are {len(family)} of these, numbered from 1" if len(family) > 1 else ""


def _pieces(pieces: ir.Pieces, vocabulary: Vocabulary) -> str:
    text = counted(sum(pieces.counts), vocabulary.label(pieces.name))
    text += " for each player" * pieces.per_player
    if pieces.copies_by_name:
        army = zip(pieces.names, pieces.counts, strict=True)
        return f"{text}: {join([counted(count, vocabulary.word(name, pieces.name)) for name, count in army if count])}"
    names = join(shortened([vocabulary.word(each, pieces.name) for each in pieces.names], _MOST_LISTED))
    return f"{text}: {f'{pieces.copies} each of ' * (pieces.copies > 1)}{names}" if pieces.names else text


def _cards(cards: ir.Cards, vocabulary: Vocabulary) -> str:
    faces = [face for face in cards.faces if face.copies]
    parts = []
    for copies, alike in groupby(faces, lambda face: face.copies):
        names = []
        for marks, same in groupby(alike, lambda face: face.marks):
            words = " ".join(vocabulary.word(mark, cards.name) for mark in marks)
            # A label may hide the colour that says whose card it is.
            colours = [mark for mark in marks if mark in vocabulary.rules.colours]
            words += "".join(f" ({vocabulary.word(x)}'s)" for x in colours if vocabulary.word(x) not in words)
            numbers = [face.number for face in same if face.number is not None]
            if len(numbers) == 1 and words:
                names.append(f"{words} (number {numbers[0]})")
            else:
                names.append(f"{words} {join(number_runs(numbers)) if numbers else ''}".strip() or "plain")
        is_several = len(names) > 1 or any(joint in names[0] for joint in (" to ", " and ")) or names[0].isdigit()
        parts.append(f"{copies} {'each of ' * is_several}{join(shortened(names, _MOST_LISTED))}")
    total = counted(sum(face.copies for face in faces), vocabulary.label(cards.name))
    return f"{total}: {'; '.join(shortened(parts, _MOST_LISTED))}" if parts else total


def _outcome(values: Sequence[int], columns: Sequence[ir.Type], vocabulary: Vocabulary) -> str:
    return " ".join(map(vocabulary.constant, columns, values))


def _outcomes(spinner: ir.Spinner, vocabulary: Vocabulary) -> str:
    outcomes, total = spinner.outcomes, sum(each.weight for each in spinner.outcomes)

    def listed(values: list[int], type: ir.Type) -> str:
        names = number_runs(values) if type == ir.NUMBER else [vocabulary.constant(type, each) for each in values]
        return join(shortened(names, _MOST_LISTED), "or")

    names = [_outcome(each.values, spinner.columns, vocabulary) for each in outcomes]
    if len({each.weight for each in outcomes}) > 1:
        chances = [f"{name} ({each.weight} in {total})" for name, each in zip(names, outcomes, strict=True)]
        return join(shortened(chances, _MOST_LISTED), "or")
    columns = [list(dict.fromkeys(values)) for values in zip(*(each.values for each in outcomes), strict=True)]
    if prod(map(len, columns)) == len(outcomes):
        return ", together with ".join(map(listed, columns, spinner.columns)) + ", all equally likely"
    return f"{join(shortened(names, _MOST_LISTED), 'or')}, all equally likely"


def _pile(pile: ir.Pile, name: str, vocabulary: Vocabulary) -> str:
    cards = plural(vocabulary.label(pile.cards))
    if pile.per_player:
        return f"each player has {name if is_plural(name) else with_article(name)} of {cards}, {_SEEN[pile.seen_by]}"
    return f"a place for the {name}: {'a stack' if pile.ordered else 'a heap'} of {cards}, {_SEEN[pile.seen_by]}"


def _counter(counter: ir.Counter, vocabulary: Vocabulary) -> str:
    if counter.name == ir.CLOSED:
        return "a way to mark the links between spaces as closed; at the start all are open"
    if counter.name == ir.LINK_OWNER:
        return "a way to mark who owns each link between spaces; at the start nobody does"
    name, start = vocabulary.label(counter.name), vocabulary.constant(counter.type, counter.initial)
    holder = f"each {vocabulary.noun(counter.per)}" if counter.per else ""
    seen = "" if counter.seen_by == "all" else f", {_SEEN[counter.seen_by]}"
    if counter.type == ir.TRUTH and counter.per:
        subject = with_article(vocabulary.noun(counter.per))
        return f"a way to mark {subject} as {name}{seen}; at the start {'all are' if counter.initial else 'none is'}"
    if counter.type == ir.TRUTH:
        return f"a marker for “{name}”, which starts {'on' if counter.initial else 'off'}{seen}"
    count = ir.Count(at=counter.at, type=counter.type, counter=counter.name)
    what = describe_counter(count, Phrasing(vocabulary))
    what = f"{holder}'s {what.removeprefix('the ')}" if holder else what
    return f"a way to keep track of {what}, which starts {'at' if counter.type == ir.NUMBER else 'as'} {start}{seen}"
